"""One listing, page by page: where it ends, and whether it was read whole."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from sigcrawl.crawling.problems import Cause
from sigcrawl.frontier.facts import PageFacts
from sigcrawl.frontier.shop_facts import are_other_headings
from sigcrawl.store.reports import ListingRead, Problem

NEEDS_BROWSER = "set `browser = true` for this site in its list"

# Past its end, a shop may go on offering a next page: empty, a fresh pick, or its last page again.
_ODD_PAGES_THAT_END = 6
_REPEATS_THAT_END = 2
_MOST_UNPRICED_PAGES = 25
_LINKS_OF_UNPRICED_PRODUCTS = 2
_FEWEST_SHUFFLED = 3  # products, and a fifth of the listing
_NAMED_NUMBER = re.compile(r"(.*[?&](?:p|page\w?|offset|start|skip)=)(\d{1,6})((?:&.*)?)")
_LAST_NUMBER = re.compile(r"(.*[/=_-])(\d{1,6})((?:&.*|\.\w+|/)?)")


@dataclass(frozen=True, slots=True)
class _OddPage:
    """A later page that did not carry the listing on."""

    url: str
    facts: PageFacts
    is_other_page: bool  # by its headings
    adds_some: bool = False  # to the listing
    is_useful: bool = False
    is_repeat: bool = False

    @property
    def is_substitute(self) -> bool:
        return self.is_other_page or not self.adds_some

    @property
    def problem(self) -> Problem:
        shown = "shows other products in place of" if self.facts.has_records else "holds nothing of"
        return Problem(Cause.ERROR_PAGE, self.url, f"{shown} its listing; it may be an error or a CAPTCHA")


@dataclass(slots=True)
class ListingProgress:
    first_url: str
    found_on: str  # the first page that linked to it
    is_extra: bool
    page_urls: set[str] = field(default_factory=set)
    state: Literal["whole", "unsure", "not_found", "cut"] = "cut"  # until it has ended
    problems: list[Problem] = field(default_factory=list)
    is_needed: bool = False  # it is a main listing, or it has shown products that no other did
    products: set[int] = field(default_factory=set)
    _first: PageFacts | None = None
    _last: PageFacts = field(default_factory=PageFacts)
    _last_url: str = ""
    _headings: list[str] = field(default_factory=list)
    _last_ordinary: PageFacts = field(default_factory=PageFacts)
    _last_ordinary_url: str = ""
    _repeats: Counter[int] = field(default_factory=Counter)  # on how many more pages a product was
    _digests: set[str] = field(default_factory=set)
    _rows: int = 0
    _odd: list[_OddPage] = field(default_factory=list)  # those since the last ordinary page
    _unpriced_pages: int = 0  # in a row
    _has_failed: bool = False
    _passed_over: Problem | None = None  # a next page that seemed to end the listing

    @property
    def total(self) -> int | None:
        return self._first.total if self._first else None

    def add_page(self, url: str, facts: PageFacts, unpriced: int, is_useful: bool) -> bool:
        """Whether to go on to its next page. If not, the caller ends it.

        `unpriced` counts its new links that may be to products. `is_useful` says that it shows a product
        that no other page of the shop did.
        """
        self.is_needed |= is_useful
        self._repeats.update(self.products.intersection(facts.products))
        if self._passed_over:
            self.report(self._passed_over)
        self.doubt_last_page(has_next=facts.has_records)
        if not self._first:
            self._first, self._headings = facts, facts.headings
            self._add_ordinary(facts)
        elif self._goes_on_under_new_headings(facts):
            self._headings = facts.headings
            self._add_ordinary(self._odd[0].facts)
            self._add_ordinary(facts)
        elif odd := self._as_odd(url, facts, unpriced, is_useful):
            self._odd.append(odd)
            if not odd.is_substitute:
                self._rows += len(set(facts.products) - self.products)
                self.products.update(facts.products)
        else:
            self.report(*(each.problem for each in self._odd if each.is_substitute and self.products))
            self._add_ordinary(facts)
        self._digests.add(facts.digest)
        self._last, self._last_url = facts, url
        self._last_ordinary_url = self._last_ordinary_url if self._odd else url
        if not facts.next_url:
            self._judge_last_page(facts)
        elif self._unpriced_pages >= _MOST_UNPRICED_PAGES:
            if self.products:
                message = f"was left after {_MOST_UNPRICED_PAGES} pages in a row with no price"
                self.report(Problem(Cause.LIMIT, self.first_url, message))
        elif self._is_past_its_end:
            self._judge_endless_pager()
        else:
            return True
        return False

    def guess_next(self, url: str, facts: PageFacts) -> str | None:
        """What a "load more" button loads may have no button of its own, as a script counts the pages."""
        if facts.next_url or not (self._first and self._first.loads_more):
            return None
        is_full = len(set(facts.products) - self.products) >= len(self._first.products)
        if not is_full or (self.total and self._rows + facts.rows >= self.total):
            return None
        return self._address_after(url, len(facts.products))

    def guess_beyond(self, url: str, is_redirect: bool) -> str | None:
        """A page after a full one was empty, a repeat or a redirect. That is a fault if the next has more."""
        odd = self._odd[-1] if self._odd else None
        is_ordinary = odd.adds_some if odd else not is_redirect
        if is_ordinary or len(self._odd) > 1 or not self._is_full or self._has_its_total or self._has_failed:
            return None
        redirect = Problem(Cause.REDIRECT, url, "redirects to an earlier page of its listing")
        self._passed_over = odd.problem if odd else redirect
        return self._address_after(url, len(self._last_ordinary.products))

    def _address_after(self, url: str, size: int) -> str | None:
        if not (parts := _NAMED_NUMBER.fullmatch(url) or _LAST_NUMBER.fullmatch(url)):
            return None
        before, number, after = parts.groups()
        if re.search(rf"(?<!\d){number}{re.escape(after)}$", self._last_ordinary_url):
            return None  # the page before had it too, so it is an id
        is_offset = self._rows <= int(number) <= self._rows + 1
        return f"{before}{int(number) + (size if is_offset else 1)}{after}"

    def end(self, is_at_last_page: bool = False) -> None:
        """At its last page, the listing is held to what it says of its length."""
        if is_at_last_page and not self._has_failed and (message := self._shortfall()):
            self.report(Problem(Cause.CUT_SHORT, self.first_url, message))
        self.state = "cut" if self._has_failed else "whole"

    def _shortfall(self) -> str | None:
        last = self._last
        # A product may sell out between the first page and the last.
        total = min(self.total, last.total or self.total) if self.total else 0
        hint = f"; to press its “load more”, {NEEDS_BROWSER}" if last.needs_browser else ""
        if self._rows < total:
            return f"says that it has {total:,} products, and {self._rows:,} were found{hint}"
        if total or not last.has_records:
            return None
        if last.has_unlinked_pages:
            return "has more pages, but no link to them; if they have addresses, add those to `start`"
        return f"has more products{hint}" if hint else None

    def fail(self, is_dead: bool = False) -> None:
        self.state = "not_found" if is_dead and not self._has_failed else "cut"
        self._has_failed = True

    def report(self, *problems: Problem) -> None:
        for problem in problems:
            self.problems.append(problem)
            self.fail()

    def excuse_shortfall(self, found: int, is_front: bool) -> None:
        """`found` counts the products of the listings behind it too. A front page never shows all."""
        is_only_short = self.problems and all(problem.cause == Cause.CUT_SHORT for problem in self.problems)
        if is_only_short and (
            found >= self.total if self.total else is_front or self._last.has_unlinked_pages
        ):
            self.problems, self.state = [], "whole"

    def doubt_last_page(self, has_next: bool = False) -> None:
        """It has a page after it, though it took the listing's place, or shrank and lost its next link."""
        if self._last.replaces_listing or (has_next and len(self._last.products) < self._last.full_size):
            self.report(_OddPage(self._last_url, self._last, is_other_page=True).problem)

    @property
    def displaced(self) -> list[int]:
        return self._first.lately_displaced if self._first else []

    def as_read(self) -> ListingRead:
        last = self._last_ordinary
        # A shop may show only so many pages, and then new products push others out of reach.
        may_be_capped = last.slipped and last.next_url and self._is_full and not last.lost_next_url
        is_in_doubt = self._is_shuffled or last.replaces_listing or may_be_capped
        is_unsure = self.state == "whole" and is_in_doubt and not self._has_its_total
        return ListingRead(self.first_url, sorted(self.page_urls), "unsure" if is_unsure else self.state)

    def _add_ordinary(self, facts: PageFacts) -> None:
        self.products.update(facts.products)
        self._last_ordinary = facts
        self._rows += facts.rows
        self._unpriced_pages = 0 if facts.has_records else self._unpriced_pages + 1
        self._odd = []

    def _goes_on_under_new_headings(self, facts: PageFacts) -> bool:
        """Two pages in a row are headed alike, and most of the products on each are new."""
        if len(self._odd) != 1 or are_other_headings(facts.headings, self._odd[0].facts.headings):
            return False
        earlier, later = set(self._odd[0].facts.products), set(facts.products)
        news = (earlier - self.products, later - earlier - self.products)
        return all(2 * len(new) > len(shown) for new, shown in zip(news, (earlier, later), strict=True))

    def _as_odd(self, url: str, facts: PageFacts, unpriced: int, is_useful: bool) -> _OddPage | None:
        is_other_page = not facts.is_in_pager and are_other_headings(facts.headings, self._headings)
        is_other_page |= bool(facts.mentions_error and self._first and not self._first.mentions_error)
        new = len(set(facts.products) - self.products)
        if not is_other_page and 2 * new > len(facts.products):
            return None
        if not is_other_page and unpriced >= _LINKS_OF_UNPRICED_PRODUCTS:  # sold out, in words of its own
            self._rows += unpriced
            return None
        is_repeat = facts.has_records and facts.digest in self._digests
        return _OddPage(url, facts, is_other_page, bool(new), is_useful, is_repeat)

    def _judge_last_page(self, facts: PageFacts) -> None:
        if facts.mentions_error or not facts.lost_next_url:
            self.doubt_last_page()
        if not (self._odd and self._odd[-1].is_substitute and self.products) or self._has_its_total:
            return
        # Products that were added during the crawl push the end of one page onto the next.
        ending = self._last_ordinary.products[-len(facts.products) :]
        is_overlap = facts.has_records and ending == facts.products
        if not (facts.says_empty or (is_overlap and not self._odd[-1].is_other_page)):
            self.report(self._odd[-1].problem)

    def _judge_endless_pager(self) -> None:
        first = self._odd[0]
        is_blank = not (first.facts.has_records or first.facts.says_empty)
        if is_blank and first.is_other_page and self.products and not self._has_its_total:
            self.report(first.problem)

    @property
    def _is_shuffled(self) -> bool:
        """An order that changes with each request repeats some products, and so leaves others out."""
        repeated = sum(count + 1 < len(self._digests) for count in self._repeats.values())
        is_many = repeated >= max(_FEWEST_SHUFFLED, len(self.products) / 5)
        return is_many and not self._last.next_url

    @property
    def _is_past_its_end(self) -> bool:
        repeats = sum(each.is_repeat for each in self._odd)
        vain = sum(not each.is_useful for each in self._odd)
        return vain >= _ODD_PAGES_THAT_END or repeats >= _REPEATS_THAT_END

    @property
    def _is_full(self) -> bool:
        """Whether its last ordinary page has as many products as its first."""
        return bool(self._first and len(self._last_ordinary.products) >= len(self._first.products) > 0)

    @property
    def _has_its_total(self) -> bool:
        return bool(self.total and len(self.products) >= self.total)
