import pytest

from tests.talks.programs import read

FIRST, SECOND, THIRD = (
    "樹木の年輪を音波で数える試み",
    "濡れた古文書の乾かし方について",
    "雪の重みを測る屋根瓦の試作",
)


def talks_in(rows):
    program = read(f"<h1>第3回研究会</h1><table>{rows}</table>")
    return [(t.title, t.start, *((a.name, a.affiliation) for a in t.authors)) for t in program.talks]


def test_a_speaker_in_a_tall_cell_gives_each_of_its_talks():
    rows = f"""<tr><td>10:00<td>{FIRST}<td rowspan=2>鷹村 奏一<td rowspan=2>霧丘大学<tr><td>10:30<td>{SECOND}
        <tr><td>11:00<td>{THIRD}<td>鷺山 栞子<td>見本大学"""

    assert talks_in(rows) == [
        (FIRST, "10:00", ("鷹村 奏一", "霧丘大学")),
        (SECOND, "10:30", ("鷹村 奏一", "霧丘大学")),
        (THIRD, "11:00", ("鷺山 栞子", "見本大学")),
    ]


def test_a_speaker_in_a_tall_cell_may_stand_before_the_titles():
    rows = f"""<tr><td rowspan=2>鷹村 奏一（霧丘大学）<td>{FIRST}<tr><td>{SECOND}
        <tr><td>鷺山 栞子（見本大学）<td>{THIRD}"""

    assert [(title, name) for title, _, (name, _) in talks_in(rows)] == [
        (FIRST, "鷹村 奏一"),
        (SECOND, "鷹村 奏一"),
        (THIRD, "鷺山 栞子"),
    ]


def test_an_affiliation_in_a_tall_cell_serves_each_of_its_speakers():
    rows = f"""<tr><td>10:00<td>{FIRST}<td>鷹村 奏一<td rowspan=2>霧丘大学
        <tr><td>10:30<td>{SECOND}<td>鷺山 栞子"""

    assert [talk[2] for talk in talks_in(rows)] == [("鷹村 奏一", "霧丘大学"), ("鷺山 栞子", "霧丘大学")]


def test_a_translation_under_a_title_is_no_second_talk():
    rows = f"""<tr><td rowspan=2>10:00<td rowspan=2>鷹村 奏一（霧丘大学）<td>{FIRST}
        <tr><td>Counting Tree Rings with Sound Waves"""

    assert [talk[0] for talk in talks_in(rows)] == [FIRST]


def test_a_column_of_coauthors_leaves_the_speaker_first_and_lends_no_affiliation():
    rows = f"<tr><th>発表者<th>題目<th>共著者<tr><td>鷹村 奏一<td>{FIRST}<td>鷺山 栞子（見本大学）"

    [talk] = read(f"<h1>第3回研究会</h1><table>{rows}</table>").talks

    assert [(a.name, a.affiliation, a.speaker) for a in talk.authors] == [
        ("鷹村 奏一", None, True),
        ("鷺山 栞子", "見本大学", False),
    ]


def test_a_row_that_repeats_a_fields_name_adds_to_the_same_talk():
    table = (
        "<table><tr><th>発表番号<td>{}<tr><th>和文タイトル<td>{}<tr><th>英文タイトル<td>{}"
        "<tr><th>第1著者<td>{}（霧丘大学）<tr><th>第2著者<td>{}（見本大学）</table>"
    )
    first = table.format(1, "河床の測り方について", "How to Measure River Beds", "鷹村 奏一", "鷺山 栞子")
    second = table.format(2, "干潟の測り方について", "How to Measure Tidal Flats", "鳩川 楠雄", "森 翼")

    assert [
        (talk.title, len(talk.authors)) for talk in read(f"<h1>第3回研究会</h1>{first}{second}").talks
    ] == [
        ("河床の測り方について", 2),
        ("干潟の測り方について", 2),
    ]


def test_a_ditto_in_the_column_of_people_stands_for_those_above():
    rows = (
        "<tr><td>10:00<td>河床の測り方について<td>鷹村 奏一<td>霧丘大学"
        "<tr><td>10:30<td>干潟の測り方について<td>鷺山 栞子<td>見本大学"
        "<tr><td>11:00<td>湧水の測り方について<td>同上<td>"
    )
    _, second, third = read(f"<h1>第3回研究会</h1><table>{rows}</table>").talks

    assert third.authors == second.authors


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("<th>姓<th>名", ["鷹村 奏一", "鷺山 栞子"]),
        ("<th>First Name<th>Last Name", ["Mara Okonkwo", "Piet Dael"]),
    ],
)
def test_a_name_may_take_two_columns(header, names):
    titles = "樹木の年輪を音波で数える試み", "濡れた古文書の乾かし方について"
    rows = "".join(
        f"<tr><td>{title}<td>{name.replace(' ', '<td>')}<td>霧丘大学"
        for title, name in zip(titles, names, strict=True)
    )
    talks = read(f"<h1>第3回研究会</h1><table><tr><th>題目{header}<th>所属{rows}</table>").talks

    assert [[(each.name, each.affiliation) for each in talk.authors] for talk in talks] == [
        [(name, "霧丘大学")] for name in names
    ]
