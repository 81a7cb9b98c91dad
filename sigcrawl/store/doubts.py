"""Telling a page that has really lost its records from a refusal or an error that came with status 200."""

import re
from dataclasses import dataclass

from sqlalchemy import Connection

from sigcrawl.page import Page
from sigcrawl.page.notices import EMPTY, hints_at_fault
from sigcrawl.page.runs import text_runs
from sigcrawl.records import Kind
from sigcrawl.store import pages
from sigcrawl.store.meetings.account_rows import has_own_talks
from sigcrawl.store.offers.sightings import has_own_offers
from sigcrawl.store.reports import KnownPage

_APOLOGY = re.compile(r"\b(?:sorry|apolog)|申し訳|お詫び", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why a page's new content is not accepted."""

    message: str
    may_be_true: bool  # then it is accepted once it has lasted; otherwise never


def doubt_about(
    connection: Connection, page: Page, kind: Kind, records: int, known: KnownPage
) -> Doubt | None:
    """`page` differs from its stored copy, and shows `records`."""

    def load_stored() -> Page:
        return pages.stored_copy(connection, known) or Page(b"<html></html>")

    kept = f"its {known.records} {kind}"
    if not known.records:
        if kind == "offers" and not records and 2 * len(page.links) < len((stored := load_stored()).links):
            return Doubt(
                "has suddenly lost most of its links", bool(page.links) and _is_same_page(stored, page)
            )
    elif not records:
        if kind == "offers":
            may_be_true = _is_emptied_listing(load_stored(), page, has_own_offers(connection, known.page_id))
        elif page.links and not has_own_talks(connection, known.page_id):
            may_be_true = not hints_at_fault(_new_text(load_stored(), page))
        else:
            may_be_true = _is_same_page(load_stored(), page)
        return Doubt(f"suddenly shows none of {kept}; they are kept", may_be_true)
    elif known.is_whole and not pages.is_whole(page.body):
        ends_in_a_tag = page.body.rstrip().endswith(b">")
        if records < known.records or (records == known.records and not ends_in_a_tag):
            may_be_true = ends_in_a_tag and not hints_at_fault(_new_text(load_stored(), page))
            return Doubt(f"is cut short; {kept} are kept", may_be_true)
    elif kind == "offers" and _is_headed_as_fault(page) and not _is_headed_as_fault(load_stored()):
        return Doubt(f"shows an error in place of {kept}; they are kept", may_be_true=False)
    return None


def _is_same_page(stored: Page, page: Page) -> bool:
    return "" != _heading(page) == _heading(stored) and not hints_at_fault(_new_text(stored, page))


def _is_emptied_listing(stored: Page, page: Page, had_own_offers: bool) -> bool:
    """It says that it is empty, or is the same page with only its products taken out.

    If other pages show all that it did, it may also have become a menu or a notice.
    """
    text = _new_text(stored, page)
    if not had_own_offers and (page.links or _is_same_page(stored, page)):
        return not hints_at_fault(text)
    if not any(map(str.isalpha, text)):
        return _is_same_page(stored, page) and bool(_lines(page))
    return bool(EMPTY.search(text)) and not hints_at_fault(text)


def _is_headed_as_fault(page: Page) -> bool:
    return hints_at_fault(heading := _heading(page)) or bool(_APOLOGY.search(heading))


def _heading(page: Page) -> str:
    return " ".join(heading.text.strip() for heading in page.document.iter_elements("h1")) or page.title


def _new_text(stored: Page, page: Page) -> str:
    old = set(_lines(stored))
    return " ".join(line for line in _lines(page) if line not in old)


def _lines(page: Page) -> list[str]:
    lines: dict[int, str] = {}
    for run in text_runs(page.root):
        lines[run.line] = lines.get(run.line, "") + run.text
    return [line.strip() for line in lines.values() if line.strip()]
