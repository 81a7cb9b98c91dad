"""Three nights in which a little of everything happens."""

from dataclasses import replace

from sigcrawl.records import Author, Host, Talk
from sigcrawl.store.reports import Ending, Problem
from tests.store.building import SHOP, listing, offer, program

YAMADA, SATO = Author("山田 太郎", "北都大学", speaker=True), Author("佐藤 花子", "南港大学")
PARALLEL = Talk("疎行列積の自動並列化", (YAMADA, SATO), start="10:00")
HASHING = Talk("分散ハッシュ表の負荷均等化", (SATO,))
JOINT = program(PARALLEL, hosts=(Host("並列処理研究会", 7), Host("画像符号研究会", 31)), day="2023-03-15")

MEETINGS = {"https://sig.example/7": JOINT, "https://sig.example/next": program(number=99, day="2199-03-15")}
SHELF = {"https://shop.example/": listing(offer("万年筆", 2500, "pen"))}


def tell(archive):
    archive.night(MEETINGS | {"https://sig.example/7": replace(JOINT, talks=(PARALLEL, HASHING))})
    archive.night(MEETINGS)
    archive.night(
        {"https://shop.example/": listing(offer("万年筆", 3000, "pen"), offer("インク", "8.5", "ink"))}
    )
    archive.open_site(SHOP).close(Ending(False, failed=True, problems=[Problem("refused", None, "HTTP 403")]))
    archive.night(SHELF)
