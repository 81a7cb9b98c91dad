import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sigcrawl import limits
from sigcrawl.crawling.samples import FOLDER, serving_samples
from tests.ops.manual import PAGES, ROOT, blocks
from tests.ops.pages import write_list
from tests.server import offline_environment

UNITS = {"MiB": 1 << 20, "hours": 3600}

# What installs or never ends is not run here.
PRELUDE = """
set -eo pipefail
for name in make git cd pip pipx python3 source datasette; do eval "$name() { :; }"; done
sigcrawl() {
    if [ "$1" = serve ]; then set -- "$@" --help; fi
    command sigcrawl "$@"
}
scrapy() { SCRAPY_SETTINGS_MODULE=sigcrawl.settings command scrapy "$@"; }
set -x
"""


def test_every_limit_is_stated_as_it_is():
    rows = re.findall(
        r"^\| `(\w+)` \| ([\d,]+) (\w+)", (ROOT / "docs" / "limits.md").read_text(), re.MULTILINE
    )
    stated = {name: int(number.replace(",", "")) * UNITS.get(unit, 1) for name, number, unit in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = [page.relative_to(ROOT).as_posix() for page in PAGES if page.name != "README.md"]
    assert [page for page in pages if f"]({page})" not in readme] == []


@pytest.fixture
def examples(sigcrawl, tmp_path):
    """A folder with the files that the docs speak of. Gives each example address its sample site."""
    sigcrawl("demo")
    shutil.copy("data/demo.sqlite", "data/sigcrawl.sqlite")
    shutil.copytree(FOLDER, "data/samples")
    Path("formats").mkdir()
    with serving_samples() as server:
        sig, shop = (f"http://127.0.0.1:{server.server_port}/{site}/" for site in ("web-data", "shop-denki"))
        write_list(tmp_path / "data" / "sigs.toml", {"pro": sig})
        write_list(tmp_path / "data" / "shops.toml", {"chaya": shop.replace("denki", "chaya")})
        write_list(tmp_path / "mine.toml", {"pro": sig, "os": sig})
        yield {
            r"https://shop\.example\.\w+/\S*": shop,
            r"https://(sig\.example\.\w+|\w+\.ipsj\.or\.jp)/\S*": sig,
        }


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_a_pages_commands_run_in_their_order(page, examples, request):
    script = "".join(blocks(page, "sh"))
    if "sqlite3 " in script and not shutil.which("sqlite3"):
        pytest.skip("needs the sqlite3 shell")
    for language, name in (("html", "list.html"), ("json", "examples.json")):
        Path(name).write_text("".join(blocks(page, language)), encoding="utf-8")
    if "postgresql://" in script:
        examples[r"postgresql://\S+"] = request.getfixturevalue("postgres_url")
    for address, sample in examples.items():
        script = re.sub(address, sample, script)
    environment = offline_environment()
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    done = subprocess.run(
        ["bash", "-c", PRELUDE + script.replace(".venv/bin/", "")],
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
