"""Scrapy extensions: the run and its exit status, the report, and lenient HTTP."""
