"""sigcrawl as users install it: alone in a new environment, and run in an empty folder."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.ops.pages import shop_page, write_list
from tests.server import Server, offline_environment

ROOT = Path(__file__).resolve().parents[2]
# Taken before a test shuts the network out, since pip needs it.
ONLINE = dict(os.environ)

pytestmark = pytest.mark.install


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "-qq", *arguments], env=ONLINE, check=True)


@pytest.fixture(scope="module", params=["wheel", "git"])
def environment(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
        (source,) = folder.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    pip(folder / "venv/bin/python", "install", "--constraint", ROOT / "requirements.lock", source)
    return folder / "venv"


def package_files(environment):
    (package,) = environment.glob("lib/python*/site-packages/sigcrawl")
    return {path: path.stat().st_mtime_ns for path in package.rglob("*") if "__pycache__" not in path.parts}


def fetch_when_served(url, server):
    while server.poll() is None:
        try:
            return build_opener(ProxyHandler({})).open(url, timeout=60).read().decode()
        except OSError as error:
            if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                raise
            time.sleep(0.1)
    pytest.fail("the server ended")


def test_the_first_hour_works_and_writes_nothing_inside_the_package(environment, tmp_path):
    program, before = environment / "bin" / "sigcrawl", package_files(environment)

    def run(*arguments, status=0):
        done = subprocess.run(
            [program, *arguments], env=offline_environment(), capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    run("demo")
    assert '"extracted_by": "miner"' not in run("search", "talks", "方言音声", "--db", "data/demo.sqlite")
    # No name resolves here, so this reads the shipped list and reaches nobody.
    assert "sigpro.ipsj.or.jp" in run("crawl", "sigpro", "-a", "only=pro", "--db", "offline.sqlite", status=1)
    assert "`notify` extra" in run("nightly", "--notify", "json://127.0.0.1/", status=2)
    assert "postgres" in run("worker", "--db", "postgresql://127.0.0.1:1/none", status=2)

    run("init")
    write_list(tmp_path / "data" / "sigs.toml", {})
    with Server({"/": shop_page({"朱泥の急須": 4400, "桜皮の茶筒": 8800})}) as shop:
        run("add", "offers", shop.url())
        run("crawl", "shops")
        run("watch", "add", "offers", "--max-price", "4000")
        shop.pages["/"] = shop_page({"朱泥の急須": 3980, "桜皮の茶筒": 8800})
        assert "3,980 JPY (was 4,400)" in run("nightly")

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([program, "serve", "--port", str(port)]) as server:
        try:
            assert "朱泥の急須" in fetch_when_served(f"http://127.0.0.1:{port}/offers", server)
        finally:
            server.terminate()
    assert package_files(environment) == before
