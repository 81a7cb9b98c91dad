"""A program by a format, with what no format has items for: its status, and mentions of other meetings."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from sigcrawl.miner.labels import Labeller
from sigcrawl.page import Page, text_runs
from sigcrawl.records import Fields
from sigcrawl.talks.layout.lines import labelled_lines
from sigcrawl.talks.layout.pieces import pieces_of
from sigcrawl.talks.meeting.mentions import find_mentions
from sigcrawl.talks.meeting.moves import may_give_status, status_in
from sigcrawl.talks.meeting.stated_dates import SENTENCE_END
from sigcrawl.talks.meeting.surroundings import Surroundings
from sigcrawl.talks.titles.cleaning import clean_title
from sigcrawl.wrapper import drift
from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.cards import RecordCards
from sigcrawl.wrapper.drift import Checked
from sigcrawl.wrapper.notation import Row

_PROGRAM = "\ufffc"  # stands for all the talks
_FEWEST_BADGES = 3


def read(application: Application, mined: Callable[[], Fields]) -> Checked:
    common, rows = application.fields.common, drift.record_rows(application)
    if not rows:
        doubts = drift.doubts_about_no_rows(RecordCards(application), bool(mined().rows))
        # Such a page announces a meeting or lists several, which the miner reads.
        said = {key: text for key, text in mined().common.items() if key.removesuffix("_basis") not in common}
        return Checked(replace(mined(), common=said | common, rows=[]), doubts)
    doubts = [
        *drift.doubts_about_rows(application, rows),
        *_doubts_about_badges(application),
        *drift.doubts_about_unread(application, rows, RecordCards(application).unread_texts()),
    ]
    if _has_status_notice(application) and (status := mined().common.get("status")):
        common = common | {"status": status}
    return Checked(Fields(common, rows, _mentions(application)), doubts)


def _doubts_about_badges(application: Application) -> Iterator[str]:
    """Words that end several titles, in an element of their own, are no part of them."""
    endings: Counter[str] = Counter()
    for record, row in zip(application.records, application.fields.rows, strict=True):
        texts = application.source.text_nodes(*record.span("title"))
        last, title = texts[-1].strip() if len(texts) > 1 else "", row.get("title", "")
        if last.isalpha() and not title.endswith(f"\n{last}"):  # which is only a wrapped title
            endings[last] += clean_title(title).endswith(last)
    for words, count in endings.most_common(1):
        if count >= _FEWEST_BADGES:
            yield f"{{title}} ends in {drift.quoted(words)} in {count} records"


def _has_status_notice(application: Application) -> bool:
    source, end = application.source, application.records[0].first_value
    lines = source.text(0, end).split("\n") if may_give_status(source.markup[0:end]) else ()
    return any(status_in(sentence) for line in lines for sentence in SENTENCE_END.split(line))


def _mentions(application: Application) -> list[Row]:
    """They are read as the miner reads them, from the page with its talks cut out."""
    source, records = application.source, application.records
    before, after = source.markup[: records[0].start], source.markup[records[-1].end :]
    page = Page(f"{before}<br>{_PROGRAM}<br>{after}".encode(errors="replace"), charset="utf-8")
    pieces = pieces_of(labelled_lines(text_runs(page.root), Labeller()), "")
    at = next((at for at, piece in enumerate(pieces) if _PROGRAM in piece.whole), len(pieces))
    return find_mentions(Surroundings(pieces, range(at, at + 1), [], page.title)).fields
