"""Which of a site's statements tell of one meeting."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from itertools import chain, product
from operator import attrgetter

from sigcrawl.records import Meeting
from sigcrawl.records.programs import Basis
from sigcrawl.store.meetings import comparing
from sigcrawl.store.meetings.accounts import Description, repeated, union
from sigcrawl.store.meetings.comparing import contradict_on_a_site, days_apart
from sigcrawl.store.meetings.facts import NEAR_NUMBERS
from sigcrawl.store.meetings.statements import Statement


class Group:
    """Statements of one meeting, and a description that stands for them all."""

    def __init__(self, statement: Statement) -> None:
        self.statements = [statement]
        self.has_page = bool(statement.account and not statement.account.is_mention)
        self.is_absorbed = False
        self.place = statement.place
        self._titles = statement.description.titles
        self._hosts = statement.meeting.hosts
        self._leaders = [statement]  # those that are best at some fact
        self._description = None if _has_doubtful_dates(statement) else statement.description

    @property
    def addresses(self) -> list[str]:
        return sorted({address for statement in self.statements for address in statement.addresses})

    @property
    def description(self) -> Description:
        if self._description is None:
            self._description = self._describe()
        return self._description

    def absorb(self, other: "Group") -> None:
        self.statements += other.statements
        self.has_page |= other.has_page
        self._titles = union((self._titles, other._titles))
        self._hosts = tuple(dict.fromkeys(self._hosts + other._hosts))
        self._leaders += other._leaders
        self._description = None
        other.is_absorbed = True

    def _describe(self) -> Description:
        leaders = sorted(self._leaders, key=lambda each: each.place)
        dated = [each for each in leaders if each.description.yearless and not _has_doubtful_dates(each)]
        when = max(dated, key=_dates_rank, default=None)
        placed = [each for each in leaders if each.meeting.venue]
        where = max(placed, key=lambda each: each.rank(each.meeting.venue_basis), default=None)
        titled = next((each for each in leaders if each.meeting.title), None)
        edition = next((each for each in leaders if each.meeting.edition), None)
        year = edition or next((each for each in leaders if each.meeting.year), None)
        self._leaders = list({each: None for each in (when, where, titled, edition, year) if each})
        said = [each.meeting if each else Meeting() for each in (when, where, titled, edition, year)]
        meeting = Meeting(
            hosts=self._hosts,
            start_date=said[0].start_date,
            end_date=said[0].end_date,
            yearless=said[0].yearless,
            venue=said[1].venue,
            venue_basis=said[1].venue_basis,
            title=said[2].title,
            edition=said[3].edition,
            year=said[4].year,
        )
        return Description(meeting, self._titles)


def _has_doubtful_dates(statement: Statement) -> bool:
    """Too doubtful to keep two statements apart."""
    return statement.meeting.dates_basis <= Basis.PROSE and not statement.description.titles


def _dates_rank(statement: Statement) -> tuple[object, ...]:
    return statement.description.has_certain_dates, statement.rank(statement.meeting.dates_basis)


@dataclass(frozen=True, slots=True)
class _Rule:
    """Two groups that share a key are one meeting if `holds` says so."""

    keys: Callable[[Group], Collection[Hashable]]
    holds: Callable[[Group, Group], bool]
    most_rivals: int = 50  # of the meetings that share a key, only so many are compared with each group


def _unless_contradicted(holds: Callable[[Description, Description], bool]) -> Callable[[Group, Group], bool]:
    return lambda one, other: (
        holds(one.description, other.description)
        and not contradict_on_a_site(one.description, other.description)
    )


def _share_a_program(one: Description, other: Description) -> bool:
    return comparing.share_titles(one, other) and bool(
        not days_apart(one, other) or one.numbers & other.numbers or comparing.are_copies(one, other)
    )


def _need_no_dates(one: Description, other: Description) -> bool:
    """Two programs under one number wait for an archive to date them, as the count may restart each year."""
    return days_apart(one, other) is not None or not comparing.have_other_talks(one, other)


def _link_holds(one: Group, other: Group) -> bool:
    """A link's row may have a wrong date or number, or count the meeting in another series than its page."""
    ours, theirs = one.description, other.description
    if not (ours.numbers and theirs.numbers):
        return not comparing.contradict(ours, theirs)
    if one.has_page and other.has_page:
        return not contradict_on_a_site(ours, theirs)
    apart = days_apart(ours, theirs)
    if ours.numbers & theirs.numbers:
        return not comparing.contradict(ours, theirs) or ours.yearless[:1] == theirs.yearless[:1]
    is_other_count = all(abs(m - n) > NEAR_NUMBERS for m, n in product(ours.numbers, theirs.numbers))
    return apart == 0 or (apart is None and is_other_count and not comparing.contradict(ours, theirs))


_BY_NAME_AND_NUMBER = _Rule(
    lambda group: [(name, number) for names, number in comparing.counts(group.description) for name in names],
    _unless_contradicted(lambda one, other: True),
)
_BY_TITLES = _Rule(lambda group: group.description.titles, _unless_contradicted(_share_a_program), 4)
_BY_ADDRESS = _Rule(lambda group: group.addresses, _link_holds)
_BY_NUMBER = _Rule(lambda group: group.description.numbers, _unless_contradicted(comparing.number_suffices))
_BY_EDITION = _Rule(
    lambda group: [*filter(None, [group.description.meeting.edition])],
    _unless_contradicted(lambda one, other: not (one.numbers and other.numbers)),
)
_BY_DATES = _Rule(
    lambda group: group.description.days,
    _unless_contradicted(lambda one, other: comparing.dates_suffice(one, other, on_one_site=True)),
)


_place = attrgetter("place")


def group(statements: list[Statement]) -> list[Group]:
    """Joins on the strongest evidence first, so that a vague statement cannot bridge two meetings."""
    groups = list(map(Group, statements))
    pages = [each for each in groups if each.has_page]
    for rule in (replace(_BY_NAME_AND_NUMBER, holds=_unless_contradicted(_need_no_dates)), _BY_TITLES):
        _join(pages, rule)
    for rule in (_BY_ADDRESS, _BY_NAME_AND_NUMBER, _BY_NUMBER, _BY_EDITION, _BY_DATES):
        _join(groups, rule)
    return [each for each in groups if not each.is_absorbed]


def _join(groups: list[Group], rule: _Rule) -> None:
    """Each group goes into the first before it that it fits, and takes along the others that it fits."""
    holders: dict[Hashable, list[Group]] = defaultdict(list)
    absorbers: dict[Group, Group] = {}
    live = {each: rule.keys(each) for each in groups if not each.is_absorbed}
    shared = repeated(live.values())
    for later, own_keys in live.items():
        if not (keys := shared.intersection(own_keys)):
            continue
        rivals = set(chain(*(holders[key][-rule.most_rivals :] for key in keys)))
        found = {_last(absorbers, each) for each in rivals} if absorbers else rivals
        joined = later
        for earlier in sorted(found, key=_place):
            if rule.holds(earlier, joined):
                first, second = sorted((earlier, joined), key=_place)
                first.absorb(second)
                joined = absorbers[second] = first
        for key in keys:
            if joined not in holders[key][-rule.most_rivals :]:
                holders[key].append(joined)


def _last(absorbers: dict[Group, Group], group: Group) -> Group:
    while group in absorbers:
        group = absorbers[group]
    return group
