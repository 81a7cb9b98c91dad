"""Reading with a format, drift check included, beside the miner's full search: bytes to records."""

import gc
from functools import partial

from benchmarks.harness import can_run, cpu_seconds, figure, ratio
from benchmarks.learning import FOLDERS, samples
from sigcrawl.domains import domain
from sigcrawl.extraction import read_with_format
from sigcrawl.page import Page
from sigcrawl.wrapper import Format
from sigcrawl.wrapper.notation import Pattern

TARGET = 3
ROUNDS = 3


def mined(page, kind):
    return domain(kind).normalise(domain(kind).mine(page), page)


def wrapped(page, format_):
    """As in a crawl, the miner reads a page that the format does not fit."""
    reading = read_with_format(page, format_)
    return mined(page, format_.kind) if reading.drift else reading.content


def forget_texts():
    """Empty the caches of what was read. What is built once from a format or a word list stays."""
    for cached in gc.get_objects():
        if type(cached).__name__ == "_lru_cache_wrapper" and cached.cache_info().maxsize:
            module = cached.__module__ or ""
            if module.startswith("sigcrawl.") and module != "sigcrawl.wrapper.delimiters":
                cached.cache_clear()


def beside_the_miner(kind):
    """Each page with the format learned from it. A side's time is the least of some rounds, taken in turn."""
    learned = [(sample, format_) for sample in samples(kind) if (format_ := sample.learn())]
    sides = (wrapped, lambda page, format_: mined(page, kind))
    rounds = [], []
    for _ in range(1 + ROUNDS):  # the first imports modules and compiles formats
        for read, times in zip(sides, rounds, strict=True):
            forget_texts()
            times.append([cpu_seconds(partial(read, sample.page(), format_)) for sample, format_ in learned])
    fitting = [at for at, (sample, format_) in enumerate(learned) if not sample.read(format_)[1]]
    for pages, which in ((fitting, "that it fits"), (range(len(learned)), "with those that drift")):
        ours, theirs = (min(sum(times[at] for at in pages) for times in side[1:]) for side in rounds)
        target = TARGET if pages is fitting else None
        ratio(f"a format beside the miner, {len(pages)} pages of {kind} {which}", ours, theirs, target)


def growth():
    format_ = Format("offers", (Pattern("<li><b>{name}</b>{_}<i>{price}</i></li>"),))

    def seconds(count):
        rows = "".join(f"<li><b>湯のみ {n}</b> 手びねり <i>{n + 100}円</i></li>\n" for n in range(count))
        forget_texts()
        return cpu_seconds(lambda: read_with_format(Page(f"<h1>器</h1><ul>{rows}</ul>".encode()), format_))

    seconds(10)
    small, large = (min(seconds(count) for _ in range(ROUNDS)) for count in (5_000, 50_000))
    figure("time for 50,000 records over that for 5,000", large / small, "times", at_most=12)


def main():
    growth()  # first, or the collector would also walk what the other comparisons leave behind
    if can_run("a format beside the miner", corpus=True):
        for kind in FOLDERS:
            beside_the_miner(kind)


if __name__ == "__main__":
    main()
