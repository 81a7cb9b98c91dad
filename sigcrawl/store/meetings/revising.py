"""Bringing a page's accounts up to date with what it says now. What it said before is never lost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sigcrawl.records import Host, Meeting, Program
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Account, Entry, Origin, Outline, title_hashes
from sigcrawl.store.meetings.deriving import derive
from sigcrawl.store.meetings.kinship import POSTPONED_DAYS, days_apart, share_titles
from sigcrawl.store.meetings.names import clash
from sigcrawl.store.meetings.pairing import corrected, pair
from sigcrawl.store.meetings.shelf import Shelf

_LARGEST_NUMBER = 1_000_000
_FIELDS = ("society", "hosts", "title", "start_date", "end_date", "venue")


@dataclass(frozen=True, slots=True)
class Telling:
    """A program, and where and when it was read."""

    program: Program
    origin: Origin
    url: str
    extracted_by: str
    fetched_at: str

    def account(self, source_id: int = 0) -> Account:
        talks = self.program.talks
        has_repeats = len({talk.title for talk in talks}) < len(talks)
        entries = tuple(map(Entry, dict.fromkeys(talks) if has_repeats else talks))
        meeting = self.program.meeting
        hosts = (Host(h.sig, h.number if (h.number or 0) < _LARGEST_NUMBER else None) for h in meeting.hosts)
        meeting = replace(meeting, hosts=tuple(host for host in hosts if host != Host(None, None)))
        announced = not entries and _is_announcement(meeting, today=self.fetched_at[:10])
        outline = Outline(self.origin, meeting, title_hashes(entries), announced)
        return Account(0, self.url, source_id, None, True, self.extracted_by, outline, entries)


def _is_announcement(meeting: Meeting, today: str) -> bool:
    """A date to come, with enough beside it to be a meeting's and not a deadline's."""
    is_numbered = any(host.number is not None for host in meeting.hosts)
    is_described = bool(meeting.venue and (meeting.title or meeting.hosts))
    return (meeting.start_date or "") >= today and (is_numbered or is_described)


class PageAccounts:
    """The accounts of one address: the current one, and those of meetings that it has moved on from."""

    def __init__(self, journal: Journal, page_id: int | None) -> None:
        self._journal = journal
        self._shelf = Shelf(journal.connection)
        self._accounts = self._shelf.of_page(page_id) if page_id else []
        self._touched: list[Account] = []

    @property
    def source_ids(self) -> set[int]:
        return {account.source_id for account in self._accounts}

    def moves_on(self, telling: Telling) -> bool:
        """Whether the address now tells of another meeting than it did."""
        new = telling.account().outline
        is_a_meeting = new.titles or new.announced or new.numbers
        current = [account for account in self._accounts if account.is_current]
        return bool(is_a_meeting) and not any(self._continues(account.outline, new) for account in current)

    def revise(self, page_id: int, source_id: int, telling: Telling) -> None:
        """The page has changed."""
        new = telling.account(source_id)
        continued = [account for account in self._accounts if self._continues(account.outline, new.outline)]
        old = min(continued, key=lambda each: bool(each.outline.titles) != bool(new.entries), default=None)
        if old and old.outline.titles and not new.entries:
            old = None  # the program was taken down, which withdraws nothing
            new = replace(new, outline=replace(new.outline, announced=False))
        for account in list(self._accounts):
            if account is not old and account.is_current:
                self._retire(account, new.outline)
        if old:
            self._shelf.load_entries([old])
            self._replace(old, new, _revised_entries(old.entries or (), new.entries or ()), _FIELDS)
        else:
            self._add(page_id, new)
        derive(self._journal, self._shelf, self._touched)

    def reread(self, page_id: int, source_id: int, telling: Telling) -> bool:
        """The same source was read anew: the old reading was wrong, not out of date. False if it stands."""
        new = telling.account(source_id)
        old = next((account for account in self._accounts if account.source_id == source_id), None)
        if not old:
            self._add(page_id, new)
        elif old.outline.titles and not new.entries:
            return False
        else:
            self._shelf.load_entries([old])
            new.is_current = old.is_current
            self._replace(
                old, new, _reread_entries(old.entries or (), new.entries or ()), old.outline.carried
            )
        derive(self._journal, self._shelf, self._touched)
        return True

    def _continues(self, old: Outline, new: Outline) -> bool:
        apart = days_apart(old, new)
        if apart != 0 and old.titles and new.titles and old.titles.isdisjoint(new.titles):
            return False  # the next program, even under a number that was left standing
        if old.numbers and new.numbers:
            if not old.numbers & new.numbers:
                return apart == 0 and share_titles(old, new)  # the number was corrected
            is_other_series = clash(old.stated_names, new.stated_names) and apart != 0
            return share_titles(old, new) or ((apart or 0) <= POSTPONED_DAYS and not is_other_series)
        if share_titles(old, new):
            return (apart or 0) <= POSTPONED_DAYS
        is_still_to_come = (old.meeting.start_date or "") > self._journal.now[:10]
        return apart == 0 or (not old.titles and is_still_to_come and bool(new.titles or new.announced))

    def _add(self, page_id: int, new: Account) -> None:
        if new.entries or new.outline.numbers or new.outline.days:
            self._shelf.add(page_id, new)
            self._accounts.append(new)
            self._touched.append(new)

    def _retire(self, account: Account, successor: Outline) -> None:
        """A bare date gives way to the next, or a page that shows today's would add an account each night."""
        outline = account.outline
        if successor.days and not (outline.titles or outline.numbers or outline.announced):
            self._touch_kin(account)
            self._shelf.remove(account)
            self._accounts.remove(account)
            self._touched = [other for other in self._touched if other is not account]
            return
        self._shelf.load_entries([account])
        account.is_current = False
        self._shelf.update(account, account.outline)
        self._touched.append(account)

    def _replace(
        self, old: Account, new: Account, entries: tuple[Entry, ...], carrying: Sequence[str]
    ) -> None:
        """`carrying` names the meeting's fields that keep their old value where the page now has none."""
        former, said = old.outline, new.outline.meeting
        carried = {name: getattr(former.meeting, name) for name in carrying if not getattr(said, name)}
        if said.start_date:
            carried.pop("end_date", None)
        if "hosts" in carrying and former.numbers and not new.outline.numbers:
            carried["hosts"] = former.meeting.hosts
        is_changed_page = old.source_id != new.source_id
        outline = Outline(
            new.outline.origin,
            replace(said, **carried),
            title_hashes(entries),
            announced=not entries and (new.outline.announced or (is_changed_page and former.announced)),
            carried=tuple(name for name, value in carried.items() if value),
        )
        if outline != former:
            self._touch_kin(old)
        old.outline, old.entries, old.source_id = outline, entries, new.source_id
        old.is_current, old.extracted_by = new.is_current, new.extracted_by
        self._shelf.update(old, former)
        self._touched.append(old)

    def _touch_kin(self, account: Account) -> None:
        self._touched += [other for _, _, other in self._shelf.kin([account])]


def _revised_entries(old: Sequence[Entry], new: Sequence[Entry]) -> tuple[Entry, ...]:
    """What the page shows now, and after it what the page has dropped."""
    pairs = pair(old, new, corrected)
    shown = [_retitled(old[pairs[at]], entry) if at in pairs else entry for at, entry in enumerate(new)]
    kept = set(pairs.values())
    return *shown, *(replace(entry, withdrawn=True) for at, entry in enumerate(old) if at not in kept)


def _retitled(old: Entry, new: Entry) -> Entry:
    titles = dict.fromkeys((*old.former_titles, old.talk.title))
    return replace(new, former_titles=tuple(title for title in titles if title != new.talk.title))


def _reread_entries(old: Sequence[Entry], new: Sequence[Entry]) -> tuple[Entry, ...]:
    """Only what earlier versions of the page showed is kept from the old reading."""
    pairs = pair(old, new, corrected)
    shown = [
        replace(entry, former_titles=old[pairs[at]].former_titles) if at in pairs else entry
        for at, entry in enumerate(new)
    ]
    kept = set(pairs.values())
    return *shown, *(entry for at, entry in enumerate(old) if entry.withdrawn and at not in kept)
