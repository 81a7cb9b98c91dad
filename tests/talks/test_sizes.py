import pytest

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError
from tests.talks.programs import FAMILIES, GIVEN, read

TITLE = "樹木の年輪を音波で数える試み"
NAMES = [f"{family} {given}" for family in FAMILIES for given in GIVEN] * 5


@pytest.mark.parametrize("template", ["{title}<br>{people}", "{title} {people}", "{people}「{title}」"])
@pytest.mark.parametrize("count", [8, 40, len(NAMES)])
def test_an_author_list_of_any_length_is_read_whole(template, count):
    people = "，".join(f"{name}（霧丘大学）" for name in NAMES[:count])

    [talk] = read(f"<h1>第3回研究会</h1><p>10:00 {template.format(title=TITLE, people=people)}").talks

    assert (talk.title, [author.name for author in talk.authors]) == (TITLE, NAMES[:count])


@pytest.mark.parametrize(
    ("start", "line"), [("", "<p>雪"), ("", "雪<br>"), ("<pre>", "雪\n"), ("", "<b>雪</b>" * 5)]
)
def test_a_page_of_too_many_lines_is_refused(monkeypatch, start, line):
    monkeypatch.setattr(limits, "PROGRAM_LINES", 100)

    assert read(start + line * 70).talks == ()
    with pytest.raises(UnreadablePageError, match="limit of 100 lines"):
        read(start + line * 101)
