from datetime import datetime, timedelta

import pytest

from tests.crawl.conftest import names, project, serve, site

__all__ = ["names", "project", "serve", "site"]


@pytest.fixture
def week_later(monkeypatch):
    """Call it to move the store's clock on by eight days."""

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=8)

    return lambda: monkeypatch.setattr("sigcrawl.store.times.datetime", Later)
