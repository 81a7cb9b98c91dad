"""The miner, bytes to talks with people split, beside autoscraper; and its growth with a page's size."""

import warnings
from functools import partial
from itertools import count, cycle

from benchmarks.corpus_peers import beside_peer
from benchmarks.harness import can_run, cpu_seconds, figure
from sigcrawl.page import Page
from sigcrawl.records import Author
from tests.talks import programs

STYLE = programs.Style("（）", "，", "○", "talk", "\n", "{}", "utf-8")
GROWTH_LAYOUTS = ("table", "cards", "line breaks", "one line")
SERIALS = count()


def read(body, url=None):
    return programs.read(Page(body, url))


def invented(layout, size):
    families, given, titles = cycle(programs.FAMILIES), cycle(programs.GIVEN[1:]), cycle(programs.TITLES)
    entries = [
        programs.Entry(
            f"第{serial}{next(titles)}",
            tuple(Author(f"{next(families)} {next(given)}", f"第{serial}大学", not n) for n in range(3)),
            "10:00",
        )
        for _, serial in zip(range(size), SERIALS, strict=False)
    ]
    return programs.page_of(programs.TIMED[layout](entries, STYLE), STYLE).body


def main():
    warnings.simplefilter("ignore")
    read(invented("table", 3) + b"<p>Mara Okonkwo")  # so that the lexicon is loaded, with its Latin readings
    if can_run("miner beside autoscraper", corpus=True, modules=["scrapling", "autoscraper", "extruct"]):
        beside_peer("autoscraper", "programs", read, at_least=1)
    for layout in GROWTH_LAYOUTS:
        small = sum(cpu_seconds(partial(read, invented(layout, 300))) for _ in range(10)) / 10
        large = sum(cpu_seconds(partial(read, invented(layout, 3_000))) for _ in range(3)) / 3
        figure(f"time for 3,000 talks over that for 300, as {layout}", large / small, "times", at_most=12)


if __name__ == "__main__":
    main()
