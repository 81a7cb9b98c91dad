"""Reading and storing a simulated shop for many nights, and comparing the database with the truth.

python -m tests.store.simulation.nights FIRST_SEED LAST_SEED
"""

import sys
from collections import Counter, defaultdict
from itertools import groupby, pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sigcrawl.extraction import read_page
from sigcrawl.page import Page
from sigcrawl.store.reports import Ending, Fetched, ListingRead
from sigcrawl.wrapper import Formats
from tests.store.building import SHOP, Archive
from tests.store.simulation.shop import CATEGORIES, ORIGIN, Shop

NIGHTS = 60
LONG_ABSENCE = 4  # nights on which its listings could be read; a shorter one need not be noticed


class Simulation:
    def __init__(self, archive, seed):
        self._archive = archive
        self._chance = Random(seed)
        self._shop = Shop(self._chance)
        # ware: its state each night
        self._truth = defaultdict(list, {key: [ware] for key, ware in self._shop.wares.items()})
        self._shown = defaultdict(list)  # ware: its states, as pages that were up to date showed them
        self._last_shown = {}  # ware: night
        self._absent = Counter()  # ware: readable nights since it was last shown
        self._recorded = defaultdict(list)  # ware: its rows of `changes`
        self._absences = Counter()
        self.counts = Counter()
        self.faults = []

    def run(self):
        for night in range(NIGHTS):
            self._shop.next_night()
            self._crawl(night)
            self._check(night)
        self._count_noticed()
        return self

    def _crawl(self, night):
        visit = self._archive.open_site(SHOP)
        order = self._chance.sample([*CATEGORIES, "featured"], 4)
        listings = [self._read(visit, listing, night) for listing in order]
        visit.close(Ending(all(each.end != "cut" for each in listings), listings=listings))
        for key, ware in self._shop.wares.items():
            self._truth[key].append(ware)
            if not self._shop.failing and self._last_shown.get(key, night) < night and self._shown[key]:
                self._absent[key] += 1
                self._absences[key] += self._absent[key] == LONG_ABSENCE

    def _read(self, visit, listing, night):
        """A page that the store knows is left to the store, however it looks."""
        start = url = f"{ORIGIN}/{listing}"
        read = []
        while url:
            html, wares = self._shop.page(listing, len(read) + 1)
            if html is None:
                return ListingRead(start, read, "not_found")
            page, known = Page(html.encode(), url, "utf-8"), visit.known(url)
            reading = read_page(page, "offers", Formats())
            if not (wares or (known and known.records)):
                return ListingRead(start, read, "cut")
            if known and known.has_body(page.body):
                visit.keep(known)
            else:
                visit.save(Fetched(page, reading))
            read.append(url)
            for ware in wares:
                key = ware.name, ware.size
                self._last_shown[key], self._absent[key] = night, 0
                if listing != self._shop.late and (self._shown[key] or not ware.is_sold_out):
                    self._shown[key].append(ware)
            if (url := reading.content.next) and self._chance.random() < 0.1:
                self._shop.sell(self._chance.choice(wares))
        return ListingRead(start, read, "whole")

    def _check(self, night):
        """Tonight's changes must all have happened."""
        taxed = dict(self._archive.rows("SELECT offer_id, tax_included FROM offers"))
        for offer_id, event, name, field, old, new in self._archive.rows(
            "SELECT record_id, event, name, field, old, new FROM changes"
            " WHERE run_id = (SELECT max(run_id) FROM run) ORDER BY change_id"
        ):
            key = next((key for key in self._truth if key[0] in name and key[1] in name), None)
            if field == "price":
                old, new = (round(int(price) / (1.1 if taxed[offer_id] else 1)) for price in (old, new))
            if not key:
                self._fault("misread", night, name)
            elif event == "added" and self._recorded[key]:
                self._fault("second offer", night, name)
            elif event == "gone" and self._was_always_listed(key, night):
                self._fault("false gone", night, name)
            elif field == "price" and not self._went(key, old, new):
                self._fault("false drop" if new < old else "false rise", night, f"{name}: {old} to {new}")
            self._recorded[key].append((field or event, old, new))

    def _was_always_listed(self, key, night):
        return all(ware.is_listed for ware in self._truth[key][self._last_shown[key] - night - 2 :])

    def _went(self, key, old, new):
        """Whether the true prices have, in order, all those recorded and then these."""
        changes = [*((was, now) for field, was, now in self._recorded[key] if field == "price"), (old, new)]
        true = iter(ware.price for ware in self._truth[key])
        return all(price in true for price, _ in groupby(price for change in changes for price in change))

    def _fault(self, kind, night, what):
        self.counts[kind] += 1
        self.faults.append(f"{kind} on night {night}: {what}")

    def _count_noticed(self):
        for key, states in self._shown.items():
            priced = [ware.price for ware in states if not ware.is_sold_out]
            real = Counter(("price", old, new) for old, new in pairwise(priced) if old != new)
            stock = ["out_of_stock" if ware.is_sold_out else None for ware in states]
            real.update(("availability", old, new) for old, new in pairwise(stock) if old != new)
            real["gone", None, None] = self._absences[key]
            self.counts["real changes"] += real.total()
            for change in (real - Counter(self._recorded[key])).elements():
                self.counts[f"missed {change[0]}"] += 1
                self.counts["missed"] += 1


def simulate(seed, location):
    archive = Archive(location)
    with archive.store:
        return Simulation(archive, seed).run()


if __name__ == "__main__":
    total = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with TemporaryDirectory() as folder:
            simulation = simulate(seed, Path(folder) / "shop.sqlite")
        total += simulation.counts
        for fault in simulation.faults:
            print(f"seed {seed}: {fault}")
    print(dict(total), f"recorded: {1 - total['missed'] / total['real changes']:.2%}")
