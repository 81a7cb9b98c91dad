"""Floors under the figures for the corpus's real shops, and the shared cases, each of which must be perfect."""

import json
import subprocess
import sys

from sigcrawl import offers
from sigcrawl.page import Page

FLOORS = "f1=0.99 region=1 perfect=0.95 precision=0.99 price=0.99 currency=0.99 url=0.99 next=0.99"


def scored(shared, folder, floors):
    lines = []
    for path in sorted((shared / folder).glob("*/*.html")):
        page = Page(path.read_bytes())
        listing = offers.normalise(offers.mine(page), page)
        found = [
            {"name": offer.name, "price": str(offer.price), "currency": offer.currency, "url": offer.url}
            for offer in listing.offers
        ]
        lines.append(json.dumps({"file": str(path), "offers": found, "next": listing.next}))
    command = [sys.executable, shared / "score.py", shared / folder, "-v", "--min", *floors.split()]
    result = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()


def test_the_real_shops(shared):
    layouts = [
        line.split(")")[1].split()
        for line in scored(shared, "corpus/tune/shops", FLOORS)
        if line.startswith("layout")
    ]
    assert len(layouts) == 4
    assert min(float(figures[0]) for figures in layouts) >= 0.95


def test_the_cases(shared):
    assert scored(shared, "cases/shops", "perfect=1 currency=1 url=1 next=1")
