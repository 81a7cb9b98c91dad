"""A small invented archive, stored as a crawl stores it, for the tests of searching and of the page."""

import pytest

from sigcrawl.records import Author, Host, Talk
from sigcrawl.store.database import Database
from sigcrawl.store.reports import Ending, Problem, SiteKey
from tests.store.building import Archive, listing, offer, program

MARKUP = '<script>alert("x")</script> & <b>bold</b>'
FORMULA = '=HYPERLINK("http://example.invalid") 100%_off {a} \\input #1; b,c'
ESCAPE = "Red \x1b[31malert\x9b [bold]now[/bold]"

BUNGU = SiteKey("offers", "bungu", "ぶんぐ堂")
CAMP = SiteKey("offers", "bungu-camp", "Camp Supply")


def talk(title, *people, **details):
    """People are written `name@affiliation`, and the first one speaks."""
    parts = [person.partition("@") for person in people]
    authors = [Author(name, place or None, index == 0) for index, (name, _, place) in enumerate(parts)]
    return Talk(title, tuple(authors), **details)


def _programs(with_cancelled):
    cancelled = [talk("取りやめた発表の記録", "林 次郎@北大", date="2024-03-15")] if with_cancelled else []
    return {
        "https://pp.example/12": program(
            talk(
                "並列ガベージコレクションの評価",
                *("森 花子@東京大学", "髙橋 一郎@京都大学"),
                date="2024-03-14",
                start="09:30",
                session="処理系",
                abstract="停止時間を測り、三つの方式を比べる。" * 5,
            ),
            talk(
                "ＧＰＵ向けＣ＋＋ライブラリ", "山﨑 翼@東大", "森 花子@東大", date="2024-03-14", start="10:00"
            ),
            talk("Café Data AND Queries", "Zoë Müller@The University of Tokyo", date="2024-03-15"),
            *cancelled,
            number=12,
            day="2024-03-14",
            until="2024-03-15",
            venue="東京大学 本郷キャンパス",
            society="情報処理学会",
        ),
        "https://pp.example/11": program(
            talk("分散ｶﾞｲﾄﾞの設計", "森花子@京大", "渡邊 健@東大阪工業", date="2023-06-01"),
            talk("Japan Data in C", "大森 実@帝京大学", "高橋 一郎@NAIST", date="2023-06-01"),
            talk("広大な探索空間と直列化", "渡辺 健@産総研", date="2023-06-01"),
            hosts=(Host("並列処理研究会", 11), Host("言語研究会", 40)),
            day="2023-06-01",
            venue="京大 百周年記念館",
        ),
        "https://pp.example/odd": program(
            talk(MARKUP, "Smith and Sons@<i>Lab</i>"),
            talk(FORMULA, "a/b?c#d"),
            talk(ESCAPE, "O'Brien"),
            sig="言語研究会",
            number=12,
            day="2020-01-10",
            title="第12回 <u>特別</u> 例会（ＳＩＧ-LANG）",
        ),
        "javascript:alert(1)": program(talk("日付のない発表", "無名 氏"), sig="古い研究会", number=1),
        "https://pp.example/13": program(
            talk("来年の並列計算", "森 花子@東京大学"), number=13, day="2025-03-10"
        ),
    }


def fill(location):
    archive = Archive(location)
    with archive.store:
        archive.night(_programs(with_cancelled=True))
        archive.night(_programs(with_cancelled=False))
        pen, ink, notebook = "万年筆 Ｍ字 黒", "インク 50ml 黒", "方眼ノート"
        archive.night(
            {"https://b.example/": listing(offer(pen, 5500), offer(ink, 880), offer(notebook, 330))}, BUNGU
        )
        archive.night(
            {"https://b.example/": listing(offer(pen, 6000), offer(ink, 880), offer(notebook, 330))}, BUNGU
        )
        for _ in range(2):  # the second crawl that lacks the notebook takes it as gone
            archive.night({"https://b.example/": listing(offer(pen, 4980), offer(ink, 990))}, BUNGU)
        tent = offer("Dome Tent 2", "129.5", currency="USD", availability="in_stock")
        trap = offer(MARKUP, 7, link=None, currency="USD")
        archive.night({"https://c.example/": listing(tent, trap)}, CAMP)
        refused = Ending(False, failed=True, problems=[Problem("refused", message="the site answers <403>")])
        archive.open_site(SiteKey("talks", "closed", "休会中の研究会")).close(refused)
    return location


@pytest.fixture(scope="session")
def library_file(tmp_path_factory):
    return fill(str(tmp_path_factory.mktemp("library") / "library.sqlite"))


@pytest.fixture(scope="session")
def library_on_postgres(postgres):
    return fill(postgres.new_database())


@pytest.fixture(params=["library_file", "library_on_postgres"], ids=["sqlite", "postgresql"])
def library_url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def library(library_url):
    with Database.open(library_url, "read") as database:
        yield database
