import pytest
from click.testing import CliRunner

from sigcrawl.cli import main
from tests.server import go_offline


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Each test starts outside the checkout, with none of the user's settings, and resolves no names."""
    monkeypatch.chdir(tmp_path)
    go_offline(monkeypatch)
    for name in ("SIGCRAWL_DATABASE", "SIGCRAWL_FORMATS", "SIGCRAWL_NOTIFY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def sigcrawl():
    """Runs a command in this process."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
