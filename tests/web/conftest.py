import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.search.library import library, library_file, library_on_postgres, library_url  # noqa: F401
from tests.store.building import Archive


@pytest.fixture
def archive(database_url):
    archive = Archive(database_url)
    with archive.store:
        yield archive


@pytest.fixture(scope="session")
def serving():
    """Runs `sigcrawl serve` on a free port, and holds it to a clean end on Ctrl-C."""

    @contextmanager
    def serve(database, *options):
        command = [sys.executable, "-m", "sigcrawl", "serve", "--port", "0", "--db", database, *options]
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        ) as server:
            try:
                yield re.search(r"http://\S+", server.stdout.readline())[0]
            finally:
                server.send_signal(signal.SIGINT)
            assert (server.stdout.read(), server.wait()) == ("", 0)

    return serve


@pytest.fixture(scope="session")
def site(serving, library_file):  # noqa: F811
    with serving(library_file) as url:
        yield url
