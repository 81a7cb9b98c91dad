import json
from dataclasses import replace

from sigcrawl.records import Host, Meeting, Program
from sigcrawl.records.programs import Basis, Mention
from sigcrawl.store.reports import SiteKey
from tests.store.building import program

SIG = "並列処理研究会"


def meetings(*numbers):
    return {
        f"https://sig.example/{n}": program(
            f"疎行列積の自動並列化 その{n}", number=n, day=f"{1990 + n % 30}-03-15"
        )
        for n in numbers
    }


def test_each_missing_number_is_a_gap_at_the_address_of_the_meeting_before(archive):
    archive.night(meetings(3, 4, 7, 8))

    assert archive.rows("SELECT site, kind, sig, number, url FROM gaps ORDER BY number") == [
        ("pp", "missing_number", SIG, 5, "https://sig.example/4"),
        ("pp", "missing_number", SIG, 6, "https://sig.example/4"),
    ]


def test_a_number_that_another_site_has_is_no_gap(archive):
    archive.night(meetings(3, 5))
    archive.night(meetings(4), site=SiteKey("talks", "mirror"))

    assert archive.rows("SELECT * FROM gaps") == []


def test_a_very_wide_hole_is_one_gap(archive):
    archive.night(meetings(3, 905))

    assert archive.values("SELECT detail FROM gaps") == ["no meeting between No. 3 and No. 905"]


def test_a_guest_sigs_other_meetings_are_no_gaps(archive):
    archive.night(
        {
            f"https://sig.example/{own}": program(
                title, hosts=(Host(SIG, own), Host("音声研究会", guest)), day=f"{2000 + own}-03-15"
            )
            for own, guest, title in ((1, 20, "型推論による競合検出"), (2, 25, "省電力な仕事盗み取り"))
        }
    )

    assert archive.rows("SELECT * FROM gaps") == []


def test_the_command_lists_an_unread_program_and_an_undated_meeting(archive, sigcrawl):
    unread = replace(program(sig=None), looks_like_program=True)
    archive.night(
        {"https://sig.example/a": program("型推論による競合検出", number=2), "https://sig.example/b": unread}
    )

    printed = sigcrawl("gaps", "--db", archive.location, "--json").stdout.splitlines()

    assert [(gap["kind"], gap["url"]) for gap in map(json.loads, printed)] == [
        ("no_date", "https://sig.example/a"),
        ("no_talks", "https://sig.example/b"),
    ]
    assert "https://sig.example/b" in sigcrawl("gaps", "--db", archive.location, "--site", "pp").stdout
    assert 'did you mean "pp"' in sigcrawl("gaps", "--db", archive.location, "--site", "ppp").stderr


def test_an_archives_bare_number_is_the_sites_own_though_the_program_names_a_co_host(archive):
    days = {number: f"{2000 + number}-03-15" for number in range(1, 14)}
    pages = {
        f"https://sig.example/{number}": program(f"第{number}の研究の中間報告", number=number, day=day)
        for number, day in days.items()
    }
    pages["https://sig.example/6"] = program("型推論による競合検出", sig="音声研究会", day=days[6])
    row = Mention(Meeting(hosts=(Host(None, 6),), name_basis=Basis.LISTED), ("https://sig.example/6",))
    archive.night(pages | {"https://sig.example/past": Program(Meeting(), (), (row,))})

    joint = "SELECT s.sig, s.number FROM meeting_sigs AS s JOIN meetings AS m USING (meeting_id)"
    assert archive.rows(f"{joint} WHERE m.number = 6 ORDER BY position") == [(SIG, 6), ("音声研究会", None)]
    assert archive.rows("SELECT * FROM gaps") == []
