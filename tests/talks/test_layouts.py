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


@pytest.mark.parametrize(
    ("legend", "speaker"),
    [
        ("", "<sup>○</sup>{}"),
        ("", "{}<sup>○</sup>"),
        ("", "<b>{}</b>"),
        ("†は発表者", "{}†"),
        ("<style>.s{text-decoration: underline}</style>", "<span class=s>{}</span>"),
    ],
)
def test_the_speaker_may_be_marked_in_many_ways(legend, speaker):
    people = f"鷹村奏一（霧丘大），{speaker.format('鷺山栞子')}（見本大）"
    items = f"<li>霧の粒径を測る装置の試作<br>鳩川楠雄（見本大）<li>霧の発生を予測する手法の提案<br>{people}"
    program = read(f"<h1>第3回研究会</h1><p>{legend}<ol>{items}</ol>")

    authors = [(author.name, author.speaker) for author in program.talks[1].authors]
    assert authors == [("鷹村奏一", False), ("鷺山栞子", True)]


@pytest.mark.parametrize("rest", ["案\n      ", "案と評価\u3000"])
def test_a_title_may_be_wrapped_in_its_last_word(rest):
    start = "霧の発生を予測するための気象観測データを用いた手法の提"

    program = read(f"<pre>10:00 {start}\n      {rest}○鷹村奏一(霧丘大), 鷺山栞子(見本大)</pre>")

    assert [(talk.title, len(talk.authors)) for talk in program.talks] == [(start + rest.strip(), 2)]


def test_a_star_that_stands_for_equal_work_marks_no_speaker():
    talk = "<p>10:00 Reading Water Levels from Photographs<br>Mara Okonkwo*, Wei Li (Example Labs)"

    [starred], [explained] = read(talk).talks, read(f"{talk}<p>* Equal contribution").talks

    assert (starred.authors[0].speaker, explained.authors[0].speaker) == (True, False)


@pytest.mark.parametrize(
    "speakers",
    [
        "<p>Wei Li (Example Labs)<p>Mara Okonkwo (Elmwood University)",
        "<p>Wei Li (Example Labs), Sam Young (Sample Inc.), and Mara Okonkwo (Elmwood University)",
        "<table><tr><td>Wei Li<td>Example Labs<tr><td>Mara Okonkwo<td>Elmwood University</table>",
    ],
)
def test_a_list_of_speakers_gives_their_affiliations(speakers):
    talks = "<p>10:00 Mara Okonkwo<br>On the stability of sand piles<p>11:00 Wei Li<br>How to weigh the snow"

    program = read(f"<h2>Our guests</h2>{speakers}<h2>Program</h2>{talks}")

    assert [talk.authors[0].affiliation for talk in program.talks] == ["Elmwood University", "Example Labs"]
