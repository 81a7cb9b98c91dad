import pytest

from tests.store.building import Archive


@pytest.fixture
def archive(database_url):
    """An empty store, on each database in turn."""
    archive = Archive(database_url)
    with archive.store:
        yield archive
