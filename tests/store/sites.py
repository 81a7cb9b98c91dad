"""Invented meeting sites, read from their markup as a crawl reads them."""

from itertools import count, product, starmap

from sigcrawl.extraction import read_page
from sigcrawl.page import Page
from sigcrawl.store.reports import Fetched
from sigcrawl.wrapper import Formats
from tests.store.building import SIG

HOST = "https://sig.example"
_SUBJECTS = ("樹木の年輪", "海底の砂紋", "古文書の墨", "渡り鳥の声", "氷河の亀裂", "火山の噴煙", "湖底の花粉")
_METHODS = (
    "音波で数える試み",
    "画像から推定する手法",
    "自動で分類するシステムの開発",
    "長期に観測した結果の分析",
)
_ENGLISH_SUBJECTS = (
    "Tree Rings",
    "Sand Ripples",
    "Old Ink",
    "Bird Calls",
    "Glacier Cracks",
    "Ash Plumes",
    "Pollen",
)
_ENGLISH_METHODS = (
    "Counting {} by Sound",
    "Estimating {} from Images",
    "A System for Sorting {}",
    "On Observing {}",
)
_FAMILIES = {"鷹村": "Takamura", "鷺山": "Sagiyama", "森川": "Morikawa", "岡部": "Okabe", "早瀬": "Hayase"}
_GIVEN = {
    "奏一": "Soichi",
    "栞子": "Shioriko",
    "直人": "Naoto",
    "里奈": "Rina",
    "健吾": "Kengo",
    "美穂": "Miho",
}
_PEOPLE = [(f"{f} {g}", f"{_GIVEN[g]} {_FAMILIES[f]}") for g, f in product(_GIVEN, _FAMILIES)]


def title(number, english=False):
    if english:
        return _ENGLISH_METHODS[number % 4].format(_ENGLISH_SUBJECTS[number % 7])
    return f"{_SUBJECTS[number % 7]}を{_METHODS[number % 4]}"


def talks(first=0, size=4, english=False, timed=True):
    """Talks are known by their numbers, which must be below 28."""
    rows = []
    for number, hour in zip(range(first, first + size), count(10)):
        names = ", ".join(_PEOPLE[(number + 11 * n) % 30][english] for n in range(1 + number % 3))
        place = " (Kirioka University)" if english else "（霧丘大学）"
        time = f"{hour}:00-{hour}:30 " if timed else ""
        rows.append(f"<p>{time}<b>{title(number, english)}</b><br>{names}{place}</p>")
    return "".join(rows)


def _page(path, html):
    return Page(f"<meta charset=utf-8>{html}</html>".encode(), HOST + path)


def read(html):
    return read_page(_page("/", html), "talks", Formats()).content


def crawl(archive, pages, site=SIG, reader=""):
    """`pages` maps paths to markup."""
    fetched = (
        Fetched(page, read_page(page, "talks", Formats()), reader) for page in starmap(_page, pages.items())
    )
    return archive.night({each.page.url: each for each in fetched}, site)


def meetings(archive, columns="number, start_date, end_date, venue, talks"):
    return archive.rows(f"SELECT {columns} FROM meetings ORDER BY coalesce(start_date, ''), number")
