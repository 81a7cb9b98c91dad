"""Pages that come with status 200 in place of the page that was asked for.

These signs are the ones that a page gives on its own. `listings.py` knows others by their place in a listing.
"""

from itertools import islice

from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.page import Page, text_runs
from sigcrawl.page.notices import CHALLENGE, ERROR, NOT_FOUND

GATE = "script, form"  # by which a visitor gets past a challenge
_CHALLENGE_PARTS = (
    "[class*=captcha i], [id*=captcha i], [src*=captcha i], [name*=captcha i], [action*=captcha i], "
    "[data-sitekey], [id^=challenge-], [src*=challenge-platform]:not(script)"
)
_FORM_FIELDS = "textarea, input[type=email], input[type=password]"  # which a CAPTCHA may only be guarding
_SHORT_PAGE = 500  # characters of text
_FEW_LINKS = 10
_OPENING_PARAGRAPHS = 8


def refusal(page: Page, has_records: bool) -> FetchError | None:
    """An error page may well recommend products, so a page with records is judged by its headings."""
    lines = [" ".join(element.text.split()) for element in page.document.iter_elements(("title", "h1"))]
    if not has_records and len(page.links) < _FEW_LINKS:
        runs = [run.text for run in text_runs(page.root)]
        if sum(map(len, runs)) < _SHORT_PAGE:
            lines += runs
            if page.document.select_one(_CHALLENGE_PARTS) and not page.document.select_one(_FORM_FIELDS):
                return FetchError(Cause.CHALLENGE, "shows a CAPTCHA in place of the page")
    for line in lines:
        if CHALLENGE.search(line):
            return FetchError(Cause.CHALLENGE, f"turns crawlers away: “{line[:80]}”")
        if ERROR.search(line):
            return FetchError(Cause.ERROR_PAGE, f"is an error page: “{line[:80]}”")
        if NOT_FOUND.search(line):
            return FetchError(Cause.DEAD_LINK, f"says “{line[:80]}”")
    return None


def mentions_an_error(page: Page) -> bool:
    opening = islice(page.document.iter_elements(("h2", "h3", "p")), _OPENING_PARAGRAPHS)
    return any(ERROR.search(element.text[:_SHORT_PAGE]) for element in opening)
