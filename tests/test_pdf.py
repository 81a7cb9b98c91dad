import json
import random
from contextlib import suppress

import pytest
from click.testing import CliRunner

from sigcrawl import limits
from sigcrawl.cli import main
from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Page
from tests.pdfs import horizontal_rule, lines, pdf, text, vertical_rule
from tests.talks.programs import read

TALKS = [
    ("折り畳み傘の開閉を推定する手法の提案", "青木 一郎（北嶺大学）"),
    ("古い時刻表の自動整列に関する一考察", "岩田 花子（南浜工業大学）"),
    ("潮位の予測のための並列計算の性能評価", "上野 健太（西原大学）"),
]
PROGRAM = [
    text(72, 60, "第12回 ことば処理研究会", size=16),
    *lines(
        72,
        90,
        ["日時：2027年3月5日", "場所：北嶺大学", "", *(line for talk in TALKS for line in (*talk, ""))],
    ),
]
PASSWORD = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"


def read_lines(*sheets, **options):
    return [line.strip() for line in Page(pdf(*sheets, **options)).root.text.splitlines() if line.strip()]


@pytest.mark.parametrize("sideways", [False, True])
def test_extract_reads_a_program(tmp_path, sideways):
    (tmp_path / "program.pdf").write_bytes(pdf(PROGRAM, sideways=sideways))

    found = json.loads(CliRunner().invoke(main, ["extract", "talks", str(tmp_path / "program.pdf")]).stdout)

    assert [talk["title"] for talk in found["talks"]] == [title for title, _ in TALKS]
    assert [talk["authors"][0]["name"] for talk in found["talks"]] == ["青木 一郎", "岩田 花子", "上野 健太"]
    assert (found["meeting"]["number"], found["meeting"]["start_date"]) == (12, "2027-03-05")


def test_a_line_that_wraps_is_one_line_and_a_short_one_is_not_joined():
    full = "あ" * 44
    sheet = lines(72, 90, [full, "いう", "えお", full, "かき"])

    assert read_lines(sheet) == [f"{full}いう", "えお", f"{full}かき"]


def test_names_are_not_joined_to_a_title_that_happens_to_fill_its_line():
    every = ["Counting the Waves of a Harbour with Old Cameras", "Mina Sarto and Owen Hale"] * 2

    assert read_lines(lines(72, 90, every)) == every


def test_a_word_broken_at_the_end_of_a_line_is_whole():
    sheet = lines(72, 90, ["Counting the waves of a harbour with old cam-", "eras and new clocks"])

    assert read_lines(sheet) == ["Counting the waves of a harbour with old cameras and new clocks"]


def test_two_columns_are_read_one_after_the_other():
    left, right = (
        [f"{side} column, with its entry No. {n}" for n in range(6)] for side in ("First", "Other")
    )

    assert read_lines([*lines(72, 90, left), *lines(320, 90, right)]) == left + right


def test_a_table_is_read_by_rows_though_the_file_gives_its_columns():
    titles, names = ["Counting Waves", "Sorting Old Timetables"], ["Mina Sarto", "Owen Hale"]

    assert read_lines([*lines(72, 90, titles), *lines(400, 90, names)]) == [
        *(titles[0], names[0]),
        *(titles[1], names[1]),
    ]


def test_a_rule_parts_cells_that_nearly_touch():
    title, people = TALKS[0]
    sheet = [text(72, 90, title), vertical_rule(254, 78, 94), text(257, 90, people)]

    assert read_lines(sheet) == [title, people]


def test_short_lines_of_one_length_are_not_joined():
    every = ["河床の測り方について", "青木一郎（北嶺大学）", "干潟の測り方について", "岩田花子（南浜大学）"]

    assert read_lines(lines(72, 90, every)) == every


def test_a_numbered_item_does_not_go_on_from_a_full_line():
    every = ["あ" * 44, "1. 河床の測り方について"]

    assert read_lines(lines(72, 90, every)) == every


def test_a_range_of_times_that_wraps_in_its_cell_is_whole():
    sheet = [*lines(72, 90, ["10:00-", "10:25"]), text(150, 90, "Counting the Waves of a Harbour")]

    assert read_lines(sheet) == ["10:00-10:25", "Counting the Waves of a Harbour"]


def test_a_time_in_the_middle_of_its_ruled_cell_is_read_before_the_title():
    rules = [*(vertical_rule(x, 78, 126) for x in (66, 140, 500)), horizontal_rule(78, 66, 500)]
    talk = ["Counting Waves", "Mina Sarto", "Harbour University"]

    assert read_lines([*rules, text(72, 104, "10:00"), *lines(150, 90, talk)]) == ["10:00", *talk]


def test_people_are_cut_from_a_japanese_title_that_fills_its_line():
    title = "折り畳み傘の開閉を加速度と照度と気圧の時系列から少ない計算量で精度よく推定する手法の提案"
    sheet = [*PROGRAM, *lines(72, 270, [title, "森田健一，林雄介（西原大学）"])]

    last = read(Page(pdf(sheet))).talks[-1]

    assert (last.title, last.authors[0].name) == (title, "森田健一")


def test_a_small_raised_number_is_a_superscript():
    sheet = [text(72, 90, "Counting Waves by Mina Sarto"), text(208, 86, "1", size=6)]

    assert "Mina Sarto<sup>1</sup>" in Page(pdf(sheet)).source


def test_text_stays_text():
    words = "<script>alert(1)</script> & the rest"

    assert read_lines([text(72, 90, words)]) == [words]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        pytest.param(pdf([vertical_rule(100, 100, 200)]), "scanned", id="scanned"),
        pytest.param(pdf(PROGRAM)[:300], "broken", id="broken"),
        pytest.param(
            pdf(PROGRAM, trailer=PASSWORD),
            "encrypted",
            id="encrypted",
        ),
        pytest.param(pdf(*[[]] * (limits.PDF_PAGES + 1)), "past the limit", id="long"),
    ],
)
def test_what_cannot_be_read_is_named(body, cause):
    with pytest.raises(UnreadablePageError, match=cause):
        _ = Page(body).source


def test_a_damaged_file_is_read_or_refused():
    whole, chance, read = pdf(PROGRAM), random.Random(1), 0
    for _ in range(200):
        body = bytearray(whole)
        for at in chance.sample(range(8, len(body)), 4):
            body[at] = chance.choice(b"0123456789-. ")
        with suppress(UnreadablePageError):
            read += "<pre>" in Page(bytes(body)).source
    assert read > 100
