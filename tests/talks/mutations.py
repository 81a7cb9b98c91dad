"""Program pages, generated and then damaged at random. `python -m tests.talks.mutations 100000` runs many."""

import random
from datetime import date, time

from sigcrawl import talks
from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Page
from sigcrawl.records import Author, Fields
from tests.miner.damage import damaged, run_seeds
from tests.talks import programs

LAYOUTS = list((programs.TIMED | programs.UNTIMED).values())
STYLE = programs.Style("（）", "，", "○", "talk", "\n", "{}", "utf-8")
SPLINTERS = [
    *"( ) （ ） 「 」 [ ] 【 ^{ } ○ * † 1 ² ٣ ① , ・ / : - ～ and by 氏".split(),
    *"大学 (株) 題目： 座長： 概要： 会場： 日時：".split(),
    *"第 回 第〇回 25:99 9時 2月30日 0/0 12/31 令和0年".split(),
    *"9999年1月1日 1日目 初日 Monday May （取り下げ） ſep İ".split(),
    "<u>",
    "<s>",
    " \u3000 ",
    '<a href="#">PDF</a>',
    '<span class="badge">',
]


def mutated(seed):
    chance = random.Random(seed)
    names = (f"{chance.choice(programs.FAMILIES)} {chance.choice(programs.GIVEN)}", *programs.FOREIGN[:2])
    entries = [
        programs.Entry(
            title,
            tuple(
                Author(name, chance.choice(programs.PLACES), not n) for n, name in enumerate(names[: 1 + at])
            ),
            f"1{at}:00",
        )
        for at, title in enumerate(chance.sample(programs.TITLES, 3))
    ]
    return damaged(programs.page_of(chance.choice(LAYOUTS)(entries, STYLE), STYLE).source, chance, SPLINTERS)


def survive(seed):
    """Mines a damaged page, and normalises any text as a format might cut it. Gives the number of talks."""
    chance = random.Random(seed)
    page = Page(mutated(seed), charset="utf-8")
    noise = {
        key: "".join(chance.choices(SPLINTERS, k=3))
        for key in ("title", "authors", "affiliation", "date", "time")
    }
    common = dict(zip(("meeting", "dates", "venue", "sig", "number"), noise.values(), strict=True))
    try:
        mined = programs.read(page).talks
        cut = talks.normalise(Fields(common, [noise]), page).talks
        assert seed % 8 or talks.explain(page)
    except UnreadablePageError:
        return 0
    for talk in mined + cut:
        assert talk.title.strip()
        assert talk.authors
        assert all(author.name.strip() for author in talk.authors)
        assert talk.date is None or date.fromisoformat(talk.date)
        assert talk.start is None or time.fromisoformat(talk.start) is not None
    return len(mined)


if __name__ == "__main__":
    run_seeds(survive)
