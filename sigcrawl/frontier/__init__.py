"""Which pages a crawl takes, and what it reports. docs/pages.md gives the rules."""

from sigcrawl.frontier.site_crawl import SiteCrawl, Validators
from sigcrawl.frontier.targets import Target

__all__ = ["SiteCrawl", "Target", "Validators"]
