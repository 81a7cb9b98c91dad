"""An invented pottery. Its products are known by their numbers."""

from tests.crawl.pages import links, page

_GLAZES = "Amber Celadon Ash Cobalt Iron Ivory Plum".split()
_WARES = "Bowl Jug Vase Platter Beaker".split()


def name(number):
    return f"{_GLAZES[number % 7]} {_WARES[number % 5]} {number}"


def card(number, price=None):
    return (
        f'<li class="ware"><a href="/ware/{number}"><img src="/{number}.jpg"><h3>{name(number)}</h3></a>'
        f'<p class="price">{price or f"{20 + number},00 €"}</p></li>'
    )


def shelf(wares, following=None, top="<h1>Keramik</h1>", bottom=""):
    cards = "".join(card(each) if isinstance(each, int) else each for each in wares)
    pager = f'<p class="pager"><a href="{following}">Weiter</a></p>' if following else ""
    return page(f"{top}<ul>{cards}</ul>{pager}{bottom}", "Töpferei")


def shelves(path, wares, size=6, top="<h1>Keramik</h1>"):
    """A whole listing, by address."""
    wares, joint = list(wares), "&" if "?" in path else "?"
    parts = [wares[start : start + size] for start in range(0, len(wares), size)]
    paths = [path, *(f"{path}{joint}seite={n + 1}" for n in range(1, len(parts)))]
    return {
        here: shelf(part, following, top)
        for here, following, part in zip(paths, [*paths[1:], None], parts, strict=False)
    }


def front(*paths):
    return page(f"<nav>{links(*paths)}</nav>", "Töpferei")


def product_page(number, bottom=""):
    return page(
        f'<main itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">{name(number)}</h1>'
        f'<p class="price" itemprop="price">{20 + number},00 €</p><button>In den Warenkorb</button>'
        f"<p>Von Hand gedreht und zweimal gebrannt.</p></main>{bottom}",
        name(number),
    )


def stored(project, status="listed"):
    found = project.column(f"SELECT name FROM offers WHERE status = '{status}'")
    return sorted(int(each.rpartition(" ")[2]) for each in found)


def causes(outcome):
    return [problem.cause for problem in outcome.sites[0].problems]
