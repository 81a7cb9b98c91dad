"""The data that a page carries for programs: JSON-LD, microdata, and the JSON that its scripts start from."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sigcrawl.page.document import Page

# Where JSON may start in a script: at its head, after `=` or `(`, or in a string that holds more JSON.
_START = re.compile(r"""(?:^|[=(]|(?<![\w"])\w{1,4}:)\s*(?=\[?\s*\{\s*"|\[\s*[\d"]|"[\[{])""", re.MULTILINE)
_DECODER = json.JSONDecoder(strict=False)
_MOST_FALSE_STARTS = 200  # the decoder's error counts the lines before it, which is slow in a long script


def marked_up(page: Page) -> list[Any]:
    """The top-level items of the page's JSON-LD and microdata, the latter in the shape of the former."""
    with_microdata = page.document.select_one("[itemscope]")
    items = [*page.document.json_ld(), *(page.document.microdata() if with_microdata else ())]
    return list(map(_as_json_ld, items))


def _as_json_ld(item: Any) -> Any:
    if not hasattr(item, "properties"):
        return item
    properties = {name: list(map(_as_json_ld, values)) for name, values in item.properties.items()}
    return {
        "@type": item.type,
        **{name: each[0] if len(each) == 1 else each for name, each in properties.items()},
    }


def script_data(page: Page, mentioning: re.Pattern[str]) -> Iterator[Any]:
    """The JSON in scripts and in `data-` attributes that mention something. No script is run."""
    holders = page.document.select("[data-page], [data-props], [data-state], [data-react-props]")
    texts = [
        *(script.text for script in page.document.iter_elements("script")),
        *(holder.attr(name) or "" for holder in holders for name in holder.attrs),
    ]
    for text in texts:
        yield from _json_in(text, mentioning)


def _json_in(text: str, mentioning: re.Pattern[str]) -> Iterator[Any]:
    at = false_starts = 0
    worth_reading = mentioning.search(text)
    while worth_reading and false_starts < _MOST_FALSE_STARTS and (start := _START.search(text, at)):
        at = start.end() + 1
        false_starts += 1
        with suppress(ValueError, RecursionError):
            value, at = _DECODER.raw_decode(text, start.end())
            false_starts -= 1
            yield value
            for inner in value if isinstance(value, list) else [value]:
                if isinstance(inner, str):
                    yield from _json_in(inner, mentioning)
