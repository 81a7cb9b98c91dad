from tests.crawl.conftest import names, project, serve, site

__all__ = ["names", "project", "serve", "site"]
