"""Generated and mutated formats and pages. `python -m tests.wrapper.fuzzing COUNT [SEED]` runs many."""

import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from sigcrawl.errors import ConfigError, UnreadablePageError
from sigcrawl.extraction import read_with_format
from sigcrawl.page import Page
from sigcrawl.wrapper import apply_format, read_format
from sigcrawl.wrapper.misses import explain_application
from tests.wrapper.pages import listing, program

SEEDS = [
    (
        "kind = 'talks'\n[commondata.dates]\nhead = '<th>日時</th>'\nh_num = 1\ntail = '</td>'\n[records]\n"
        "r_head = '<h2>'\npatterns = ['<li><b>{title}</b><br>{authors}</li>', \"{title} / {authors}\\n\"]\n"
        "context = ['<h3>{date}</h3>']\nignore = ['<p>{_}</p>']\n",
        program("<h3>3月{n}日</h3><li><b>{title}</b><br>{authors}</li><pre>{title} / {authors}\n</pre>"),
    ),
    (
        "kind = 'offers'\nurls = ['https://shop.test/*']\n[records]\nr_tail = '</main>'\nrt_num = 1\n"
        "patterns = ['<a href=\"{url}\"{_}>{name}</a>{_}<i>{price}</i>', "
        "'<s>{list_price}</s>{name}:{price}<']\n",
        listing('<div><a href="/p?n={n}&amp;x">{name}</a><s>{was}円</s><i>{price}円</i></div>'),
    ),
]
PIECES = [
    *"< > </ <!-- --> <li> </li> <br> <pre> <table> <td> </div> <s> <script> <sup> <a".split(),
    *"& &#x110000; &#0; = / * [ ]".split(),
    *"{ } {_} {title} {name} {price} {date} SOF EOF 0 -1 1e9 ○ （ ） 円 ¥ 万 , . \\n \\ İ ß 𠮷".split(),
    *("\n", "\r", " ", "\t", "\0", "'", '"', "9" * 30),
]


def mutated(text, chance, most):
    for _ in range(chance.randint(0, most)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice((0, 0, 1, 3, 20))
        piece = chance.choice((chance.choice(PIECES), chance.choice(PIECES), "", text[start:end] * 3))
        text = text[:start] + piece + text[end:]
    return text


def generated(kind_line, chance):
    first, second = ("{title}", "{authors}") if "talks" in kind_line else ("{name}", "{price}")
    plain = [
        piece for piece in PIECES if piece.isprintable() and piece != "'" and piece[1:-1] not in "title name"
    ]
    before, between, after = (
        "".join(chance.choices(plain, k=chance.randint(least, 3))) for least in (0, 1, 1)
    )
    page = "".join(chance.choices([*PIECES, *[before, between, after] * 20, "題目の例", "森 健太"], k=150))
    return f"{kind_line}\n[records]\npatterns = ['{before}{first}{between}{second}{after}']", page


def try_one(seed, path):
    chance = random.Random(seed)
    text, html = chance.choice(SEEDS)
    if chance.random() < 0.3:
        text, html = generated(text.partition("\n")[0], chance)
    else:
        text, html = mutated(text, chance, 2), mutated(html, chance, 12)
    path.write_bytes(text.encode(chance.choice(("utf-8", "utf-8", "utf-16", "cp932")), "replace"))
    try:
        format_, page = read_format(path), Page(html.encode())
        explain_application(apply_format(format_, page))
        return "drift" if read_with_format(page, format_).drift else "read"
    except (ConfigError, UnreadablePageError):
        return "refused"


def main(count, first=0):
    outcomes, slowest = Counter(), 0.0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            start = time.process_time()
            try:
                outcomes[try_one(seed, Path(folder) / "fuzz.toml")] += 1
            except Exception as error:
                error.add_note(f"with seed {seed}")
                raise
            slowest = max(slowest, time.process_time() - start)
    return outcomes, slowest


if __name__ == "__main__":
    print("{}; slowest {:.2f} s".format(*main(*map(int, sys.argv[1:]))))
