import unicodedata
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.errors import FilterError
from sigcrawl.store.search.filters import OfferFilter, TalkFilter
from sigcrawl.store.search.folding import fold_letters
from sigcrawl.store.search.marks import marked_spans
from sigcrawl.store.search.terms import AFFILIATION, NAME, TITLE


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2024", date(2024, 1, 1), date(2024, 12, 31)),
        ("２０２４年２月", date(2024, 2, 1), date(2024, 2, 29)),
        (" 2024/3/5 ", date(2024, 3, 5), date(2024, 3, 5)),
        ("20240305", date(2024, 3, 5), date(2024, 3, 5)),
    ],
)
def test_a_year_or_a_month_stands_for_all_its_days(text, first, last):
    assert TalkFilter.parse({"since": text, "until": text}) == TalkFilter(since=first, until=last)


@pytest.mark.parametrize(
    ("text", "price"), [("1,980円", 1980), ("￥１９８０", 1980), ("$19.99", "19.99"), ("1.5万", 15000)]
)
def test_prices_as_people_type_them(text, price):
    assert OfferFilter.parse({"max_price": text}).max_price == Decimal(price)


@pytest.mark.parametrize(
    ("text", "named", "currency"),
    [("1,000円", "", "JPY"), ("＄20", "", "USD"), ("$20", "cad", "CAD"), ("20 €", "", "EUR"), ("20", "", "")],
)
def test_a_sign_sets_the_currency(text, named, currency):
    assert OfferFilter.parse({"max_price": text, "currency": named}).currency == currency


def test_signs_of_two_currencies_are_refused():
    with pytest.raises(FilterError, match="max_price: “500円” is not in USD"):
        OfferFilter.parse({"min_price": "$5", "max_price": "500円"})


@pytest.mark.parametrize(
    ("kind", "field", "text"),
    [
        (TalkFilter, "since", "2023-02-29"),
        (TalkFilter, "since", "03/04/2024"),
        (TalkFilter, "number", "9" * 30),
        (TalkFilter, "status", "gone"),
        (TalkFilter, "words", "あ" * 301),
        (TalkFilter, "title", "\udc95\udcc0"),
        (OfferFilter, "min_price", "19,99"),
        (OfferFilter, "min_price", "NaN"),
        (OfferFilter, "currency", "$"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(kind, field, text):
    with pytest.raises(FilterError, match=f"^{field}: "):
        kind.parse({field: text})


def test_a_filter_survives_being_written_down():
    talks = TalkFilter.parse({"words": "並列", "number": "0", "until": "2024", "page": "2"})
    offers = OfferFilter.parse({"min_price": "0", "max_price": "2万"})
    assert TalkFilter.parse(talks.as_texts()) == talks
    assert OfferFilter.parse(offers.as_texts()) == offers
    assert talks.describe() == "並列, number: 0, until: 2024-12-31"


@pytest.mark.parametrize(
    ("field", "text", "typed", "marks"),
    [
        (TITLE, "分散ｶﾞｲﾄﾞの設計", "ガイド 設", ["ｶﾞｲﾄﾞ", "設"]),
        (TITLE, "㈱ＧＰＵ and gpus", "GPU", ["ＧＰＵ", "gpu"]),
        (TITLE, "Japan data and", "and", ["and"]),
        (TITLE, "並列処理", "並列 列処", ["並列処"]),
        (NAME, "髙橋　一郎", "高橋一", ["髙橋　一"]),
        (AFFILIATION, "東大 / 理研", "東京大学", ["東大"]),
        (AFFILIATION, "東京大学", "東大", ["東京大学"]),
        (AFFILIATION, "東京大学", "京大", []),
        (AFFILIATION, "帝京大・国立大学法人京大学術情報センター", "京大", ["京大"]),
        (AFFILIATION, "Kyoto University of Education", "京大", []),
        (AFFILIATION, "NAIST/AIST", "産総研", ["AIST"]),
        (TITLE, "東京大会の記録", "東京大", ["東京大"]),
    ],
)
def test_marks_lie_on_the_text_as_written(field, text, typed, marks):
    assert [text[start:end] for start, end in marked_spans(text, field, field.needles(typed))] == marks


@given(st.text(min_size=1), st.data())
def test_marks_are_in_order_and_within_the_text(text, data):
    typed = text[data.draw(st.integers(0, len(text) - 1)) :][:3]
    edges = [edge for span in marked_spans(text, TITLE, TITLE.needles(typed)) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)


@given(st.text("aeＡ１ｶﾞカかハ並髙㈱ ，é\u0301\u3099\u309a\uf9dc\u1100\u1161", max_size=8))
def test_a_text_folds_as_its_normal_form_does(text):
    assert fold_letters(text) == fold_letters(unicodedata.normalize("NFKC", text))
