"""The two spiders. A spider of your own may go in this folder too: see docs/scrapy.md."""
