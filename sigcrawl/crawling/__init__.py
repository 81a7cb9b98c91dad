"""What a crawl does between a site list and the pipelines: which pages, how fast, and how it went."""
