"""Scrapy's settings: safe and polite by default. Yours go in data/settings.toml, or after `-s`."""

import os

from sigcrawl import limits

# Scrapy's cookie middleware would download the public suffix list. This makes it use its own copy.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

BOT_NAME = "sigcrawl"
SPIDER_MODULES = ["sigcrawl.spiders"]
NEWSPIDER_MODULE = "sigcrawl.spiders"
COMMANDS_MODULE = "sigcrawl.crawling.commands"
ADDONS = {"sigcrawl.crawling.setup.SettingsAddon": 0}

DOWNLOADER_MIDDLEWARES = {
    "sigcrawl.middlewares.conditional.ConditionalMiddleware": 60,
    "sigcrawl.middlewares.browser.BrowserMiddleware": 70,
    "sigcrawl.middlewares.login.LoginMiddleware": 310,
    "sigcrawl.middlewares.pace.PaceMiddleware": 510,
    "sigcrawl.middlewares.failing_hosts.FailingHostsMiddleware": 520,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "sigcrawl.middlewares.retry.BackoffRetryMiddleware": 550,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": None,
    "sigcrawl.middlewares.proxy.ProxyMiddleware": 750,
    # These two come late, to judge a request as other middlewares have left it.
    "sigcrawl.middlewares.guard.AddressGuardMiddleware": 830,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "sigcrawl.middlewares.robots.RobotsMiddleware": 840,
}
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True  # so that a body which fails to decompress is retried
SPIDER_MIDDLEWARES = {"sigcrawl.middlewares.receipts.ReceiptMiddleware": 0}
EXTENSIONS = {
    "sigcrawl.extensions.run.RunExtension": 100,
    "sigcrawl.extensions.report.ProgressExtension": 90,
    "sigcrawl.extensions.leniency.LeniencyExtension": 0,
}
ITEM_PIPELINES = {
    "sigcrawl.pipelines.extract.ExtractPipeline": 100,
    "sigcrawl.pipelines.normalise.NormalisePipeline": 200,
    "sigcrawl.pipelines.store.StorePipeline": 300,
    "sigcrawl.pipelines.export.ExportPipeline": 900,
}
FEED_EXPORTERS = {"csv": "sigcrawl.pipelines.csv_rows.RecordCsvExporter"}
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"

USER_AGENT = "sigcrawl/0.2 (a crawler of meeting programs and shop listings; obeys robots.txt)"
# Scrapy's default asks for English, which makes some sites translate their names and prices.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.1"}
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1.0
DOWNLOAD_DELAY_JITTER = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 4
CONNECTION_KEEPALIVE_TIMEOUT = 4  # just under the five seconds after which many servers hang up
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
