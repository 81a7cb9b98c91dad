import pytest

from sigcrawl.talks.titles.cleaning import clean_title


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("(3) 13:00-13:25 ［招待講演］年輪の数え方", "年輪の数え方"),
        ("題\u3000目：「年輪の数え方（仮題）」", "年輪の数え方"),
        ("A-1 年輪の数え方 (short) [PDF]", "年輪の数え方"),
        ("年輪の数え方 AB2024-12", "年輪の数え方"),
        ("「年輪」と「気候」", "「年輪」と「気候」"),
        ("3次元ＧＰＵ描画 ①の場合", "3次元ＧＰＵ描画 ①の場合"),
        ("CO^{2}の測り方", "CO2の測り方"),
        ("年輪を音波で数\nえる試み", "年輪を音波で数える試み"),
        ("Reading water levels\nfrom photographs", "Reading water levels from photographs"),
        ("年輪の数え方\nHow to Read Water Levels", "年輪の数え方"),
        ("「年輪の数え方」 slides_3.pdf", "年輪の数え方"),
        ("タイトル未定", ""),
    ],
)
def test_a_title_keeps_only_what_the_author_wrote(written, title):
    assert clean_title(written) == title
