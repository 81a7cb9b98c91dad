"""A database of the first release can be corrected before any crawl has met it."""

from tests.store.building import Archive
from tests.store.test_first_version import first_version  # noqa: F401


def test_its_pages_are_hidden_and_its_sites_purged(first_version, sigcrawl):  # noqa: F811
    def run(*arguments):
        assert sigcrawl(*arguments, "--db", first_version).exit_code == 0

    with (archive := Archive(first_version)).store:
        query = "SELECT talk_id, title, url FROM talks ORDER BY talk_id"
        talks = archive.rows(query)
        url = talks[0][2]
        run("fix", "hide", "page", url)
        assert url not in archive.values("SELECT url FROM talks")
        run("fix", "undo", 1)
        assert archive.rows(query) == talks
        for site in archive.values("SELECT key FROM site"):
            run("remove", site, "--purge")
        for table in ("meeting", "talk", "offer", "source", "authorship", "change"):
            assert archive.rows(f"SELECT * FROM {table}") == []
