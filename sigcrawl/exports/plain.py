"""Talks as a plain list, such as goes into a CV."""

from collections.abc import Iterable, Iterator

from sigcrawl.store.search.records import TalkEntry
from sigcrawl.text import clean


def as_text(talks: Iterable[TalkEntry]) -> Iterator[str]:
    """A line for each: `Authors: Title. Meeting, date.`"""
    for talk in talks:
        row = talk.row
        when = row["date"] or row["meeting_start"] or row["year"]
        parts = [
            ": ".join(filter(None, (row["authors"], row["title"]))),
            ", ".join(map(str, filter(None, (talk.meeting.name, when)))),
            talk.setback and talk.setback.capitalize(),
        ]
        sentences = (part if part.endswith((*".?!。．？！",)) else f"{part}." for part in parts if part)
        yield clean(" ".join(sentences)) + "\n"
