"""Shops built at random: a sound one is read whole and is ok, and any other that is ok was read whole."""

import os
import random
from urllib.parse import parse_qsl, urlencode

import pytest

from tests.crawl.pages import links, page
from tests.frontier.shop import card, causes, shelf, stored
from tests.frontier.test_shop_reports import IMPOSTORS
from tests.server import Reply

SEEDS = range(int(os.environ.get("SHOP_SEEDS", "5")))
WORDS = "vasen basket bag law teller guide krug feed".split()


class RandomShop:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        folder = chance.choice(["/", "/category/", "/rayon/"])
        self.size, self.pager = chance.randint(4, 9), chance.choice(["page", "seite", "p"])
        self.tags = [f"t{n}" for n in range(chance.choice([0, 3, 8]))]
        self.has_total, self.has_numbers, self.is_endless, self.has_session = (
            chance.random() < 0.4 for _ in range(4)
        )
        self.listings, self.count, self.menu = {}, 0, []
        for word in chance.sample(WORDS, chance.randint(2, 4)):
            self.menu.append(path := folder + word)
            parts = {f"{path}/{part}": self._new_wares() for part in ("eins", "zwei")[: chance.randint(0, 2)]}
            shown = chance.choice([3, None])
            self.listings |= parts
            self.listings[path] = [n for part in parts.values() for n in part[:shown]] + self._new_wares()
        if chance.random() < 0.3:
            self.menu.insert(0, "/alles")
            self.listings["/alles"] = list(range(self.count))
        self.broken = None

    def _new_wares(self):
        first, self.count = self.count, self.count + self.chance.randint(4, 25)
        return list(range(first, self.count))

    def answer(self, hit):
        path, _, query = hit.path.partition("?")
        tags = [value for name, value in parse_qsl(query) if name == "tag"]
        number = int(dict(parse_qsl(query)).get(self.pager, 1))
        session = [("sessid", f"1a2b{random.getrandbits(64):x}")] if self.has_session else []

        def address(path, tags=(), number=1):
            pairs = [*(("tag", tag) for tag in sorted(tags)), *[(self.pager, number)][: number - 1], *session]
            return f"{path}?{urlencode(pairs)}".rstrip("?")

        menu = f"<nav>{links(*map(address, [*self.menu, '/cart', '/about']))}</nav>"
        if path not in self.listings:
            return page(menu) if path in ("/", "/about") else None
        if self.broken and self.broken[:2] == (path, number):
            return self.broken[2]
        wares = [n for n in self.listings[path] if all(random.Random(f"{t}{n}").random() < 0.7 for t in tags)]
        pages = -(-len(wares) // self.size)
        first = (min(number, pages) - 1) * self.size
        top = f"{menu}<h1>Keramik</h1>" + f"<p>{len(wares)} Artikel gefunden</p>" * self.has_total
        side = [address(each) for each in self.listings if each.startswith(f"{path}/")]
        side += [address(path, [*tags, tag]) for tag in self.tags if tag not in tags]
        numbers = (
            f'<a href="{address(path, tags, n)}">{n}</a>' if n != number else f"<b>{n}</b>"
            for n in range(1, pages + 1)
        )
        bottom = f"<p>{' '.join(numbers)}</p>" * self.has_numbers + f"<aside>{links(*side)}</aside>"
        following = address(path, tags, number + 1) if number < pages or self.is_endless else None
        return shelf(map(card, wares[first : first + self.size]), following, top, bottom)


@pytest.mark.parametrize("seed", SEEDS)
def test_ok_means_that_every_product_is_stored(project, serve, site, seed):
    shop = RandomShop(seed)
    server = serve({"*": shop.answer})
    assert causes(project.crawl(site(server, "offers"))) == []
    assert stored(project) == list(range(shop.count))
    pages = sum(len(wares) // shop.size + 1 + 2 * shop.is_endless for wares in shop.listings.values())
    assert len(server.paths) <= 3 * pages + 15

    path = shop.chance.choice(list(shop.listings))
    number = shop.chance.randint(1, -(-len(shop.listings[path]) // shop.size))
    shop.broken = path, number, shop.chance.choice([*IMPOSTORS.values(), Reply(status=403)])
    for _ in range(2):
        project.crawl(site(server, "offers"))
    assert stored(project, "gone") == []
