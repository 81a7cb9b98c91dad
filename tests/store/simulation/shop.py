"""An invented shop whose true catalogue is known, and which changes at random from night to night."""

from dataclasses import dataclass, replace
from itertools import count, product

ORIGIN = "https://shop.example"
CATEGORIES = ("kitchen", "garden", "study")
PAGE_SIZE = 8
NAMES = [
    " ".join(words)
    for words in product(
        ("Oak", "Brass", "Linen", "Copper", "Slate", "Cedar", "Enamel", "Wicker", "Pewter", "Canvas"),
        ("Folding", "Hanging", "Stacking", "Travel", "Corner"),
        ("Tray", "Lantern", "Basket", "Stool", "Planter", "Bookend", "Caddy", "Trivet"),
    )
]
SIZES = ("15cm", "20cm", "30cm", "45cm")
LABELS = ("【店長のおすすめ】", "[Staff pick] ", "SALE ")
LINKS = (
    "/item/{id}",
    "/collections/{listing}/products/ware-{id}",
    "/{listing}/ware-{id}.html",
    "/s/{session}/item/{id}",
    "/detail.php?pid={id}&utm_source={listing}&zz={session}",
)
CHALLENGE = "<html><title>One moment</title><body><p>Press and hold the button.</p></body></html>"


@dataclass(frozen=True)
class Ware:
    name: str
    size: str
    link_id: int
    price: int  # without tax
    category: str
    label: str = ""
    is_listed: bool = True
    is_featured: bool = False  # in the `featured` listing too
    is_sold_out: bool = False


class Shop:
    """`wares` is the truth. A listing may show yesterday's, or fail."""

    def __init__(self, chance):
        self._chance = chance
        self._names = iter(chance.sample(NAMES, len(NAMES)))
        self._link_ids = count(100)
        self._link = chance.choice(LINKS)
        self._is_table = chance.random() < 0.4
        self._has_sponsors = not self._is_table and chance.random() < 0.5
        self._sold_out = chance.choice(["SOLD OUT", "売り切れ", "￥0 売り切れ"])
        self.shows_tax = True
        self.wares = {}  # by name and size, in the order of the listings
        self.failing = {}  # listing: (its page that fails, whether with a 404, nights left)
        self.late = None  # the listing that shows yesterday's wares
        for number in range(45):
            self._add(category=CATEGORIES[number % 3], is_featured=number % 7 == 0)

    def _add(self, **details):
        chance = self._chance
        size = chance.choice(SIZES) if self._is_table else ""
        usual = Ware(next(self._names), size, next(self._link_ids), 0, chance.choice(CATEGORIES))
        ware = replace(usual, price=chance.randrange(300, 9000, 10), **details)
        items = list(self.wares.items())
        items.insert(chance.randrange(len(items) + 1), ((ware.name, ware.size), ware))
        self.wares = dict(items)

    def _change(self, ware, **details):
        self.wares[ware.name, ware.size] = replace(ware, **details)

    def _some(self, share):
        return [ware for ware in self.wares.values() if ware.is_listed and self._chance.random() < share]

    def next_night(self):
        chance = self._chance
        self._yesterday = dict(self.wares), self.shows_tax
        self._session = f"{chance.getrandbits(64):015x}7"
        self._change_listings()
        for ware in self._some(0.05):
            self._change(ware, price=max(100, int(ware.price * chance.uniform(0.6, 1.5)) // 10 * 10))
        for ware in self._some(0.02):
            self._change(ware, is_sold_out=not ware.is_sold_out)
        for ware in self._some(0.01):
            self._change(ware, label="" if ware.label else chance.choice(LABELS))
        for ware in self._some(0.02):
            self._change(ware, is_featured=not ware.is_featured)
        # A ware that moved into a listing that cannot be read would look gone to anyone.
        readable = [each for each in CATEGORIES if each not in (*self.failing, self.late)]
        for ware in self._some(0.005 if readable else 0):
            self._change(ware, category=chance.choice(readable))
        self._change_range()
        self.shows_tax ^= chance.random() < 0.02

    def _change_listings(self):
        chance, listings = self._chance, (*CATEGORIES, "featured")
        self.failing = {key: (*how, left - 1) for key, (*how, left) in self.failing.items() if left > 1}
        if chance.random() < 0.08:
            is_404 = chance.random() < 0.4
            nights = chance.randint(1, 4 if is_404 else 12)
            self.failing.setdefault(chance.choice(listings), (chance.choice([1, 2]), is_404, nights))
        self.late = chance.choice(listings) if not self.late and chance.random() < 0.3 else None

    def _change_range(self):
        chance = self._chance
        taken = {ware.link_id for ware in self.wares.values() if ware.is_listed}
        for ware in self.wares.values():
            if not ware.is_listed and ware.link_id not in taken and chance.random() < 0.02:
                self._change(ware, is_listed=True)
                taken.add(ware.link_id)
        for ware in self._some(0.01):
            self._change(ware, is_listed=False)
            if chance.random() < 0.4 and not self._is_table:
                self._add(link_id=ware.link_id, category=ware.category)
        for ware in self._some(0.01 if self._is_table else 0):
            if (ware.name, size := chance.choice(SIZES)) not in self.wares:
                self._add(name=ware.name, size=size, link_id=ware.link_id, category=ware.category)
        if chance.random() < 0.5:
            self._add()

    def sell(self, ware):
        """The last one sells, perhaps while a crawl is reading its listing."""
        self._change(self.wares[ware.name, ware.size], is_listed=False)

    def page(self, listing, number):
        """Its HTML, or None for a 404, and the wares that it shows."""
        fails_at, is_404, _ = self.failing.get(listing, (0, False, 0))
        if fails_at == number:
            return None if is_404 else CHALLENGE, []
        wares, shows_tax = self._yesterday if listing == self.late else (self.wares, self.shows_tax)
        listed = [ware for ware in wares.values() if ware.is_listed]
        own = [w for w in listed if (w.is_featured if listing == "featured" else w.category == listing)]
        shown = own[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
        links = [self._link.format(id=w.link_id, listing=listing, session=self._session) for w in shown]
        rows = [self._row(ware, link, shows_tax) for ware, link in zip(shown, links, strict=True)]
        if self._has_sponsors and number == 1 and len(shown) > 3:
            click = f"/promo/{self._chance.getrandbits(60):015x}1"
            rows.insert(0, self._row(self._chance.choice(own), click, shows_tax))
        head = "<tr><th>Item</th><th>Size</th><th>Price</th></tr>"
        body = f"<table>{head}{''.join(rows)}</table>" if self._is_table else f"<ul>{''.join(rows)}</ul>"
        if len(own) > number * PAGE_SIZE:
            body += f'<a rel="next" href="/{listing}?page={number + 1}">Next</a>'
        return f"<html><title>Hearth Goods</title><body><h1>{listing}</h1>{body}</body></html>", shown

    def _row(self, ware, link, shows_tax):
        price = f"{ware.price * 11 // 10:,}円（税込）" if shows_tax else f"{ware.price:,}円（税抜）"
        name, cost = (
            f'<a href="{link}">{ware.label}{ware.name}</a>',
            self._sold_out if ware.is_sold_out else price,
        )
        if self._is_table:
            return f"<tr><td>{name}</td><td>{ware.size}</td><td>{cost}</td></tr>"
        return f'<li class="ware"><h3>{name}</h3><p class="cost">{cost}</p></li>'
