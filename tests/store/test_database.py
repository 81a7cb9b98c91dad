"""Opening, refusing, and failing."""

import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from sigcrawl.errors import ConfigError, DatabaseError
from sigcrawl.store import database, schema
from sigcrawl.store.database import Database
from sigcrawl.store.locks import Lock
from sigcrawl.store.schema.columns import metadata
from tests.store.building import SHOP, Archive, fetched, listing, offer

SHELF = listing(*(offer(f"筆 {number}", 100 + number) for number in range(300)))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def filled(path):
    archive = Archive(path)
    with archive.store:
        archive.night({"p1": SHELF})
    return path.read_bytes()


def newer(path):
    filled(path)
    run_sql(path, "UPDATE sigcrawl_version SET version_num = '9999'")


def overwritten(path):
    whole = filled(path)
    path.write_bytes(whole[:-20480] + b"\xff" * 8192 + whole[-12288:])


UNFIT = {
    "text": (lambda path: path.write_text("title,authors\n" * 100), "is not a database"),
    "foreign": (
        lambda path: run_sql(path, "CREATE TABLE recipes (name)"),
        "not a sigcrawl database.*recipes",
    ),
    "foreign, with a log": (
        lambda path: run_sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE alembic_version (version_num)"),
        "not a sigcrawl database",
    ),
    "emptied": (lambda path: path.touch(), r"is empty \(0 bytes\)"),
    "newer": (newer, "newer version of sigcrawl"),
    "cut short": (lambda path: path.write_bytes(filled(path)[:40960]), "is corrupt"),
    "overwritten": (overwritten, "is corrupt"),
}


@pytest.mark.parametrize("case", UNFIT)
def test_an_unfit_file_is_named_and_left_untouched(tmp_path, case):
    make, cause = UNFIT[case]
    make(path := tmp_path / "unfit.sqlite")
    before = files_in(tmp_path)

    with pytest.raises(DatabaseError, match=rf"unfit\.sqlite .*{cause}"):
        Database.open(path)

    assert files_in(tmp_path) == before


def test_someone_elses_postgresql_database_is_refused_but_the_queue_is_ours(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("CREATE TABLE pgqueuer_log (id int); CREATE TABLE recipes (name text)")
        with pytest.raises(DatabaseError, match=r"not a sigcrawl database.*recipes"):
            Database.open(postgres_url)
        connection.execute("DROP TABLE recipes")
    Database.open(postgres_url).close()


@pytest.mark.parametrize("mode", ["read", "update"])
def test_only_writing_creates_a_database(database_url, tmp_path, mode):
    with pytest.raises(DatabaseError, match=r"no database .* `sigcrawl crawl sigpro`"):
        Database.open(database_url, mode)
    assert files_in(tmp_path) == {}


def test_reading_leaves_no_trace(tmp_path):
    filled(path := tmp_path / "データ #1?.sqlite")
    before = files_in(tmp_path)
    with Database.open(path, "read") as database, database.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM offers")) == 300
    assert files_in(tmp_path) == before


def test_a_reader_sees_one_moment_and_cannot_write(archive):
    count = text("SELECT count(*) FROM offers")
    with Database.open(archive.location, "read") as database:
        with database.reading() as connection:
            assert connection.scalar(count) == 0
            archive.night({"p1": SHELF})
            assert connection.scalar(count) == 0
        with pytest.raises(DatabaseError, match=r"read-?only"), database.reading() as connection:
            connection.execute(text("DELETE FROM price"))


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:s3cret@127.0.0.1:{port}/db",
        "postgres://me@127.0.0.1:{port}/db?password=s3cret",
        "postgresql://me:my@s3cret@127.0.0.1:{port}/db",
        "postgresql://me:s3cret/db",
        "postgresql:/me:s3cret@127.0.0.1:{port}/db",
        "host=127.0.0.1 port={port} password=s3cret",
        "mysql://me:s3cret@127.0.0.1:{port}/db",
    ],
)
def test_passwords_stay_out_of_messages(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket() as closed, pytest.raises((ConfigError, DatabaseError)) as refusal:
        closed.bind(("127.0.0.1", 0))
        Database.open(address.format(port=closed.getsockname()[1]))

    assert "s3cret" not in str(refusal.value)
    assert files_in(tmp_path) == {}


def test_a_full_disk_is_a_failure_that_stores_no_half_page(tmp_path):
    archive = Archive(tmp_path / "full.sqlite")
    with archive.store:
        visit = archive.open_site(SHOP)
        with archive.store.database.looking_up() as connection:
            pages = connection.exec_driver_sql("PRAGMA page_count").scalar()
            connection.exec_driver_sql(f"PRAGMA max_page_count = {pages + 5}")
        with pytest.raises(DatabaseError, match="the disk is full"):
            visit.save(fetched("p1", SHELF))
        assert archive.rows("SELECT (SELECT count(*) FROM page), (SELECT count(*) FROM offers)") == [(0, 0)]


def test_a_store_outlives_a_lost_connection(postgres, postgres_url):
    archive = Archive(postgres_url)
    name = postgres_url.rpartition("/")[2]
    cut = f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '{name}'"
    with archive.store:
        visit = archive.open_site(SHOP)
        postgres.execute(cut)
        with pytest.raises(DatabaseError, match=name):
            visit.save(fetched("p1", SHELF))
        archive.open_site(SHOP)
        postgres.execute(cut)
        assert archive.night({"p1": SHELF}).added == 300


def test_a_lock_is_held_by_one_at_a_time(archive):
    with Database.open(archive.location) as other:
        with Lock(archive.store.database, "nightly") as first, Lock(other, "nightly") as second:
            assert (first.take(), second.take()) == (True, False)
        with Lock(other, "nightly") as later:
            assert later.take()


def test_the_migrations_make_the_schema(archive):
    options = {
        "version_table": schema.VERSION_TABLE,
        "include_name": lambda name, *_: not (name or "").startswith("search_"),
    }
    with archive.store.database.reading() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, metadata) == []


def test_a_current_database_opens_without_alembic(archive):
    script = (
        "import sys; from sigcrawl.store.writing import Store; Store.open(sys.argv[1]); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, archive.location], text=True).split()
    assert "sqlalchemy" in modules
    assert not {"alembic", "scrapy"} & set(modules)


def count_offers(opened):
    with opened.reading() as connection:
        return connection.scalar(text("SELECT count(*) FROM offers"))


def store_offers(path, count):
    archive = Archive(path)
    with archive.store:
        archive.night({"p1": listing(*(offer(f"筆 {number}", 100) for number in range(count)))})


def test_a_reader_sees_a_file_that_was_replaced(tmp_path):
    store_offers(tmp_path / "a.sqlite", 2)
    store_offers(tmp_path / "b.sqlite", 3)
    with Database.open(tmp_path / "a.sqlite", "read") as opened:
        assert count_offers(opened) == 2
        (tmp_path / "b.sqlite").replace(tmp_path / "a.sqlite")
        assert count_offers(opened) == 3


def test_a_reader_who_cannot_write_the_folder_sees_another_users_writes(tmp_path, monkeypatch):
    store_offers(tmp_path / "a.sqlite", 2)
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    with Database.open(tmp_path / "a.sqlite", "read") as opened:
        assert count_offers(opened) == 2
        store_offers(tmp_path / "a.sqlite", 3)
        assert count_offers(opened) == 3
        with pytest.raises(DatabaseError, match="while it was being read"), opened.reading():
            store_offers(tmp_path / "a.sqlite", 4)


def test_too_old_a_database_engine_is_named(database_url, monkeypatch):
    monkeypatch.setattr(database, "LEAST_SQLITE", (9, 1))
    monkeypatch.setattr(database, "LEAST_POSTGRES", (99,))
    with pytest.raises(DatabaseError, match=r"needs (SQLite 9\.1|PostgreSQL 99) or later, and this is"):
        Database.open(database_url)
