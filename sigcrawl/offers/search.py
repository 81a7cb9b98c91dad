"""One search for the best reading of a page: which region is the listing, and in which layout."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

from sigcrawl.miner.phrases import HEADINGS
from sigcrawl.miner.records import Layout, Recogniser, children
from sigcrawl.miner.regions import Region, are_alike, find_regions, shape_of
from sigcrawl.offers.anchors import find_prices
from sigcrawl.offers.roles import RoleReader, Roles
from sigcrawl.offers.standing import Standing, Standings
from sigcrawl.offers.structured import marked_up_names
from sigcrawl.page import Element, Page

_NOT_WORDS = re.compile(r"[^\w]+|\d[\d,.]*(?=\s*(?:[円%％€]|pt|ポイント))|(?<=[$¥￥£€₹\\])\s*[\d,.]+")
_SAMPLE = 8
_LONGEST_LONE_RECORD = 1_500
_GOOD = 0.75
_LEAST_QUALITY = {1: 0.5, 2: 0.3}
_LEAST_QUALITY_OF_MANY = 0.2


@dataclass(frozen=True, slots=True)
class Candidate:
    region: Region
    layout: Layout
    hope: float  # how many records it may hold


@dataclass(slots=True)
class Finding:
    region: Region  # as found; `rows` are those of one standing
    rows: list[Element]
    layout: Layout
    standing: Standing
    roles: Roles
    score: float = field(init=False)

    def __post_init__(self) -> None:
        self.score = _worth(len(self.roles.rows), self.roles.quality) * self.standing.value


def _worth(records: float, quality: float = 1.0) -> float:
    return float(records**0.6 * quality**2)


class Search:
    def __init__(self, page: Page) -> None:
        self.prices = find_prices(page)
        self.recogniser = Recogniser(self.prices.anchors)
        self.findings: list[Finding] = []
        self.best: Finding | None = None
        self._page = page
        self._regions = find_regions(self.prices.anchors) if self.prices.anchors.held else []
        self._standings = Standings(page, self.prices.anchors)
        self._reader = RoleReader(self.prices, self.recogniser.labeller, marked_up_names(page))
        for candidate in sorted(self._candidates(), key=lambda candidate: -candidate.hope):
            if self.best and _worth(candidate.hope) <= self.best.score:
                break
            if not self._is_explained(candidate):
                self._try(candidate)

    def _candidates(self) -> Iterator[Candidate]:
        held = self.prices.anchors.held
        for region in reversed(self._regions):
            rows = region.rows
            if region.repeats:
                yield Candidate(
                    region, Layout.ELEMENTS, len(rows) * _variety([row.text for row in _sample(rows)])
                )
                if _has_text_between(region):
                    yield Candidate(region, Layout.ROWS, len(rows) - 0.2)
            elif len(rows) == 1:
                yield Candidate(region, Layout.ELEMENTS, 1)
            if self._may_be_columns(region):
                yield Candidate(region, Layout.COLUMNS, len(rows) - 0.1)
            branches = self.prices.anchors.branches
            lines = sum(held.get(row, 0) + len(branches[row]) for row in rows)
            if lines > len(rows) and any(
                row.tag == "pre" or row.select_one(":scope > br") for row in _sample(rows)
            ):
                yield Candidate(region, Layout.LINES, lines)
                inside = Region({row: [row] for row in rows}, region, region.depth + 1)
                yield Candidate(inside, Layout.ROWS, lines)

    def _may_be_columns(self, region: Region) -> bool:
        """Whether a row of several cells and no price stands above or below a row with prices."""
        if not region.repeats and region.rows[0].tag != "td":
            return False
        branches = self.prices.anchors.branches
        return any(
            neighbour not in branches
            and neighbour.tag == row.tag
            and sum(bool(cell.text.strip()) and cell.tag != "th" for cell in children(neighbour)) > 1
            for row in islice(region.blocks, 3)
            for side in (row.previous_siblings, row.next_siblings)
            for neighbour in islice(side, 6)
            if type(neighbour) is Element
        )

    def _is_explained(self, candidate: Candidate) -> bool:
        """What lies within good records, and promises no more of them, needs no reading."""
        best = self.best
        return bool(
            best
            and best.roles.quality >= _GOOD
            and best.layout is Layout.ELEMENTS
            and candidate.hope <= 1.2 * len(best.region.rows)
            and candidate.layout is not Layout.COLUMNS
            and candidate.region.lies_in(best.region)
        )

    def _try(self, candidate: Candidate) -> None:
        region = candidate.region
        if candidate.hope == 1 and len("".join(region.rows[0].stripped_strings)) > _LONGEST_LONE_RECORD:
            return
        for standing, blocks in self._by_standing(region, candidate.layout).items():
            part = Region(blocks, region.parent, region.depth)
            hope = candidate.hope * len(part.rows) / len(region.rows)
            if self.best and _worth(hope) * standing.value <= self.best.score:
                continue
            roles = self._reader.read(self.recogniser.records(part, candidate.layout))
            finding = Finding(region, part.rows, candidate.layout, standing, roles)
            self.findings.append(finding)
            if self._is_a_listing(finding) and (not self.best or finding.score > self.best.score):
                self.best = finding

    def _by_standing(self, region: Region, layout: Layout) -> dict[Standing, dict[Element, list[Element]]]:
        parts: dict[Standing, dict[Element, list[Element]]] = defaultdict(dict)
        for parent, rows in region.blocks.items():
            standing = self._standings.of(rows[0], alone=len(region.rows) == 1 or rows[0] is parent)
            headings = self._headings_among(parent, rows) if layout is Layout.ELEMENTS else {}
            for row in rows:
                if row in headings:
                    standing = self._standings.of(row, alone=False)
                parts[standing].setdefault(parent, []).append(row)
        if Standing.MAIN in parts and Standing.UNMARKED in parts:
            main = {
                row
                for standing in (Standing.MAIN, Standing.UNMARKED)
                for rows in parts[standing].values()
                for row in rows
            }
            del parts[Standing.UNMARKED]
            kept = {parent: [row for row in rows if row in main] for parent, rows in region.blocks.items()}
            parts[Standing.MAIN] = {parent: rows for parent, rows in kept.items() if rows}
        return parts

    def _headings_among(self, parent: Element, rows: list[Element]) -> set[Element]:
        """The rows that come straight after a heading."""
        if len(rows) < 2:
            return set()
        return {after for before, after in pairwise(children(parent)) if before.tag in HEADINGS}

    def _is_a_listing(self, finding: Finding) -> bool:
        count = len(finding.roles.rows)
        if finding.roles.quality < _LEAST_QUALITY.get(count, _LEAST_QUALITY_OF_MANY):
            return False
        if finding.standing is Standing.ASIDE:
            return count >= 8 and self._standings.share_of(finding.rows) > 0.4
        return finding.standing is not Standing.AFTER_NOTHING_FOUND


def _sample(rows: list[Element]) -> list[Element]:
    return rows[:: max(1, len(rows) // _SAMPLE)][:_SAMPLE]


def _variety(texts: list[str]) -> float:
    """The share of texts that differ in more than their amounts. Products do, and price tags do not."""
    words = {_NOT_WORDS.sub("", " ".join(text.split())[:120]) for text in texts}
    return (
        0.0
        if not any(len(word) > 1 and not word.isdecimal() for word in words)
        else (len(words) / len(texts)) ** 0.5
    )


def _has_text_between(region: Region) -> bool:
    rows = set(region.rows)
    pairs = islice((pair for block in region.blocks.values() for pair in pairwise(block)), _SAMPLE)
    for one, _ in pairs:
        for node in islice(one.next_siblings, 40):
            if node in rows:
                break
            if node.text.strip():
                return True
    return False
