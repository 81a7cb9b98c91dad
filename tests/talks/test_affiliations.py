"""The ways in which programs say who is where. A, B and C are people, and X, Y and Z their affiliations."""

import re

import pytest

from tests.talks import invented
from tests.talks.programs import read

_TALKS = {
    "ja": (
        "折れた枝から風速を求める手法|鷹村 奏一|鷺山 栞子|森 健|霧丘大学|見本電機|朝凪高専",
        "湧水温の長期観測について|佐々木 誠|林 雄介|高橋 直樹|東雲大|南浜研|ABC",
        "古地図の自動整列の試み|山田太郎|鈴木花子|田中一郎|北嶺工大|南浜研|(株)見本",
    ),
    "en": (
        "On sand piles|Priya Raman|Tom K. Bell|Kenji Sato|Kirioka Univ.|Sample Labs|ABC",
        "A calculus of tides|Wei Li|Piet van Dael|Ola Nordmann|TU Nordheim|Example Inc.|UT",
    ),
}
TALKS = {language: [talk.split("|") for talk in talks] for language, talks in _TALKS.items()}

# `{1}` is raised text. After each form stand the affiliations of its people, in order.
FORMS = {
    "A (X) (Y), B (Y), C (Z)": "X/Y Y Z",
    "A<br>(X)<br>(Y)": "X/Y",
    "A, X<br>B, Y<br>C, Z": "X Y Z",
    "A/X, B/Y, C/Z": "X Y Z",
    "A - X<br>B - Y<br>C - Z": "X Y Z",
    "X: A, B; Z: C": "X X Z",
    "[A (X)]": "X",
    "A<br>B<br>X<br>Y": "X Y",
    "A{1}, B{1,2}, C{3}<br>1. X<br>2. Y<br>3. Z": "X X/Y Z",
    "A{1}, B{1,2}, C{3}<br>{1}X{2}Y{3}Z": "X X/Y Z",
    "A{1}, B{1,2}, C{3}<br>X{1}, Y{2}, Z{3}": "X X/Y Z",
    "A{1}, B{1,2}, C{3} [{1}X, {2}Y, {3}Z]": "X X/Y Z",
    "A{1)}, B{1)2)}, C{3)}<br>1) X, 2) Y, 3) Z": "X X/Y Z",
    "A{1}, B{1-3}, C{3}<br>{1}X, {2}Y, {3}Z": "X X/Y/Z Z",
    "{1}A, {1,2}B, {3}C<br>{1}X, {2}Y, {3}Z": "X X/Y Z",
    "A{a)}, B{b)}<br>a) X<br>b) Y": "X Y",
    "A, B{a}, C{b} (X, Y{a}, Z{b})": "X Y Z",
    "A, B*, C** (X, *Y, **Z)": "X Y Z",
    "A†, B††, C†††<br>†X ††Y †††Z": "X Y Z",
    "A(1), B(1)(2), C(3)<br>(1) X<br>(2) Y<br>(3) Z": "X X/Y Z",
}
ONE_LANGUAGE = {
    ("A（X），B（同），C（同左）", "ja"): "X X X",
    ("A，B（ともにX），C（Z）", "ja"): "X X Z",
    ("A（所属：X），B（所属：Y）", "ja"): "X Y",
    ("A{1}, B{2}<br>本研究では新しい手法を提案する。実験により有効性を確認した。<br>{1}X {2}Y", "ja"): "X Y",
    ("A（えびな たろう／X）", "ja"): "X",
    ("A\u3000X<br>B\u3000Y<br>C\u3000Z", "ja"): "X Y Z",
    ("A（X，B（Y），C（Z）", "ja"): "X Y Z",
    ("A①，B①②，C③（①X，②Y，③Z）", "ja"): "X X/Y Z",
    ("（X・Y*）○A・B・C*", "ja"): "X X Y",
    ("講師：X<br>A 氏", "ja"): "X",
    ("A<br>M1<br>X", "ja"): "X",
    ("A and B (both X), C (Z)", "en"): "X X Z",
}
CASES = {(form, language): places for form, places in FORMS.items() for language in TALKS} | ONE_LANGUAGE


def filled(form, talk):
    values = dict(zip("TABCXYZ", talk, strict=True))
    return re.sub("[TABCXYZ]", lambda letter: values[letter[0]], form)


def found(html, language):
    talks = read(invented.HEADS[language] + html).talks
    return [(t.title, [(a.name, (a.affiliation or "").rstrip(".")) for a in t.authors]) for t in talks]


def wanted(places, language):
    return [
        (talk[0], [(talk[at], filled(place, talk).rstrip(".")) for at, place in enumerate(places.split(), 1)])
        for talk in TALKS[language]
    ]


@pytest.mark.parametrize(("form", "language"), CASES)
def test_each_person_gets_their_affiliations(form, language):
    marked_up = form.replace("{", "<sup>").replace("}", "</sup>")
    rows = (f"<div><p>1{n}:00 {filled('T<br>' + marked_up, t)}</div>" for n, t in enumerate(TALKS[language]))

    assert found("".join(rows), language) == wanted(CASES[form, language], language)


@pytest.mark.parametrize("language", TALKS)
def test_a_card_may_give_its_speaker_above_its_heading(language):
    cards = (filled("<div class=talk><p>A</p><p>X</p><h3>T</h3></div>", talk) for talk in TALKS[language])

    assert found("".join(cards), language) == wanted("X", language)


@pytest.mark.parametrize(
    "row", ["<tr><td>T<td>B, C<td>X", "<p>T<br>B, C<br>X", "<div><h3>T</h3><p>B, C<p>X</div>"]
)
@pytest.mark.parametrize(
    ("words", "are_places"),
    [
        (["Fogworks", "Tidewater Systems", "見本情報", "フリーランス"], True),
        (["Blue Room", "Red Room", "Blue Room", "Red Room"], False),
        (["雪と氷の話", "風について", "森を歩く", "川の流れ"], False),
    ],
)
def test_unknown_companies_are_told_by_their_place(row, words, are_places):
    talks = [
        (title, "", "Mara Okonkwo", "Wei Li", word, "", "")
        for (title, *_), word in zip(invented.ENGLISH[2:], words, strict=True)
    ]

    read_talks = found("<table>" * row.startswith("<tr") + "".join(filled(row, t) for t in talks), "en")

    assert [people[1] for _, people in read_talks] == [("Wei Li", word * are_places) for word in words]


def test_a_footnote_may_name_an_unknown_company():
    people = "Wei Li<sup>1</sup>, Sam Young<sup>2</sup><br>1. Fogworks<br>2. Elmsoft"
    talk = f"<p>10:00 A calculus of tides<br>{people}"

    assert found(talk, "en") == [("A calculus of tides", [("Wei Li", "Fogworks"), ("Sam Young", "Elmsoft")])]


def test_a_talk_takes_no_affiliation_from_under_the_next_heading():
    talk = "<div><p>10:00 湧水温の長期観測について<br>森 健</p></div>"
    office = "<div><h3>事務局</h3><p>見本大学 情報学部 山田研究室</p></div>"

    assert found(talk + office, "ja") == [("湧水温の長期観測について", [("森 健", "")])]


def test_a_short_name_in_hiragana_is_an_affiliation_and_no_reading():
    (talk,) = read(
        "<h1>第3回研究会</h1><p>10:00 河床の測り方について<br>鷹村 奏一（霧丘大学／あさなぎ）"
    ).talks

    assert talk.authors[0].affiliation == "霧丘大学／あさなぎ"


def test_markup_parts_a_long_foreign_name_from_its_affiliation():
    people = "<a>Ana José Varela-López</a> <small>IQEX</small>, <a>Piet van Dael</a> <small>TU Dorp</small>"
    (talk,) = read(f"<h1>3rd Canal Workshop</h1><p>10:00<h5>Canal Locks Without Gates</h5><p>{people}").talks

    assert [author.affiliation for author in talk.authors] == ["IQEX", "TU Dorp"]


@pytest.mark.parametrize("place", ["（一社）朝凪", "(公財)朝凪"])
def test_a_legal_form_in_a_bracket_belongs_to_the_name_after_it(place):
    (talk,) = read(f"<h1>第3回研究会</h1><p>10:00 河床の測り方について<br>鷹村 奏一／{place}").talks

    assert talk.authors[0].affiliation == place


@pytest.mark.parametrize("form", ["{} ({}) {}", "{} ({}): {}", '{}, {}, "{}"'])
def test_an_unknown_company_between_a_speaker_and_a_short_title_is_the_speakers(form):
    entries = [
        ("鷹村 奏一", "霧丘大学", "河床の測り方について"),
        ("鷺山 栞子", "見本大学", "干潟の測り方について"),
        ("森 翼", "アサナギ", "苔と私"),
    ]
    items = "".join(f"<li>1{n}:00 {form.format(*entry)}" for n, entry in enumerate(entries))
    last = read(f"<h1>第3回研究会</h1><ul>{items}</ul>").talks[-1]

    assert (last.authors[0].affiliation, last.title) == ("アサナギ", "苔と私")
