"""The index follows the records, and finds what a plain reading of the rules would."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.store.indexing import rebuild
from sigcrawl.store.search import schema
from sigcrawl.store.search.filters import OfferFilter, TalkFilter
from sigcrawl.store.search.records import find_records
from tests.search.library import talk
from tests.store.building import Archive, listing, offer, program

ALPHABET = "森並列ab%_\"'*\\(+.^"


@pytest.fixture
def archive(database_url):
    archive = Archive(database_url)
    with archive.store:
        yield archive


def found(archive, query, column="title"):
    with archive.store.database.reading() as connection:
        return [row[column] for row in find_records(connection, query)]


def contents(archive):
    with archive.store.database.reading() as connection:
        return [set(connection.execute(table.select())) for table in schema.metadata.sorted_tables]


def test_the_index_follows_corrections_merges_and_renamings(archive):
    first = talk("型推論を用いた高速な処理系の試作", "森 花子")
    archive.night({"https://a.example/1": program(first, "別の話題", number=1, day="2020-01-01")})
    archive.night({"https://a.example/2": program("ポスター", sig=None, day="2021-01-01")})
    corrected = talk("型推論を用いた高速な処理系の実装", "森 花子@東大")
    archive.night({"https://a.example/1": program(corrected, "別の話題", number=1, day="2021-01-01")})
    archive.night({"https://a.example/2": program("ポスター", number=1, day="2021-01-01")})
    archive.night({"https://s.example/": listing(offer("【赤札】ボールペン", 100, "pen"))})
    archive.night({"https://s.example/": listing(offer("ボールペン", 100, "pen"))})
    archive.night({"https://s.example/": listing(offer("【朱印】ボールペン", 100, "pen"))})

    assert found(archive, TalkFilter(words="試作")) == []
    assert found(archive, TalkFilter(words="実装", affiliation="東京大学")) == [corrected.title]
    assert sorted(found(archive, TalkFilter())) == sorted(archive.values("SELECT title FROM talks"))
    assert found(archive, OfferFilter(words="赤"), "name") == []
    assert found(archive, OfferFilter(words="朱"), "name") == ["【朱印】ボールペン"]

    kept = contents(archive)
    with archive.store.database.writing() as connection:
        if not archive.store.database.is_postgres:
            check = "INSERT INTO search_talks_fts (search_talks_fts, rank) VALUES ('integrity-check', 1)"
            connection.exec_driver_sql(check)
        rebuild(connection)
    assert contents(archive) == kept
    assert found(archive, OfferFilter(words="朱"), "name") == ["【朱印】ボールペン"]


def test_any_word_finds_exactly_the_talks_that_hold_it(archive):
    chance = random.Random(1)

    def text(longest):
        return "".join(chance.choices(ALPHABET, k=chance.randint(1, longest)))

    talks = [talk(f"{n}{text(12)}", f"{text(4)}@{text(4)}", f"{text(4)}@{text(4)}") for n in range(150)]
    archive.night({"https://a.example/": program(*talks, number=1)})
    words = st.text(ALPHABET, min_size=1, max_size=3)

    @given(words, words)
    def check(word, other):
        assert found(archive, TalkFilter(words=word)) == [
            each.title
            for each in talks
            if word in each.title or any(word in a.name or word in a.affiliation for a in each.authors)
        ]
        assert found(archive, TalkFilter(author=word, affiliation=other[0])) == [
            each.title
            for each in talks
            if any(word in a.name and other[0] in a.affiliation for a in each.authors)
        ]

    check()


def test_any_typed_text_is_a_harmless_search(archive):
    archive.night({"https://a.example/": program(talk("題目", "森@東大"), number=1, venue="会場")})

    @given(st.text(max_size=20))
    def check(text):
        fields = dict.fromkeys(("words", "title", "author", "affiliation", "sig", "venue", "person"), text)
        assert found(archive, TalkFilter.parse({**fields, "title": f"{text} 鯨"})) == []

    check()
