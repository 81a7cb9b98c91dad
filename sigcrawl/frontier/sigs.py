"""A SIG's pages: every link is taken, until addresses of its shape have stopped leading to new talks."""

import re
from collections import Counter

from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.facts import PageFacts, short_hash
from sigcrawl.frontier.frontier import Frontier
from sigcrawl.frontier.links import digest_without_records, page_links
from sigcrawl.frontier.refusals import GATE
from sigcrawl.frontier.targets import Target
from sigcrawl.page import Page
from sigcrawl.page.notices import EMPTY, hints_at_fault, lone_notice
from sigcrawl.records import Program, Reading
from sigcrawl.records.ranks import Rank
from sigcrawl.store.reports import Problem
from sigcrawl.store.visiting import Visit
from sigcrawl.talks.links import rank_of_address, ranked_links, speaks_of_meetings

# A calendar never ends, but its addresses all have one shape. This many of a shape in a row may bring
# nothing new before the rest are left.
_PATIENCE = {Rank.UNLIKELY: 25, Rank.UNKNOWN: 40, Rank.LIKELY: 60, Rank.BEST: 150}
_PATIENCE_WITH_ALL_SHAPES = 1_000
# An archive's list is finite, so all links are taken from the first few pages of any shape.
_TRUSTED_PAGES_OF_A_SHAPE = 3
_MORE_PATIENCE = 30  # for likely links, since a site may give all its pages one shape
_VARYING = re.compile(r"(?<==)[^&;]*|[^/?&;=._-]*\d[^/?&;=._-]*")


class SigFrontier(Frontier):
    _rank_of_address = staticmethod(rank_of_address)

    def __init__(self, site: Site, visit: Visit) -> None:
        super().__init__(site, visit)
        self._digests: set[str] = set()
        self._vain_in_a_row: Counter[str] = Counter()  # pages in a row with no new talk, by shape
        self._all_vain = 0
        self._trusted: set[str] = set()
        self._excused: set[str] = set()  # likely links taken past their patience, since the last new talk
        self._program_shapes: set[str] = set()
        self._blank: list[Target] = []  # faults, if the pages beside them are programs

    def facts_of(self, target: Target, page: Page, reading: Reading, before: PageFacts) -> PageFacts:
        program = reading.content
        assert isinstance(program, Program)
        titles, date = [talk.title for talk in program.talks], program.meeting.start_date
        facts = PageFacts(links=page_links(page, self.site, ranked_links), has_records=bool(titles))
        facts.digest = short_hash(f"{date}{titles}") if titles else digest_without_records(page, facts.links)
        if date and not titles:
            facts.awaits_program = before.awaits_program or self._held_records(target)
        elif not titles and target.rank >= Rank.LIKELY and (notice := _unexplained_notice(page)) is not None:
            facts.mentions_error = hints_at_fault(notice)
            is_gate_or_blank = page.root.select_one(GATE) or not (notice or page.root.select_one("img"))
            facts.is_bare = bool(is_gate_or_blank) and not (page.links or facts.links)
        return facts

    def follow(self, target: Target, facts: PageFacts) -> None:
        self._start_at(target, facts.has_records)
        shape = _shape(target.linked_url)
        if facts.has_records and facts.digest not in self._digests:
            self._digests.add(facts.digest)
            self._program_shapes.add(shape)
            self._excused.clear()
            self._vain_in_a_row[shape] = self._vain_in_a_row[_shape(target.found_on)] = self._all_vain = 0
        else:
            self._vain_in_a_row[shape] += 1
            self._all_vain += 1
        if target.rank == Rank.START or self._vain_in_a_row[shape] <= _TRUSTED_PAGES_OF_A_SHAPE:
            self._trusted.add(target.linked_url)
        if facts.is_bare or facts.mentions_error:
            self._blank.append(target)
        for link in self._targets_on(target, facts):
            self._add(link)

    def missed(self, target: Target, cause: Cause) -> None:
        """Dead links may go on for ever too."""
        self._vain_in_a_row[_shape(target.linked_url)] += 1

    def may_be_refusal(self, facts: PageFacts, reading: Reading) -> bool:
        """A meeting may be about robots or errors."""
        assert isinstance(reading.content, Program)
        meeting = reading.content.meeting
        is_announced = meeting.start_date and (meeting.venue or any(host.number for host in meeting.hosts))
        return not (facts.has_records or is_announced)

    def finish(self) -> list[Target]:
        message = "tells of no meeting, unlike the pages beside it; it may be an error or a CAPTCHA"
        for target in self._blank:
            if _shape(target.linked_url) in self._program_shapes:
                self.problems.append(Problem(Cause.ERROR_PAGE, target.stored_url, message))
        return super().finish()

    def _is_worth_fetching(self, target: Target) -> bool:
        if target.rank < Rank.BEST and self._all_vain >= _PATIENCE_WITH_ALL_SHAPES:
            return False
        patience = _PATIENCE[Rank(min(target.rank, Rank.BEST))]
        if target.found_on in self._trusted or self._vain_in_a_row[_shape(target.linked_url)] < patience:
            return True
        if target.rank >= Rank.LIKELY and len(self._excused) < _MORE_PATIENCE:
            self._excused.add(target.url)
        return target.url in self._excused


def _unexplained_notice(page: Page) -> str | None:
    """Its few words, unless they are about a meeting or say that there is nothing yet."""
    notice = lone_notice(page)
    return None if notice is None or EMPTY.search(notice) or speaks_of_meetings(notice) else notice


def _shape(url: str) -> str:
    return _VARYING.sub("#", url)
