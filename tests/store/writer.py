"""A process that stores pages: `python -m tests.store.writer DATABASE NAME`."""

import sys

from sigcrawl.records import Host
from sigcrawl.store.reports import SiteKey
from sigcrawl.store.writing import Store
from tests.store.building import COMPLETE, fetched, listing, offer, program

PAGES = 25
RECORDS_A_PAGE = 8


def write(location, name):
    """A shop of its own, and its own pages about meetings that every writer tells of."""
    with Store.open(location) as store:
        run_id = store.start_run("crawl")
        sig, shop = (store.open_site(run_id, SiteKey(kind, name)) for kind in ("talks", "offers"))
        for page in range(PAGES):
            records = range(page * RECORDS_A_PAGE, (page + 1) * RECORDS_A_PAGE)
            titles = (f"並列計算の研究 {number}" for number in records)
            sig.save(fetched(f"{name}/{page}", program(*titles, hosts=(Host("並列処理研究会", page),))))
            shop.save(fetched(f"{name}/{page}", listing(*(offer(f"筆 {number}", 100) for number in records))))
            print(page, flush=True)
        sig.close(COMPLETE)
        shop.close(COMPLETE)
        store.finish_run(run_id)


if __name__ == "__main__":
    write(*sys.argv[1:])
