from itertools import count

import pytest
from click.testing import CliRunner

from sigcrawl.cli import main
from sigcrawl.store.schema.columns import metadata
from sigcrawl.store.search import schema as search_schema
from tests.store.building import Archive


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    """Makes copies of one empty database, which is quicker than migrating each."""
    folder, names = tmp_path_factory.mktemp("store"), count()
    Archive(folder / "empty").store.close()

    def copy():
        path = folder / f"{next(names)}.sqlite"
        path.write_bytes((folder / "empty").read_bytes())
        return str(path)

    return copy


@pytest.fixture(scope="session")
def reused_postgres_url(postgres):
    return postgres.new_database()


def _empty(database):
    tables = [*reversed(metadata.sorted_tables), *search_schema.metadata.sorted_tables]
    with database.writing() as connection:
        connection.exec_driver_sql(";".join(f"DELETE FROM {table.name}" for table in tables))
        connection.exec_driver_sql("SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'")


@pytest.fixture(params=["sqlite", "postgresql"])
def archive(request, empty_file):
    """An empty store, on each database in turn."""
    archive = Archive(
        empty_file() if request.param == "sqlite" else request.getfixturevalue("reused_postgres_url")
    )
    with archive.store:
        if archive.store.database.is_postgres:
            _empty(archive.store.database)
        yield archive


@pytest.fixture
def sigcrawl(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns click's result."""
    monkeypatch.chdir(tmp_path)
    for name in ("SIGCRAWL_DATABASE", "SIGCRAWL_FORMATS"):
        monkeypatch.delenv(name, raising=False)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
