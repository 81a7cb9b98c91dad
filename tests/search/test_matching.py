from itertools import product

import pytest

from sigcrawl.store.database import Database
from sigcrawl.store.indexing import rebuild
from sigcrawl.store.search.filters import TalkFilter, parse_filter
from sigcrawl.store.search.records import find_records
from sigcrawl.store.search.talks import count_talks, talk_ids
from tests.store.building import Archive, program

TALKS = [
    ({"words": "森"}, "来年 並列 ＧＰ 分散 Ja"),
    ({"words": "並列"}, "来年 並列"),
    ({"words": "列並"}, ""),
    ({"words": "並列　森 評価"}, "並列"),
    ({"words": "gpu"}, "ＧＰ"),
    ({"words": "ガイド"}, "分散"),
    ({"words": "CAFE"}, "Ca"),
    ({"words": "C++"}, "ＧＰ"),
    ({"title": "AND"}, "Ca"),
    ({"words": "%"}, "=H"),
    ({"words": "_"}, "=H"),
    ({"words": '"x"'}, "<s"),
    ({"words": "o’brien"}, "Re"),
    ({"words": "\\"}, "=H"),
    ({"words": "並* OR NEAR("}, ""),
    ({"words": "・"}, ""),
    ({"title": "森"}, ""),
    ({"title": "広大"}, "広大"),
    ({"author": "高橋一郎"}, "並列 Ja"),
    ({"author": "髙橋　一郎"}, "並列 Ja"),
    ({"author": "山崎"}, "ＧＰ"),
    ({"author": "渡邉"}, "分散 広大"),
    ({"author": "zoe muller"}, "Ca"),
    ({"author": "森、高橋"}, "並列 Ja"),
    ({"author": "花子髙橋"}, ""),
    ({"affiliation": "東大"}, "来年 並列 ＧＰ Ca"),
    ({"affiliation": "東京大学"}, "来年 並列 ＧＰ Ca"),
    ({"affiliation": "University of Tokyo"}, "来年 並列 ＧＰ Ca"),
    ({"affiliation": "京大"}, "並列 分散"),
    ({"words": "京大"}, "並列 分散"),
    ({"words": "Kyoto University"}, "並列 分散"),
    ({"words": "森 the university of tokyo"}, "来年 並列 ＧＰ"),
    ({"words": "停止時間 森"}, "並列"),
    ({"title": "停止時間"}, ""),
    ({"affiliation": "東大阪"}, "分散"),
    ({"affiliation": "AIST"}, "広大"),
    ({"author": "森", "affiliation": "京大"}, "分散"),
    ({"author": "高橋", "affiliation": "東大"}, ""),
    ({"affiliation": "東京 京都"}, ""),
    ({"person": "森花子"}, "来年 並列 ＧＰ 分散"),
    ({"person": "森"}, ""),
    ({"person": "森 花子", "affiliation": "京都大学"}, "分散"),
    ({"sig": "言語"}, "分散 Ja 広大 <s =H Re"),
    ({"sig": "言語", "number": "40"}, "分散 Ja 広大"),
    ({"sig": "言語", "number": "11"}, ""),
    ({"number": "1"}, "日付"),
    ({"host": "言語"}, ""),
    ({"host": "言語研究会", "number": "第１２回"}, "<s =H Re"),
    ({"venue": "京都大学"}, "分散 Ja 広大"),
    ({"venue": "京大", "words": "森"}, "分散 Ja"),
    ({"society": "情報処理", "status": "withdrawn"}, "取り"),
    ({"since": "2024-03-15", "until": "2024", "status": "listed"}, "Ca"),
    ({"since": "2024/3/14", "until": "2024年3月14日", "words": "森"}, "並列 ＧＰ"),
    ({"since": "2025"}, "来年"),
    ({"since": "2026", "words": "森"}, ""),
    ({"sig": "sig-lang", "number": "12"}, "<s =H Re"),
    ({"sig": "PP", "number": "13"}, "来年"),
    ({"sig": "例会"}, ""),
]
OFFERS = [
    ({}, "<s Do 方眼 イン 万年"),
    ({"words": "黒"}, "イン 万年"),
    ({"words": "m字黒"}, "万年"),
    ({"words": "TENT2"}, "Do"),
    ({"words": "黒", "sort": "dearest"}, "万年 イン"),
    ({"sort": "cheapest"}, "イン 万年 <s Do"),
    ({"sort": "cheapest", "status": "gone"}, "方眼"),
    ({"sort": "dearest"}, "万年 イン 方眼 Do <s"),
    ({"max_price": "1000"}, "方眼 イン"),
    ({"max_price": "1000", "words": "tent"}, "Do"),
    ({"max_price": "$1000"}, "<s Do"),
    ({"offer": "2"}, "イン"),
    ({"sort": "dropped"}, "万年"),
    ({"shop": "bungu"}, "方眼 イン 万年"),
    ({"shop": "supply"}, "<s Do"),
    ({"shop": "nowhere"}, ""),
    ({"min_price": "129.50", "max_price": "９９０円"}, "方眼 イン"),
    ({"max_price": "999,999,999,999,999", "words": "黒", "shop": "ぶんぐ", "sort": "cheapest"}, "イン 万年"),
    ({"min_price": "1000", "sort": "dropped", "words": "筆"}, "万年"),
    ({"currency": "usd"}, "<s Do"),
    ({"currency": "Yen", "words": "筆"}, "万年"),
    ({"status": "gone"}, "方眼"),
]


def starts(library, kind, typed, ids=None):
    """The first two characters of each match."""
    with library.reading() as connection:
        rows = find_records(connection, parse_filter(kind, typed), ids)
        return " ".join(row["title" if kind == "talks" else "name"][:2] for row in rows)


@pytest.fixture(params=[(10_000, 0), (0, 0), (0, 100)], ids=["few", "many", "many, thinly spread"])
def every_plan(request, monkeypatch):
    """A large archive is searched by other plans, which must give the same."""
    few, passing = request.param
    monkeypatch.setattr("sigcrawl.store.search.talks._FEW_TALKS", few)
    monkeypatch.setattr("sigcrawl.store.search.offers._FEW_OFFERS", few)
    monkeypatch.setattr("sigcrawl.store.search.offers._ENOUGH_PASSING", passing)


@pytest.mark.usefixtures("every_plan")
@pytest.mark.parametrize(("kind", "cases"), [("talks", TALKS), ("offers", OFFERS)])
def test_searches_find_these_in_this_order(library, kind, cases):
    assert [(typed, starts(library, kind, typed)) for typed, _ in cases] == cases


@pytest.mark.usefixtures("every_plan")
def test_no_mix_of_filters_makes_sqlite_read_every_talk(library_file):
    fields = {"words": "森", "sig": "並列", "since": "2020", "status": "listed", "meeting": "1"}
    with Database.open(library_file, "read") as database, database.reading() as connection:
        for chosen in product(*(("", text) for text in fields.values())):
            ids = talk_ids(connection, TalkFilter.parse(dict(zip(fields, chosen, strict=True))))
            statement = ids.compile(connection)
            values = tuple(statement.params[name] for name in statement.positiontup)
            plan = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values)
            steps = [row[-1].replace(" TABLE ", " ") for row in plan]  # as SQLite 3.35 words them
            assert "SCAN search_talks" not in steps, (chosen, steps)
            assert any(step.startswith("SEARCH search_talks USING INTEGER PRIMARY KEY") for step in steps)


def test_counts_agree_with_the_matches(library):
    with library.reading() as connection:
        for typed, expected in TALKS:
            matches, _ = count_talks(connection, TalkFilter.parse(typed), slice(1, 3))
            assert (matches.total, len(matches.ids)) == (len(expected.split()), len(expected.split()[1:3]))


@pytest.mark.parametrize(
    ("query", "years", "sigs"),
    [
        (TalkFilter(words="森"), {"2025": 1, "2024": 2, "2023": 2}, {"並列処理研究会": 5, "言語研究会": 2}),
        (TalkFilter(sig="言語"), {"2023": 3, "2020": 3}, {"言語研究会": 6, "並列処理研究会": 3}),
    ],
)
def test_a_joint_meeting_counts_for_each_sig(library, query, years, sigs):
    with library.reading() as connection:
        _, counts = count_talks(connection, query, slice(0, 1))
    assert (counts.years, counts.sigs) == (list(years.items()), list(sigs.items()))


def test_counting_stops_at_the_limit_and_says_so(library, monkeypatch):
    monkeypatch.setattr("sigcrawl.limits.SEARCH_TALKS", 3)
    with library.reading() as connection:
        matches, counts = count_talks(connection, TalkFilter(words="森"), slice(0, 50))
    assert (matches.total, matches.is_capped, counts.years) == (3, True, [("2025", 1), ("2024", 2)])
    assert len(starts(library, "talks", {"words": "森"}).split()) == 5


def test_a_talk_with_only_a_year_lies_in_ranges_that_hold_the_year(tmp_path):
    archive = Archive(tmp_path / "year.sqlite")
    with archive.store as store:
        archive.night({"https://a.example/": program("疎行列積", number=1)})
        with store.database.writing() as connection:
            connection.exec_driver_sql("UPDATE meeting SET year = 2020")
            rebuild(connection)
        ranges = {
            ("2020", "2020"): "疎行",
            ("2019-06", "2021-02"): "疎行",
            ("2020-02", ""): "",
            ("", "2020-11"): "",
        }
        for (since, until), expected in ranges.items():
            assert starts(store.database, "talks", {"since": since, "until": until}) == expected


def test_a_search_can_be_narrowed_to_given_records(library):
    with library.reading() as connection:
        ids = [row["talk_id"] for row in find_records(connection, TalkFilter(number=12))]
    assert starts(library, "talks", {"words": "森"}, ids) == "並列 ＧＰ"
    assert starts(library, "talks", {"words": "森"}, []) == ""


def test_a_broad_search_takes_the_commonest_currency_of_all_offers(library, monkeypatch):
    monkeypatch.setattr("sigcrawl.store.search.offers._MANY_MATCHES", 2)
    assert starts(library, "offers", {"sort": "dearest"}) == "万年 イン 方眼 Do <s"
    assert starts(library, "offers", {"max_price": "1000"}) == "方眼 イン"
