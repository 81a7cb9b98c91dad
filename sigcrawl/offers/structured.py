"""The names that a page's JSON-LD gives. They are evidence only: what the page shows wins."""

import json
import re
from contextlib import suppress

from sigcrawl.page import Page
from sigcrawl.text import fold

# Read by pattern, so that a stray comma or semicolon in the JSON costs nothing.
_NAME = re.compile(r'"name"\s*:\s*("(?:[^"\\]|\\.){1,600}")')
_OTHER_THING = re.compile(r'"(?:brand|author|seller|publisher|manufacturer)"\s*:\s*\{[^{}]{0,600}\}')


def marked_up_names(page: Page) -> frozenset[str]:
    names = set()
    for script in page.document.iter_elements("script"):
        if "ld+json" not in (script.attr("type") or ""):
            continue
        for written in _NAME.findall(_OTHER_THING.sub("", script.text)):
            with suppress(ValueError):
                names.add(fold(json.loads(written, strict=False)))
    return frozenset(names)
