"""A database from the first release gains what is derived today."""

from tests.store.building import Archive
from tests.store.test_first_version import first_version  # noqa: F401


def test_its_people_and_meetings_are_found(first_version):  # noqa: F811
    archive = Archive(first_version)
    with archive.store:
        assert ("山田 太郎", 1, 2023) in archive.rows("SELECT name, talks, last_year FROM people")
        assert archive.values("SELECT name FROM talk_authors WHERE person_id IS NULL") == []
        assert archive.values("SELECT name FROM institutions ORDER BY name") == ["北都大学", "南港大学"]
        assert archive.values("SELECT meeting_id FROM search_meetings") == archive.values(
            "SELECT meeting_id FROM meetings"
        )
