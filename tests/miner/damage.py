"""Damaging markup at random, to show that no page crashes or hangs a miner."""

import re
import sys
import time

TAGS = [
    *"<table> </table> <tr> <td> </td> <thead> <caption> <br> <pre> <div> </div> <font> <b>".split(),
    *"<a> <h1> <h2> <noscript> <rt>".split(),
    *"<template> <svg> <select> <main> <nav> <frameset> <x:y> <del> <sup> <img> </html>".split(),
    *"\0\n\t",
    '<td rowspan="0" colspan="999">',
    '<td rowspan="3">',
    '<base href="http://[">',
]


def damaged(markup, chance, splinters):
    """Pieces are dropped, copied from elsewhere, or replaced by stray tags and the domain's `splinters`."""
    pieces = re.findall(r"<[^>]*>|[^<]{1,4}", markup)
    for _ in range(chance.choice((1, 3, 10, 40))):
        at, length = chance.randrange(len(pieces) + 1), chance.choice((0, 0, 1, 1, 2, 20))
        source = chance.randrange(len(pieces) + 1)
        stray = chance.choice(chance.choice((TAGS, splinters)))
        pieces[at : at + length] = chance.choice(([], [stray], pieces[source : source + 9]))
    return "".join(pieces).encode()


def run_seeds(survive):
    """Call `survive` with each seed in the range that the command line gives."""
    slowest = 0
    for seed in range(*map(int, sys.argv[1:])):
        start = time.process_time()
        try:
            survive(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        slowest = max(slowest, time.process_time() - start)
    print(f"no crash; the slowest page took {slowest:.3f} s")
