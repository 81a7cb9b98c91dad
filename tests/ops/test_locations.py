import pytest

from sigcrawl.config import locations
from sigcrawl.errors import ConfigError


def test_the_option_outranks_the_environment_and_that_the_default(tmp_path, monkeypatch):
    assert locations.database() == str(tmp_path / "data" / "sigcrawl.sqlite")
    monkeypatch.setenv("SIGCRAWL_DATABASE", "from-environment.sqlite")
    assert locations.database() == "from-environment.sqlite"
    assert locations.database("given.sqlite") == "given.sqlite"


def test_anywhere_in_a_checkout_means_its_top(monkeypatch):
    checkout = locations.shipped("")
    monkeypatch.chdir(checkout / "tests" / "ops")
    assert locations.database() == str(checkout / "data" / "sigcrawl.sqlite")
    assert locations.format_folders() == [checkout / "formats"]


def test_another_scrapy_project_is_no_checkout(tmp_path, monkeypatch):
    (tmp_path / "scrapy.cfg").touch()
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert locations.project_folder() == tmp_path / "inner"


def test_a_named_formats_folder_must_exist(monkeypatch):
    monkeypatch.setenv("SIGCRAWL_FORMATS", "fromats")
    with pytest.raises(ConfigError, match=r"SIGCRAWL_FORMATS names .*fromats"):
        locations.format_folders()


def test_init_gives_lists_and_formats_that_outrank_the_shipped_ones(tmp_path, sigcrawl):
    shipped = locations.site_list("talks")
    assert sigcrawl("init").exit_code == 0
    assert locations.site_list("talks") == tmp_path / "data" / "sigs.toml" != shipped
    assert locations.site_list("talks").read_bytes() == shipped.read_bytes()
    assert locations.format_folders() == [tmp_path / "formats", locations.shipped("formats")]


def test_init_keeps_what_was_edited(tmp_path, sigcrawl):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "shops.toml").write_text("# mine")
    assert f"Kept {tmp_path}/data/shops.toml" in sigcrawl("init").output
    assert (tmp_path / "data" / "shops.toml").read_text() == "# mine"


def test_init_says_what_it_cannot_write(tmp_path, sigcrawl):
    (tmp_path / "data").touch()
    result = sigcrawl("init")
    assert (result.exit_code, result.stderr) == (1, f"sigcrawl: cannot write {tmp_path}/data: File exists\n")
