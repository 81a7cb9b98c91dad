"""What a format file says."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from sigcrawl.records import MEETING_ITEMS, Kind
from sigcrawl.wrapper.delimiters import Delimiter, compile_delimiters

SOF = "SOF"
EOF = "EOF"
SKIP = "_"

Row = dict[str, str]  # the raw text of one record, by item

ITEMS: dict[Kind, tuple[str, ...]] = {
    "talks": (*MEETING_ITEMS, "session", "date", "time", "title", "authors", "affiliation", "abstract"),
    "offers": ("name", "price", "list_price", "url", "image", "availability", "gtin"),
}
# What makes a record. The first names it.
REQUIRED: dict[Kind, tuple[str, str]] = {"talks": ("title", "authors"), "offers": ("name", "price")}

_SLOT = re.compile(r"\{ ?(\w[\w-]*+) ?\}")
_CONTAINER = re.compile(r"\s*<([a-z][a-z0-9]*)")


@dataclass(frozen=True)
class Bounds:
    """The source after the `h_num`th `head` in the page, up to the `t_num`th `tail` after that."""

    head: str = SOF
    tail: str = EOF
    h_num: int = 1
    t_num: int = 1

    @cached_property
    def delimiters(self) -> list[Delimiter]:
        return compile_delimiters([self.head, self.tail])


@dataclass(frozen=True)
class Pattern:
    """DELIMITER {ITEM} DELIMITER … {ITEM} DELIMITER."""

    text: str

    @cached_property
    def items(self) -> list[str]:
        return _SLOT.findall(self.text)

    @cached_property
    def literals(self) -> list[str]:
        """The text around the items: one more than there are items."""
        return _SLOT.split(self.text)[::2]

    @cached_property
    def named(self) -> list[int]:
        """Which items are kept."""
        return [at for at, item in enumerate(self.items) if item != SKIP]

    @cached_property
    def lead(self) -> int:
        """Which item places a match: the first that a record needs, or else the first that is kept."""
        needed = [at for at in self.named if any(self.items[at] in items for items in REQUIRED.values())]
        return (needed or self.named or [0])[0]

    @cached_property
    def delimiters(self) -> list[Delimiter]:
        """A pattern that starts with an item starts where its last delimiter ended the record before."""
        first, *rest = compile_delimiters(self.literals)
        return [first if self.literals[0] else rest[-1], *rest]

    @cached_property
    def element_tags(self) -> re.Pattern[str] | None:
        """Where the pattern is one whole element, such as `<li>…</li>`, the tags of that element's name."""
        text = self.text.lower().rstrip()
        opening = _CONTAINER.match(text)
        if not opening or not text.endswith(f"</{opening[1]}>"):
            return None
        tags = re.compile(rf"<(/?){opening[1]}[\s>{{]")
        depth, depths = 0, []
        for closing in tags.findall(text):
            depth += -1 if closing else 1
            depths.append(depth)
        return tags if depths.count(0) == 1 and depths[-1] == 0 else None


@dataclass(frozen=True)
class Format:
    kind: Kind
    patterns: tuple[Pattern, ...]
    region: Bounds = field(default_factory=Bounds)
    commondata: dict[str, Bounds] = field(default_factory=dict)
    context: tuple[Pattern, ...] = ()
    ignore: tuple[Pattern, ...] = ()
    urls: tuple[str, ...] = ()
    name: str = ""
    path: str = ""

    def listed_patterns(self) -> dict[str, tuple[Pattern, ...]]:
        """By their key in the file."""
        return {"patterns": self.patterns, "context": self.context, "ignore": self.ignore}
