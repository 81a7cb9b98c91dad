"""`scrapy crawl`, with an exit status that tells. Scrapy's own gives 0 when every download failed."""

import argparse
import sys

from scrapy.commands import crawl as scrapy_crawl
from scrapy.exceptions import UsageError

from sigcrawl.crawling.garbage import collect_rarely
from sigcrawl.errors import Exit, SigcrawlError


class Command(scrapy_crawl.Command):
    requires_crawler_process = False

    def short_desc(self) -> str:
        return "Crawl the SIGs (sigpro) or the shops (shops) into the database"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("name one spider: sigpro or shops")
        assert self.settings is not None
        collect_rarely()
        try:
            from sigcrawl.crawling.run import crawl_by_name
            from sigcrawl.crawling.setup import changed_in

            self.exitcode = crawl_by_name(args[0], opts.spargs, changed_in(self.settings)).status
        except SigcrawlError as error:
            print(f"sigcrawl: {error}", file=sys.stderr)
            self.exitcode = error.status
        except KeyboardInterrupt:
            print("sigcrawl: interrupted", file=sys.stderr)
            self.exitcode = Exit.FAILED
