"""Which authors are one person, and which affiliations one institution."""

import random
from collections import defaultdict

import pytest

from sigcrawl.errors import ConfigError
from sigcrawl.records import Author, Talk
from sigcrawl.store.copying import copy_database
from sigcrawl.store.corrections.making import set_fields
from sigcrawl.store.indexing import rebuild
from sigcrawl.store.people.affiliations import institution_of
from sigcrawl.store.people.decisions import merge, split_person, undo
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.records import find_records
from sigcrawl.store.sql import Turn
from tests.search.library import talk
from tests.store.building import Archive, program
from tests.store.conftest import archive, empty_file, reused_postgres_url  # noqa: F401

SUBJECTS = "疎行列積 分散合意 型推論器 音声合成 画像圧縮 量子回路 経路探索 暗号解読".split()


def paired(name, other_name):
    return Author(name, other_name=other_name)


def meeting(number, *authors):
    """A page with a talk for each author, or for each list of authors. Titles start `NUMBER.POSITION`."""
    talks = []
    for position, people in enumerate(authors, 1):
        title = f"{number}.{position} {SUBJECTS[position]}{SUBJECTS[number % 8]}"
        if isinstance(people, Author):
            talks.append(Talk(title, (people,)))
        else:
            talks.append(talk(title, *people.split(", ")))
    return {f"https://pp.example/{number}": program(*talks, number=number, day=f"{2000 + number}-06-01")}


@pytest.fixture
def store(archive):  # noqa: F811
    return archive


def groups(store, column="person_id"):
    """The talks of each record."""
    found = defaultdict(list)
    for record_id, title in store.rows(
        f"SELECT {column}, title FROM talk_authors JOIN talks USING (talk_id)"
    ):
        found[record_id].append(title.split()[0])
    return sorted(" ".join(sorted(titles)) for titles in found.values())


def id_in(store, title, column="person_id"):
    [found] = store.values(
        f"SELECT {column} FROM talk_authors JOIN talks USING (talk_id) WHERE substr(title, 1, 3) = '{title}'"
    )
    return found


def decide(store, decision, *arguments):
    with store.store.database.writing(Turn.MEETINGS) as connection:
        return decision(connection, *arguments)


def found(store, **typed):
    with store.store.database.reading() as connection:
        return " ".join(row["title"][:3] for row in find_records(connection, TalkFilter.parse(typed)))


@pytest.mark.parametrize(
    ("institution", "affiliations"),
    [
        (
            "京都大学",
            "京大|京都大|京大・情報|京大院|京都大学大学院 情報学研究科|京 都大学|京大/理研|京大，阪大",
        ),
        (
            "京都大学",
            "国立大学法人 京都大学|KYOTO UNIVERSITY|Kyoto Univ.|Dept. of Physics, Kyoto University, Japan",
        ),
        ("北嶺大学", "北嶺大|北嶺大 工|北嶺大学工学部|北嶺大学大学院|北嶺大学・南浜大学|工学部，北嶺大学"),
        ("京都大学", "Kyoto University Graduate School of Informatics|Kyoto University, Osaka University"),
        ("北嶺先端大学院大学", "北嶺先端大学院大学情報科学研究科"),
        ("南浜電機", "(株)南浜電機|㈱南浜電機 中央研究所|南浜電機株式会社技術本部|南浜電機（株）"),
        ("南浜計画研究所", "南浜計画研|南浜計画研究所 交通研究部"),
        ("NTT", "ＮＴＴ|NTT北嶺研究所|日本電信電話株式会社"),
        ("NTTドコモ", "NTTドコモ北嶺研究所"),
        ("Northpeak University", "School of Law, Northpeak University|Northpeak University, New Zealand"),
        ("Southbay", "Southbay Inc.|Southbay Co., Ltd."),
        (None, "1400--1500|(株)|医学部|大学院情報学研究科"),
    ],
)
def test_a_department_belongs_to_its_institution(institution, affiliations):
    assert {text: institution_of(text) for text in affiliations.split("|")} == dict.fromkeys(
        affiliations.split("|"), institution
    )


@pytest.mark.parametrize(
    "name",
    [
        *("東大阪工業", "東大阪大学", "帝京大学", "理研北嶺食品", "北嶺工大", "NTT北嶺サービス"),
        *("ノースピーク大学サウスベイ校", "University of Northpeak, Southbay", "School of Southbay"),
    ],
)
def test_a_name_that_only_resembles_another_stays_whole(name):
    assert institution_of(name) == name


def test_spacing_width_and_variant_kanji_are_one_person(store):
    store.night(meeting(1, "髙橋 一郎@京大", "高橋一郎@京都大学 工学部", "Ｚｏë Müller", "高橋 一朗@東大"))
    store.night(meeting(3, "高橋一郎@東大", "ZOE MULLER"))
    assert groups(store) == ["1.1 1.2 3.1", "1.3 3.2", "1.4"]
    most = "SELECT name, talks, first_year, last_year FROM {} ORDER BY talks DESC, last_year LIMIT 1"
    assert store.rows(most.format("people")) == [("高橋一郎", 3, 2001, 2003)]
    assert store.rows(most.format("institutions")) == [("京都大学", 2, 2001, 2001)]


def test_a_romanised_name_joins_only_the_one_that_pages_pair_it_with(store):
    store.night(meeting(1, "Takashi Ito", "伊藤 孝", "伊東 隆"))
    alone = id_in(store, "1.1")
    assert groups(store) == ["1.1", "1.2", "1.3"]
    store.night(meeting(2, paired("Takashi ITO", "伊藤孝")))
    assert groups(store) == ["1.1 1.2 2.1", "1.3"]
    assert found(store, person="伊藤孝") == found(store, person="takashi ito") == "2.1 1.1 1.2"
    store.night(meeting(3, paired("伊東 隆", "Takashi Ito")))
    assert groups(store) == ["1.1", "1.2 2.1", "1.3 3.1"]
    assert id_in(store, "1.1") == alone


def test_a_pair_that_its_page_takes_back_is_parted(store):
    store.night(meeting(1, "Takashi Ito", paired("伊藤 孝", "Takashi Ito")))
    store.night(meeting(1, "Takashi Ito", "伊藤 孝"))
    assert groups(store) == ["1.1", "1.2"]


@pytest.mark.parametrize(
    ("authors", "expected"),
    [
        (("田中", "田中 花子"), ["1.1 1.2"]),
        (("田中", "田中花子"), ["1.1 1.2"]),
        (("Smith", "Jo Smith"), ["1.1 1.2"]),
        (("田中", "田中"), ["1.1", "1.2"]),
        (("森", "森田一郎"), ["1.1", "1.2"]),
        (("田中", "田中 花子", "田中 一郎"), ["1.1", "1.2", "1.3"]),
        (("田中@東大", "田中 花子@京大"), ["1.1", "1.2"]),
        (("田中, 田中 花子",), ["1.1", "1.1"]),
    ],
)
def test_a_bare_family_name_is_the_one_that_its_page_gives_in_full(store, authors, expected):
    store.night(meeting(1, *authors) | meeting(2, "田中"))
    assert groups(store) == [*expected, "2.1"]


def test_the_order_of_pages_changes_no_person(empty_file):  # noqa: F811
    chance = random.Random(4)
    japanese, romanised = (
        ["伊藤 孝", "伊藤孝", "伊東 隆", "森 花子", "伊藤", "森"],
        ["T Ito", "Ito T", "H Mori"],
    )

    def author():
        names = [chance.choice(japanese), chance.choice(romanised)]
        chance.shuffle(names)
        return paired(names[0], names[1] if chance.random() < 0.3 else None)

    for _ in range(8):
        pages = [meeting(number, *(author() for _ in range(3))) for number in range(1, 6)]
        outcomes = []
        for nights in (pages, pages[::-1], [dict(item for page in pages for item in page.items())]):
            other = Archive(empty_file())
            with other.store:
                for night in nights:
                    other.night(night)
                people = sorted(other.rows("SELECT name, talks, first_year, last_year FROM people"))
                outcomes.append((groups(other), people))
        assert outcomes[0] == outcomes[1] == outcomes[2]


def test_merges_outlive_crawls_and_can_be_undone(store):
    store.night(meeting(1, "森 花子@北嶺大", "林 花子@北嶺工科大学"))
    ids = [
        id_in(store, title, column) for column in ("person_id", "institution_id") for title in ("1.1", "1.2")
    ]
    decisions = [decide(store, merge, "person", *ids[:2]), decide(store, merge, "institution", *ids[2:])]
    store.night(meeting(1, "森花子@北嶺大学", "林 花子@北嶺工科大学") | meeting(2, "林花子@北嶺工科大"))
    assert groups(store) == groups(store, "institution_id") == ["1.1 1.2 2.1"]
    assert found(store, person="森花子") == found(store, person_id=str(ids[1])) == "2.1 1.1 1.2"

    for decision in decisions:
        decide(store, undo, decision)
    assert groups(store) == groups(store, "institution_id") == ["1.1", "1.2 2.1"]
    assert [id_in(store, "1.1"), id_in(store, "1.2")] == ids[:2]


def test_a_split_outlives_crawls_copies_and_rebuilds_and_can_be_undone(store, tmp_path):
    store.night(meeting(1, "森 花子", "森 花子", paired("Hanako Mori", "森花子"), "Hanako Mori"))
    person = id_in(store, "1.1")
    taken = [id_in(store, title, "talk_id") for title in ("1.2", "1.4")]
    decision = decide(store, split_person, person, taken)
    new = id_in(store, "1.2")
    store.night(
        meeting(1, "森 花子", "森花子", paired("Hanako Mori", "森花子"), "Hanako Mori") | meeting(2, "森花子")
    )
    decide(store, rebuild)
    copy = Archive(tmp_path / "copy.sqlite")
    with copy.store:
        copy_database(store.store.database, copy.store.database, replace=False)
        for each in (store, copy):
            assert groups(each) == ["1.1 1.3 2.1", "1.2 1.4"]
            assert (id_in(each, "1.1"), id_in(each, "1.2")) == (person, new)

    decide(store, undo, decision)
    assert store.rows("SELECT person_id, talks FROM people") == [(person, 5)]


def test_a_wrong_decision_is_refused(store):
    store.night(meeting(1, "森 花子", "森花子", "林 次郎"))
    person, talks = id_in(store, "1.1"), store.values("SELECT talk_id FROM talks ORDER BY position")
    for message, *decision in [
        ("there is no person 99", merge, "person", person, 99),
        (f"there is no institution {2**70}", merge, "institution", 2**70, 1),
        ("one person already", merge, "person", person, person),
        (f"no author of talk {talks[2]}", split_person, person, talks[1:]),
        ("not all of them", split_person, person, talks[:2]),
    ]:
        with pytest.raises(ConfigError, match=message):
            decide(store, *decision)
    assert groups(store) == ["1.1 1.2", "1.3"]


def test_a_person_and_an_institution_are_one_authors(store):
    store.night(meeting(1, "森 花子@京大", "林 次郎@東大") | meeting(2, "森 花子@東大, 林 次郎@京大"))
    person, kyoto = str(id_in(store, "1.1")), str(id_in(store, "1.1", "institution_id"))
    assert found(store, institution_id=kyoto) == "2.1 1.1"
    assert found(store, person_id=person, institution_id=kyoto) == "1.1"
    assert found(store, person_id=person, coauthor_id=str(id_in(store, "1.2"))) == "2.1"
    assert found(store, person_id=person, number="2", words="分散") == "2.1"


def test_a_talk_that_moves_to_an_older_meeting_keeps_its_people(archive, monkeypatch):  # noqa: F811
    monkeypatch.setattr("sigcrawl.store.indexing.MEETINGS_AT_ONCE", 1)
    talks = [talk(f"{subject}の試作と評価", "森 花子@東大") for subject in SUBJECTS[:3]]
    archive.night({"a": program(talks[0], number=1), "b": program(*talks[1:], number=2)})
    [(talk_id, older)] = archive.rows("SELECT max(talk_id), min(meeting_id) FROM talks")

    set_fields(archive.store.database, "talk", talk_id, {"meeting_id": str(older)})

    assert archive.rows("SELECT name, talks FROM people") == [("森 花子", 3)]
