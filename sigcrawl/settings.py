"""Scrapy's settings: safe and polite by default. `crawling/setup.py` adds what only the two spiders need."""

from sigcrawl import limits

BOT_NAME = "sigcrawl"
SPIDER_MODULES = ["sigcrawl.spiders"]
COMMANDS_MODULE = "sigcrawl.crawling.commands"

ITEM_PIPELINES = {
    "sigcrawl.pipelines.extract.ExtractPipeline": 100,
    "sigcrawl.pipelines.normalise.NormalisePipeline": 200,
    "sigcrawl.pipelines.store.StorePipeline": 300,
    "sigcrawl.pipelines.export.ExportPipeline": 900,
}
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"

USER_AGENT = "sigcrawl/0.1 (a crawler of meeting programs and shop listings; obeys robots.txt)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1.0
DOWNLOAD_DELAY_JITTER = 0
RETRY_TIMES = 2

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = dict.fromkeys(("data", "file", "ftp", "ftps", "s3"))
DOWNLOAD_MAXSIZE = limits.PAGE_BYTES
DOWNLOAD_TIMEOUT = limits.DOWNLOAD_SECONDS
SIGCRAWL_SITE_SECONDS = limits.SITE_SECONDS
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "WARNING"
LOG_VERSIONS: list[str] = []
