"""Downloader middlewares for politeness and safety, and one spider middleware."""
