"""Which of a SIG's links are likeliest to lead to programs."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from sigcrawl.page import Element, Link, Page
from sigcrawl.page.scripted_links import scripted_links
from sigcrawl.page.urls import without_origin
from sigcrawl.records.ranks import Rank

_LONGEST_LABEL = 200
_PROGRAM = re.compile(
    r"プログラム(?!委員)|発表一覧|講演一覧|タイムテーブル|(?<![a-z])(?:prog(?:ram(?:me)?s?)?|timetable)(?![a-z])(?!.committee)"
)
_MEETINGS = re.compile(
    r"第 ?[\d〇一二三四五六七八九十百]+ ?回|(?:19|20)\d\d|(?:令和|平成|昭和) ?[\d元]|\d(?:st|nd|rd|th)\b"
    r"|研究会|発表会|講演会|例会|大会|開催|過去|これまで|今後|次回|予定|年度|日程|記録|履歴|一覧"
    r"|シンポジウム|ワークショップ|セミナー|イベント|アーカイブ|バックナンバー|スケジュール"
    r"|meeting|event|seminar|workshop|sympos|archive|schedule|history|previous|upcoming|kenkyukai"
    r"|(?<![a-z])past|[a-z]\d{2,3}(?:\.html?|/)?$"
)
_UNLIKELY = re.compile(
    r"募集|申込|申し込み|投稿|入会|規約|規程|会則|委員|幹事|役員|表彰|受賞|問い?合わ?せ|アクセス|リンク|ログイン"
    r"|(?<![a-z])(?:cfp|call.for|about|contact|privacy|committee|members?|awards?|tags?|links?|search)(?![a-z])"
)
_PDF = re.compile(r"[^?#]*\.pdf(?:[?#]|$)", re.IGNORECASE)
_PAPER = re.compile(
    r"論文|予稿|原稿|資料|スライド|申込|募集|(?<![a-z])(?:paper|slides?|cfp|form|template)(?![a-z])"
)
# A paper's title may well have "program" in it, but does not end with it.
_PROGRAM_LABEL = re.compile(
    r"""(?: プログラム | 発表一覧 | 講演一覧 | タイムテーブル | 次第 | 日程表? | スケジュール
        | 開催(?:案内|通知) | (?<![a-z])(?:program(?:me)? | timetable | schedule | agenda)
        | 第\ ?[\d〇一二三四五六七八九十百]+\ ?回(?:.{0,30}(?:会|シンポジウム|セミナー|ワークショップ))?
    )(?: \([^()]{0,20}\) | \W | \d | pdf | [km]b | \w{0,2}版 | ファイル | 詳細 | 一覧 | 案 | [のはを] | こちら
        | から | です | ダウンロード | in | is | here | download | file )*+$""",
    re.VERBOSE,
)
_PROGRAM_FILE = re.compile(
    r"(?<![a-z])(?:prog|prg|pgm|timetable|schedule|agenda)(?![a-z])|program(?!m[^e])|プログラム"
)
_OTHER_TIME = re.compile(r"[次前]回|過去|昨年|最新|併[催設]|latest|next|previous|past|last|\d\d")
_EMPTY_LABEL = re.compile(r"(?:\W|\d|pdf|[km]b|版|ファイル|こちら|ここ|詳細|ダウンロード|here|download)*+")
# Wikis and blogs offer each page again as a form, a history or a feed.
_TOOLS = re.compile(
    r"[?&;](?:cmd|plugin|action|do)=(?:edit|diff|backup|freeze|unfreeze|attach|template|rename|newpage|related"
    r"|rss|search|source|history|revisions|login|logout|delete|info|raw|export\w*)\b"
    r"|[?&;](?:replytocom|share|oldid|diff|ical|feed)=|/(?:feed|rss|trackback|wp-json|wp-admin|log(?:in|out))(?:[/?]|$)"
    r"|/(?:wp-login|xmlrpc)\.php"
)
_SURE_TOOL = re.compile("cmd=|plugin=|edit|freeze|rename|delete|log(?:in|out)")


def ranked_links(page: Page) -> list[tuple[str, Rank]]:
    """The page's links as written, less those to a site's tools, and to PDFs that are no programs."""
    links = (link for link in (*page.links, *scripted_links(page)) if not link.href.startswith("#"))
    return [(link.href, rank) for link in links if (rank := _rank(link)) is not None]


def program_links(page: Page) -> list[str]:
    """As written: its embedded pages, and the links outside its menus that call themselves a program."""
    hrefs = []
    for link in page.links:
        label = _folded(link.text[:_LONGEST_LABEL])
        if _EMPTY_LABEL.fullmatch(label):
            label = _words_before(link.element)[-_LONGEST_LABEL:]
        is_named = _PROGRAM.search(label) and _PROGRAM_LABEL.search(label) and not _OTHER_TIME.search(label)
        if (is_named or link.element.tag == "iframe") and not link.element.closest("nav, aside, footer"):
            hrefs.append(link.href)
    return hrefs


def rank_of_address(url: str) -> Rank | None:
    return _rank_of_pdf("", url) if _PDF.match(url) else _rank_of("", without_origin(url))


def speaks_of_meetings(text: str) -> bool:
    return any(words.search(_folded(text)) for words in (_PROGRAM, _MEETINGS))


def _rank(link: Link) -> Rank | None:
    is_pdf = _PDF.match(link.href)
    if link.element.tag == "iframe" and not is_pdf:
        return Rank.LIKELY
    text = link.text
    if not text and (picture := link.element.select_one("[alt]")):
        text = picture.attr("alt") or ""
    if not is_pdf:
        return _rank_of(text[:_LONGEST_LABEL], link.href)
    if _EMPTY_LABEL.fullmatch(_folded(text)):
        text = f"{_words_before(link.element)} {text}"
    return _rank_of_pdf(text[-_LONGEST_LABEL:], link.href)


def _words_before(link: Element) -> str:
    """What a link that only says "PDF" stands behind."""
    for node in (link, *islice(link.ancestors, 2)):
        for sibling in islice(node.previous_siblings, 4):
            if not _EMPTY_LABEL.fullmatch(words := _folded(sibling.text)):
                return words
    return ""


@lru_cache(maxsize=4096)
def _rank_of_pdf(text: str, href: str) -> Rank | None:
    # Papers are often kept in the program's folder, so only the file's own name counts.
    label, name = _folded(text), _folded(unquote(href.partition("?")[0].rpartition("/")[2]))
    if named := _PROGRAM_LABEL.search(label):
        return None if _PAPER.search(name) or _PAPER.search(label, named.start()) else Rank.BEST
    return Rank.BEST if _PROGRAM_FILE.search(name) and not _PAPER.search(f"{label} {name}") else None


@lru_cache(maxsize=4096)  # a site's menus are on every page
def _rank_of(text: str, href: str) -> Rank | None:
    if _TOOLS.search(f"/{href}"):  # a parameter of such a name may yet choose a meeting
        return Rank.UNLIKELY if _PROGRAM_LABEL.search(_folded(text)) and not _SURE_TOOL.search(href) else None
    words = _folded(f"{text} {unquote(href[-_LONGEST_LABEL:])}")
    if _PROGRAM.search(words):
        return Rank.BEST
    if _UNLIKELY.search(words):
        return Rank.UNLIKELY
    return Rank.LIKELY if _MEETINGS.search(words) else Rank.UNKNOWN


@lru_cache(maxsize=4096)
def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())
