"""`scrapy crawl`, with an exit status that tells. Scrapy's own gives 0 when every download failed."""

import argparse
import sys

from scrapy.commands import crawl as scrapy_crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.crawling.gc_tuning import collect_rarely
from sigcrawl.errors import ConfigError, Exit, SigcrawlError


class Command(scrapy_crawl.Command):
    requires_crawler_process = False

    def short_desc(self) -> str:
        return "Crawl the SIGs (sigpro) or the shops (shops) into the database, or run a spider of your own"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("name one spider, such as sigpro or shops")
        assert self.settings is not None
        collect_rarely()
        try:
            from sigcrawl.crawling.run import KINDS, crawl_by_name

            if args[0] in KINDS:
                self.exitcode = crawl_by_name(args[0], opts.spargs, self.settings).status
            else:
                self.exitcode = _run_users_spider(args[0], opts.spargs, self.settings)
        except SigcrawlError as error:
            print(f"sigcrawl: {error}", file=sys.stderr)
            self.exitcode = error.status
        except KeyboardInterrupt:
            print("sigcrawl: interrupted", file=sys.stderr)
            self.exitcode = Exit.FAILED


def _run_users_spider(name: str, arguments: dict[str, str], settings: Settings) -> int:
    from sigcrawl.crawling.setup import load_settings
    from sigcrawl.extensions.run import EXIT_STATUS

    process = AsyncCrawlerProcess(load_settings(settings))
    if name not in (names := process.spider_loader.list()):
        raise ConfigError(f"unknown spider {unknown_name(name, names)}")
    crawler = process.create_crawler(name)
    crawling = process.crawl(crawler, **arguments)
    process.start()
    if crawling.done():
        crawling.result()
    if crawler.stats.get_value("finish_reason") == "start_error":
        return Exit.FAILED
    return int(crawler.stats.get_value(EXIT_STATUS, Exit.OK))
