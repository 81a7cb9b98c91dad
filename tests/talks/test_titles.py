import pytest

from sigcrawl.talks.titles import clean_title


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("(3) 13:00-13:25 ［招待講演］水位の読み方", "水位の読み方"),
        ("題\u3000目：「水位の読み方（仮題）」", "水位の読み方"),
        ("A-1 水位の読み方 (short) [PDF]", "水位の読み方"),
        ("水位の読み方 AB2024-12", "水位の読み方"),
        ("「水位」と「雨量」", "「水位」と「雨量」"),
        ("3次元ＧＰＵ描画 ①の場合", "3次元ＧＰＵ描画 ①の場合"),
        ("CO^{2}の測り方", "CO2の測り方"),
        ("水位を写真から読\nむ試み", "水位を写真から読む試み"),
        ("Reading water levels\nfrom photographs", "Reading water levels from photographs"),
        ("水位の読み方\nHow to Read Water Levels", "水位の読み方"),
        ("タイトル未定", ""),
    ],
)
def test_a_title_keeps_only_what_the_author_wrote(written, title):
    assert clean_title(written) == title
