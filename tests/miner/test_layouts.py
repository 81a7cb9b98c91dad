"""The four layouts, generated: whatever the grid's shape and filling, the same offers come out."""

from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.offers import shops

ORDERS = [
    ("picture", "name", "price"),
    ("name", "picture", "price"),
    ("name", "price"),
    ("picture", "name", "note", "price"),
    ("name", "price", "note"),
    ("picture", "name", "price", "button"),
    ("picture", "price", "name"),
]
BETWEEN = [
    "",
    "<hr>",
    '<img src="/spacer.gif" height="8">',
    '<a href="/fair"><img src="/fair.jpg"></a>',
    "&nbsp;",
]


@dataclass
class Shop:
    goods: list
    unpriced: set
    order: tuple
    across: int
    linked: bool
    spacers: bool
    padded: bool
    between: str
    tables: bool
    titled: bool

    def part(self, good, name):
        price = "完売しました" if good.number in self.unpriced else f"{good.price:,.0f}円"
        return {
            "picture": f'<a href="{good.url}"><img src="/photo/{good.number}.jpg"></a>',
            "name": f'<a href="{good.url}">{good.name}</a>' if self.linked else f"<b>{good.name}</b>",
            "note": f"{good.brand}が作りました。",
            "price": price,
            "button": f'<a href="/cart?add={good.number}">カートに入れる</a>',
        }[name]

    def row(self, cells, width):
        cell, row = ("td", "tr") if self.tables else ("div", "div")
        cells = cells + ["&nbsp;"] * (width - len(cells)) * self.padded
        spacer = f'<{cell}><img src="/spacer.gif" width="8"></{cell}>' * self.spacers
        return f"<{row}>" + spacer.join(f"<{cell}>{text}</{cell}>" for text in cells) + f"</{row}>"

    def across_all(self, text):
        return f'<tr><td colspan="9">{text}</td></tr>' if self.tables else f"<div>{text}</div>"

    def page(self, bands):
        rule = self.across_all(self.between) if self.between else ""
        body = self.across_all("今月の品ぞろえ") * self.titled + rule.join(bands)
        return f"<h1>道具</h1><table>{body}</table>" if self.tables else f"<h1>道具</h1><div>{body}</div>"

    def bands(self):
        return [self.goods[at : at + self.across] for at in range(0, len(self.goods), self.across)]

    def in_layout(self, layout):
        parts = [[[self.part(good, part) for part in self.order] for good in band] for band in self.bands()]
        records = [record for band in parts for record in band]
        bands = {
            "a": [self.row(record, 0) for record in records],
            "b": [self.row(["<br>".join(record) for record in band], self.across) for band in parts],
            "c": ["".join(self.row([part], 0) for part in record) for record in records],
            "d": [
                "".join(self.row(list(row), self.across) for row in zip(*band, strict=True)) for band in parts
            ],
        }
        return self.page(bands[layout])

    def check(self, layout):
        found = shops.read(self.in_layout(layout)).offers
        wanted = [good for good in self.goods if good.number not in self.unpriced]
        assert [(offer.name, offer.price) for offer in found] == [(good.name, good.price) for good in wanted]
        if self.linked or "picture" in self.order:
            assert [offer.url for offer in found] == [good.url for good in wanted]


@st.composite
def any_shop(draw):
    goods = shops.products(draw(st.integers(2, 22)), seed=draw(st.integers(0, 99)))
    unpriced = draw(st.sets(st.integers(1, len(goods)), max_size=len(goods) // 4))
    return Shop(
        goods,
        unpriced,
        draw(st.sampled_from(ORDERS)),
        draw(st.integers(2, 4)),
        *(draw(st.booleans()) for _ in range(3)),
        draw(st.sampled_from(BETWEEN)),
        *(draw(st.booleans()) for _ in range(2)),
    )


@pytest.mark.parametrize("layout", "abcd")
@settings(max_examples=150)
@given(any_shop())
def test_each_layout_is_read(layout, shop):
    shop.check(layout)
