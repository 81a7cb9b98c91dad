import pytest

from sigcrawl.store.views import VIEWS
from tests.store.conftest import archive, empty_file, reused_postgres_url, sigcrawl  # noqa: F401


@pytest.fixture
def run(archive, sigcrawl):  # noqa: F811
    """Runs a command on the archive, holds it to an exit status, and returns what it printed."""

    def run(*arguments, status=0):
        result = sigcrawl(*arguments, "--db", archive.location)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def shown(archive):  # noqa: F811
    """All that the views of records show."""
    views = [name for name in VIEWS if name not in ("runs", "changes")]
    return lambda of=archive: {name: sorted(of.rows(f"SELECT * FROM {name}"), key=repr) for name in views}
