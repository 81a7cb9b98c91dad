import pytest

from sigcrawl.talks.titles.cleaning import clean_title
from tests.talks.programs import read


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("(3) 13:00-13:25 ［招待講演］年輪の数え方", "年輪の数え方"),
        ("題\u3000目：「年輪の数え方（仮題）」", "年輪の数え方"),
        ("A-1 年輪の数え方 (short) [PDF]", "年輪の数え方"),
        ("[13:00-13:25 年輪の数え方]", "年輪の数え方"),
        ("2019-3-(1): 年輪の数え方 （短い発表）", "年輪の数え方"),
        ("事例紹介「年輪の数え方」", "年輪の数え方"),
        ("LT1: 年輪の数え方", "年輪の数え方"),
        ("年輪の数え方（ショートペーパー）", "年輪の数え方"),
        ("年輪の数え方 AB2024-12", "年輪の数え方"),
        ("「年輪」と「気候」", "「年輪」と「気候」"),
        ("3次元ＧＰＵ描画 ①の場合", "3次元ＧＰＵ描画 ①の場合"),
        ("CO^{2}の測り方", "CO2の測り方"),
        ("年輪を音波で数\nえる試み", "年輪を音波で数える試み"),
        ("Reading water levels\nfrom photographs", "Reading water levels from photographs"),
        ("年輪の数え方\nHow to Read Water Levels", "年輪の数え方"),
        ("「年輪の数え方」 slides_3.pdf", "年輪の数え方"),
        ('"Counting Tree Rings", WOOD21', "Counting Tree Rings"),
        ("Counting Tree Rings (Joint work with Wei Li)", "Counting Tree Rings"),
        ("「樹木の年輪の数え方」 「樹木の年輪の数え方」", "樹木の年輪の数え方"),
        ("タイトル未定", ""),
    ],
)
def test_a_title_keeps_only_what_the_author_wrote(written, title):
    assert clean_title(written) == title


@pytest.mark.parametrize(
    "titles",
    [
        ["3D printing of river beds", "2D models of tidal flats", "5G sensors for flood warning"],
        ["河床の測り方 (1)", "干潟の測り方 (2)", "湧水の測り方 (2)", "砂丘の測り方 (2)"],
        [
            "「雪だ。」と「雪です。」の違いについて",
            "干潟はなぜ動くのか。―観測の記録から",
            "湧水の測り方について",
        ],
        ["Reading the Tides Part 1", "Reading the Tides Part 2", "Reading the Tides Part 3"],
        ["水位予測のための長短期記憶 (LSTM)", "干潟の測り方について", "湧水の測り方について"],
    ],
)
def test_what_only_looks_like_a_code_a_tag_a_page_or_prose_stays(titles):
    items = "".join(f"<p>1{n}:00 {title}<br>鷹村 奏一（霧丘大学）" for n, title in enumerate(titles))

    assert [talk.title for talk in read(f"<h1>第3回研究会</h1>{items}").talks] == titles


@pytest.mark.parametrize(
    "tail",
    [" (2019-FO-9-{})", "［FO2019-{}］", "（ID: 10{}）", ' <span style="color: red">学生奨励賞</span>'],
)
def test_a_code_or_a_badge_after_each_title_is_left_out(tail):
    titles = ["河床の測り方について", "干潟の測り方について", "湧水の測り方について"]
    items = "".join(f"<p>{title}{tail.format(n)}<br>鷹村 奏一（霧丘大学）" for n, title in enumerate(titles))

    assert [talk.title for talk in read(f"<h1>第3回研究会</h1>{items}").talks] == titles


def test_a_talk_is_no_translation_of_one_whose_speakers_only_rhyme():
    items = (
        "<li>河床の測り方について<br>鷹村 奏一（霧丘大学）"
        "<li>On the Depth of Tidal Flats<br>Ken Hori, Mara Okonkwo (Example University)"
        "<li>湧水の測り方について<br>森 翼，葛西 美咲（見本工大）"
    )

    assert len(read(f"<h2>森林研究会</h2><p>於 見本会館<ol>{items}</ol>").talks) == 3


def test_the_codes_of_a_joint_meetings_hosts_are_left_out():
    titles = ["河床の測り方について", "干潟の測り方について", "湧水の測り方について"]
    codes = ["FO(1)", "RIV(2)", "FO(3)"]
    items = "".join(
        f"<p>{' '.join(line)}<br>鷹村 奏一（霧丘大学）" for line in zip(codes, titles, strict=True)
    )

    assert [talk.title for talk in read(f"<h1>第3回研究会</h1>{items}").talks] == titles


@pytest.mark.parametrize(
    "note", [" ※発表順を変更しました", "※オンラインで発表します。", "（時間が変わりました）"]
)
@pytest.mark.parametrize("talk", ["{title}{note}<br>{people}", "{title}<br>{people}{note}"])
def test_a_note_on_a_talks_line_is_no_part_of_it(talk, note):
    title = "樹木の年輪を音波で数える試み"
    written = talk.format(title=title, people="鷹村 奏一（霧丘大学）", note=note)

    [found] = read(f"<h1>第3回研究会</h1><p>10:00 {written}").talks

    assert (found.title, [(each.name, each.affiliation) for each in found.authors]) == (
        title,
        [("鷹村 奏一", "霧丘大学")],
    )
