"""The docs' cron and systemd examples, run as a scheduler would: with a bare environment."""

import shlex
import shutil
import subprocess
import sys
from configparser import ConfigParser

import pytest
from croniter import croniter

from tests.ops.manual import ROOT, blocks
from tests.ops.pages import shop_page, write_list
from tests.server import Reply, Server, offline_environment
from tests.stub_resolver.sitecustomize import NAMES_VARIABLE

HOME = "/srv/sigcrawl"


@pytest.fixture
def home(tmp_path, sigcrawl):
    """A folder like the examples', in which one shop has news and another has broken."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    page = shop_page({"朱泥の急須": 4400, "桜皮の茶筒": 8800})
    with Server({"/a/": page, "/b/": page}) as server:
        write_list(tmp_path / "data" / "sigs.toml", {})
        write_list(tmp_path / "data" / "shops.toml", {"a": server.url("/a/"), "b": server.url("/b/")})
        sigcrawl("watch", "add", "offers", "急須")
        sigcrawl("nightly")
        server.pages |= {"/a/": page.replace("4,400", "3,980"), "/b/": Reply("No", 403)}
        yield tmp_path


def run_bare(command, folder):
    stub = {
        name: value for name, value in offline_environment().items() if name in ("PYTHONPATH", NAMES_VARIABLE)
    }
    done = subprocess.run(command, cwd=folder, env={"PATH": "/usr/bin:/bin", **stub}, capture_output=True)
    assert done.stderr == b""
    assert "Site b (offers) broke" in done.stdout.decode() and "- 朱泥の急須" in done.stdout.decode()
    return done.returncode


def units(home):
    texts = [
        text for page in ("nightly.md", "many-machines.md") for text in blocks(ROOT / "docs" / page, "ini")
    ]
    return {text.split()[1]: text.replace(HOME, str(home)) for text in texts}


def test_the_cron_line_runs(home):
    (crontab,) = blocks(ROOT / "docs" / "nightly.md", "cron")
    *schedule, command = crontab.splitlines()[-1].split(None, 5)
    assert croniter.is_valid(" ".join(schedule))
    assert run_bare(["/bin/sh", "-c", command.replace(HOME, str(home))], "/") == 3


def test_the_service_runs_and_a_broken_site_does_not_fail_it(home):
    unit = ConfigParser()
    unit.read_string(units(home)["sigcrawl.service"])
    service = unit["Service"]
    status = run_bare(shlex.split(service["ExecStart"]), service["WorkingDirectory"])
    assert status == int(service["SuccessExitStatus"])


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_units(tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    for name, text in units(tmp_path).items():
        (tmp_path / name).write_text(text)
    files = sorted(tmp_path.glob("sigcrawl*"))
    done = subprocess.run(["systemd-analyze", "verify", *files], capture_output=True, text=True)
    assert (len(files), done.returncode) == (3, 0), done.stderr
    assert "sigcrawl" not in done.stderr
