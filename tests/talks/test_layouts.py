import pytest
from hypothesis import given, settings

from tests.talks.programs import TIMED, UNTIMED, page_of, programs, read, styles, unspaced


@pytest.mark.parametrize("layout", TIMED | UNTIMED)
@settings(max_examples=25)
@given(entries=programs(), style=styles)
def test_the_same_talks_come_out_of_every_layout(layout, entries, style):
    program = read(page_of((TIMED | UNTIMED)[layout](entries, style), style))

    found = {(*unspaced(talk), talk.date, talk.start) for talk in program.talks}
    assert found == {(*unspaced(e), "2024-03-15", e.start if layout in TIMED else None) for e in entries}
    assert len(program.talks) == len(entries)
    assert (program.meeting.hosts[0].number, program.meeting.venue) == (12, "霧ヶ丘市民会館")
