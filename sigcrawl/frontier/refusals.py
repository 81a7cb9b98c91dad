"""Pages that come with status 200 in place of the page that was asked for.

These signs are the ones that a page gives on its own. `listings.py` knows others by their place in a listing.
"""

import re
from itertools import islice

from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.page import Page, text_runs

_CHALLENGE_PARTS = (
    "[class*=captcha i], [id*=captcha i], [src*=captcha i], [name*=captcha i], [action*=captcha i], "
    "[data-sitekey], [id^=challenge-], [src*=challenge-platform]:not(script)"
)
_FORM_FIELDS = "textarea, input[type=email], input[type=password]"  # which a CAPTCHA may only be guarding
_CHALLENGE = re.compile(
    r"""^(?:just\ a\ moment|attention\ required|security\ check|robot\ check|captcha)\W*(?:$|\|)
    | (?:you\ are|you're|are\ you)\ (?:not\ )?(?:an?\ )?(?:human|robot|bot)\b
    | checking\ your\ browser | unusual\ traffic | too\ many\ requests
    | access\ (?:is\ |has\ been\ |was\ )?(?:denied|blocked) | (?:request|you)\ (?:was|have\ been)\ blocked
    | ロボットでは(?:ない|ありません) | 人間であること
    | アクセス[がを].{0,6}(?:制限|拒否|ブロック)(?:され|して|しま)
    | 不正なアクセスを検[知出] | 画像(?:内|の中)?の文字を入力
    | kein\ roboter | ein\ mensch\ sind | zugriff\ verweigert | acceso\ denegado | accès\ refusé
    | (?:pas|no\ (?:soy|eres|es)|non\ (?:sono|sei))\ un\ robot | (?:êtes|eres)\ (?:un\ )?huma(?:in|no)""",
    re.IGNORECASE | re.VERBOSE,
)
_ERROR = re.compile(
    r"""^(?:(?:system|server|database|システム)\ ?)?(?:error|oops|エラー|fehler|erreur)(?:\ 5\d\d)?\W*(?:$|\|)
    | something\ went\ wrong | error\ (?:has\ )?occurred | internal\ server\ error | bad\ gateway
    | (?:service|site|temporarily)\ unavailable | (?:under|down\ for)\ maintenance | try\ again\ later
    | エラーが発生 | メンテナンス中 | アクセスが集中 | 混み合って | 時間を[お置]いて
    | fehler\ (?:ist\ )?aufgetreten | erreur\ (?:est\ survenue|s'est\ produite)
    | (?:ocurrido|producido)\ un\ error""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_FOUND = re.compile(
    r"^404\W*(?:$|not)|^not found|page not found|ページ[がは](?:見つかりません|存在しません)", re.IGNORECASE
)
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
        if _CHALLENGE.search(line):
            return FetchError(Cause.CHALLENGE, f"turns crawlers away: “{line[:80]}”")
        if _ERROR.search(line):
            return FetchError(Cause.ERROR_PAGE, f"is an error page: “{line[:80]}”")
        if _NOT_FOUND.search(line):
            return FetchError(Cause.DEAD_LINK, f"says “{line[:80]}”")
    return None


def mentions_an_error(page: Page) -> bool:
    opening = islice(page.document.iter_elements(("h2", "h3", "p")), _OPENING_PARAGRAPHS)
    return any(_ERROR.search(element.text[:_SHORT_PAGE]) for element in opening)
