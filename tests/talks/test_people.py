import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.talks.authors.people import people_in, people_score, read_people
from sigcrawl.talks.authors.screening import may_name_someone
from sigcrawl.talks.authors.tokens import tokens_of
from sigcrawl.talks.titles.splitting import best_splits
from tests.talks.mutations import SPLINTERS
from tests.talks.programs import read

# Each person is written `name@affiliation`, the speaker with a leading ○.
LINES = {
    "○鷹村奏一，鷺山栞子（霧丘大），鳩川楠雄（(株)見本）": (
        "○鷹村奏一@霧丘大|鷺山栞子@霧丘大|鳩川楠雄@(株)見本"
    ),
    "鷹村 奏一 鷺山 栞子（霧丘大学）": "鷹村 奏一@霧丘大学|鷺山 栞子@霧丘大学",
    "鷹村奏一（霧丘大・理）・ジョン・ドウ（見本大）": "鷹村奏一@霧丘大・理|ジョン・ドウ@見本大",
    "霧丘大学\u3000鷹村奏一、見本大学\u3000鷺山栞子": "鷹村奏一@霧丘大学|鷺山栞子@見本大学",
    "見本株式会社 開発部 部長 鷹村 奏一 様": "鷹村 奏一@見本株式会社 開発部 部長",
    "霧丘大学鷹村奏一": "鷹村奏一@霧丘大学",
    "(霧丘大院理) ○鷹村奏一・鷺山栞子": "○鷹村奏一@霧丘大院理|鷺山栞子@霧丘大院理",
    "鷹村奏一†\u3000鷺山栞子‡\u3000†霧丘大学\u3000‡見本大学": "鷹村奏一@霧丘大学|鷺山栞子@見本大学",
    "鷹村奏一1, 鷺山栞子1,2 (1.霧丘大, 2.見本大)": "鷹村奏一@霧丘大|鷺山栞子@霧丘大/見本大",
    "（霧丘大¹・見本大²）鷹村奏一²・鷺山栞子¹": "鷹村奏一@見本大|鷺山栞子@霧丘大",
    "鷹村奏一*, 鷺山栞子 (霧丘大)": "○鷹村奏一@霧丘大|鷺山栞子@霧丘大",
    "鷹村奏一(霧丘大)○, 鷺山栞子(見本大)": "○鷹村奏一@霧丘大|鷺山栞子@見本大",
    "鷹村奏一(霧丘大), 鷺山栞子(見本大)*": "鷹村奏一@霧丘大|○鷺山栞子@見本大",
    "Ｏ鷹村奏一, 鷺山栞子 (霧丘大)": "○鷹村奏一@霧丘大|鷺山栞子@霧丘大",
    "鷹村奏一, 鷺山栞子（発表者）": "鷹村奏一@None|○鷺山栞子@None",
    "鷹村 奏一 先生 (Soichi Takamura) (霧丘大学)": "鷹村 奏一@霧丘大学",
    "鷹村奏一、鷺山\n栞子（霧丘大学）": "鷹村奏一@霧丘大学|鷺山栞子@霧丘大学",
    "山田(佐藤)花子、鈴木一郎（霧丘大）": "山田花子@霧丘大|鈴木一郎@霧丘大",
    "丁野雄大（霧丘大）": "丁野雄大@霧丘大",
    "Prof. Mara Okonkwo and Piet van Dael (Example Labs)": (
        "Mara Okonkwo@Example Labs|Piet van Dael@Example Labs"
    ),
    "Mara Okonkwo, University of Example, Santa Rita; Joao Teixeira, Sample Inc.": (
        "Mara Okonkwo@University of Example, Santa Rita|Joao Teixeira@Sample Inc."
    ),
    "Walter Okeley, Jr., Wei Li (Example Labs)": "Walter Okeley, Jr.@Example Labs|Wei Li@Example Labs",
    "MARA OKON KWO, 鷹村奏一 (霧丘大)": "MARA OKON KWO@霧丘大|鷹村奏一@霧丘大",
    "Mara (Mo) Okonkwo, UT Elmwood": "Mara Okonkwo@UT Elmwood",
    "Wei Li (Example Labs), joint work with Mara Okonkwo and Sam Young": "Wei Li@Example Labs",
    "Wei Li @ Institute of Water Science and Technology (IWST)": (
        "Wei Li@Institute of Water Science and Technology (IWST)"
    ),
    "ドウ, ジョン (John Doe, 霧丘大学)": "ドウ, ジョン@霧丘大学",
    "鷹村奏一 (見本電機)/霧丘大学, 鷺山栞子 (見本電機)": "鷹村奏一@見本電機/霧丘大学|鷺山栞子@見本電機",
    "鷹村奏一A, 鷺山栞子B (霧丘大理A, 見本大工B)": "鷹村奏一@霧丘大理|鷺山栞子@見本大工",
    "霧丘大理^{A}, 見本大工^{B}: 鷹村奏一^{B}, 鷺山栞子^{A}": "鷹村奏一@見本大工|鷺山栞子@霧丘大理",
    "鷹村奏一(*), 鷺山栞子(**)\n(*) 霧丘大学 (**) 見本大学": "鷹村奏一@霧丘大学|鷺山栞子@見本大学",
    "鷹村奏一，鷺山栞子（以上，霧丘大）": "鷹村奏一@霧丘大|鷺山栞子@霧丘大",
    "CONF: 鷹村奏一 (霧丘大学), SYMPOSIA: 鷺山栞子 (見本大学)": "鷹村奏一@霧丘大学|鷺山栞子@見本大学",
    "Wei Li, Elmwood Science and Technology Agency": "Wei Li@Elmwood Science and Technology Agency",
    "Dr. OKONKWO, Mara (Example Labs)": "OKONKWO, Mara@Example Labs",
    "（鷹村奏一，鷺山栞子": "鷹村奏一@None|鷺山栞子@None",
    "鷹村奏一（みほん）": "鷹村奏一@みほん",
    "Okonkwo, Mara; Teixeira, J.": "Okonkwo, Mara@None|Teixeira, J.@None",
}


@pytest.mark.parametrize(("line", "expected"), LINES.items())
def test_a_line_is_split_into_people(line, expected):
    people = read_people(line)

    assert "|".join(f"{'○' * a.speaker}{a.name}@{a.affiliation}" for a in people.authors) == expected
    assert people.score > 0


@given(st.lists(st.sampled_from([*SPLINTERS, " ", "\n", "鷹村", "Wei Li"]), max_size=12).map("".join))
def test_the_tokens_of_a_line_are_the_whole_of_it(line):
    tokens = tokens_of(line)

    assert "".join(words + sign for _, words, _, sign in tokens) == line
    assert all(line.startswith(words + sign, at) for at, words, _, sign in tokens)


@pytest.mark.parametrize("names", LINES)
def test_people_are_read_within_a_line_as_they_are_alone(names):
    title = "「年輪の数え方」"
    line = title + names

    assert people_in(line, tokens_of(line), len(title), len(line)).authors == read_people(names).authors


def test_a_line_is_tokenised_once_for_all_its_splits():
    line = "Rings, Tides and Fog: A Survey / Mara Okonkwo, Wei Li and Sam Young, Example Labs"
    tokens_of.cache_clear()

    split, _ = best_splits(line, (), read_people(line))

    assert (split.title, tokens_of.cache_info().misses) == ("Rings, Tides and Fog: A Survey", 1)


@pytest.mark.parametrize(
    "text",
    [
        "樹木の年輪を音波で数える",
        "機械学習",
        "Sparse Graph Analysis",
        "霧丘大学 理学部",
        "休憩（15分）",
        "",
    ],
)
def test_other_text_is_not_people(text):
    assert people_score(text) < 0


def test_a_second_list_in_latin_letters_is_other_people_unless_it_reads_the_same():
    same = read_people("山田 太郎, 鈴木 花子\nTaro Yamada, Hanako Suzuki").authors
    others = read_people("山田 太郎, 鈴木 花子\nJiro Tanaka, Yuki Sato").authors

    assert [author.other_name for author in same] == ["Taro Yamada", "Hanako Suzuki"]
    assert [author.other_name for author in others] == [None] * 4


@pytest.mark.parametrize(
    "text",
    [
        "年輪を数える 鷹村 奏一",
        "年輪を数える試み：鷹村氏",
        "霧丘大学鷹村奏一",
        "「年輪を数える」ジョン・ドウ",
        "Counting Rings, Mara Okonkwo",
        "Counting rings by okonkwo",
        "年輪を数える ○ミホン",
        "ミホン（霧丘大学）",
    ],
)
def test_a_line_that_names_someone_is_read_for_people(text):
    assert may_name_someone(text)


@pytest.mark.parametrize(
    "text",
    ["樹木の年輪を音波で数える試み", "Sparse Graph Analysis for Water Networks", "見本電機研究所", "ホーム"],
)
def test_a_line_that_names_nobody_is_not(text):
    assert not may_name_someone(text)


@pytest.mark.parametrize(
    ("talk", "title"),
    [
        ("Mara Okonkwo: Counting Rings in Fog (Elmwood University)", "Counting Rings in Fog"),
        (
            'Mara Okonkwo "Nice Try, Heron: Counting Rings" (Elmwood University)',
            "Nice Try, Heron: Counting Rings",
        ),
        (
            'Mara Okonkwo (Elmwood University) "Nice Try, Heron: Counting Rings"',
            "Nice Try, Heron: Counting Rings",
        ),
        ("Counting Rings in Fog<br>Mara Okonkwo【Elmwood大学】", "Counting Rings in Fog"),
    ],
)
def test_an_affiliation_is_found_around_the_title(talk, title):
    [found] = read(f"<h1>5th Workshop on Sensing</h1><p>10:00 {talk}").talks

    assert (found.title, found.authors[0].name) == (title, "Mara Okonkwo")
    assert found.authors[0].affiliation.startswith("Elmwood")


def test_a_ditto_stands_for_the_affiliation_before_it():
    talks = "<p>10:00 年輪を音波で数える試み<br>鷹村 奏一（見本電機）"
    talks += "<p>10:30 古文書の乾かし方について<br>鷺山 栞子（〃）"

    assert [talk.authors[0].affiliation for talk in read(talks).talks] == ["見本電機", "見本電機"]


@pytest.mark.parametrize(
    "people", ["Zhang Xiaoming, Wang Jianping", "タロウ（ABC）", "taka_hoge_fuga (Fogworks)"]
)
def test_an_odd_name_is_read_among_plain_ones(people):
    titles = (
        "年輪を音波で数える試み",
        "古文書の乾かし方について",
        "雪の重みを測る屋根瓦",
        "河川の計測と制御",
    )
    lines = zip(titles, ("鷹村 奏一", "鷺山 栞子", people, "鳩川 楠雄"), strict=True)

    program = read("".join(f"<p>1{n}:00 {title}<br>{names}" for n, (title, names) in enumerate(lines)))

    assert tuple(talk.title for talk in program.talks) == titles


def test_a_line_may_be_wrapped_within_a_family_name():
    authors = read_people("鷹村 奏一 (霧丘大学), 小野\n寺 翼 (見本大学)").authors

    assert [author.name for author in authors] == ["鷹村 奏一", "小野寺 翼"]
