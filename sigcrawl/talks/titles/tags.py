"""Tags learned from a page's titles: `(contributed)` on several of them is no part of any."""

import re
from collections import defaultdict

from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.layout.repeats import LEAST_REPEATS

_TAGS = (
    re.compile(r"[(（\[［<＜](?<=[^(].)[^()（）\[\]［］<>＜＞\n]{1,30}[)）\]］>＞]$"),
    re.compile(r",(?<=\S,)\ [A-Z][A-Za-z&]{1,11}\ ?'?\d{2,4}$"),  # where it appeared: , CONF2021
    re.compile(r"^[(（<＜][^()（）<>＜＞\n]{1,20}[)）>＞]\s*(?=\S)"),
)
_PART_NUMBER = re.compile(r"[^\w#]*(?:その|第|Part ?)?[\dIVXⅠ-Ⅻ一二三四五]+[報回部]?\W*")
_DIGITS = re.compile(r"(?<!\d)\d{1,3}(?!\d)")  # no year
_LEAST_TITLES = 4
_MOSTLY = 0.6


def without_tags(titles: list[str]) -> list[str]:
    """A tag goes if it is on several titles, whatever its number, or if most have a tag in its place."""
    titles = titles.copy()
    for pattern in _TAGS:
        tagged = defaultdict[str, dict[int, str]](dict)
        for at, title in enumerate(titles):
            tag = pattern.search(title)
            if tag and not _PART_NUMBER.fullmatch(tag[0]) and affiliation_score(tag[0]) < ORGANISATION:
                form = _DIGITS.sub("9", tag[0].strip())
                tagged[form][at] = title[: tag.start()].rstrip() + title[tag.end() :]
        are_the_rule = sum(map(len, tagged.values())) >= max(_MOSTLY * len(titles), _LEAST_TITLES)
        for tag_text, bodies in tagged.items():
            # Each title may have its own translation in brackets.
            if len(set(bodies.values())) >= LEAST_REPEATS or (are_the_rule and tag_text.count(" ") < 2):
                for at, body in bodies.items():
                    titles[at] = body
    return titles
