"""One meeting, once, whatever the pages and their order."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sigcrawl.records import Author, Host, Talk
from tests.store.building import COMPLETE, DAY, SIG, TITLES, Archive, fetched, program, talk

A, B, C, D = TITLES
NEXT_DAY = "2023-03-16"
OTHER_SITE = replace(SIG, id="other")

ONE_MEETING = {
    "a program and a poster list": [program(A, B, number=7, day=DAY), program(C, number=7)],
    "a name missing": [program(A, number=7, day=DAY), program(B, sig=None, number=7, day=DAY)],
    "a name spelled otherwise": [
        program(A, number=7),
        program(B, sig="情報処理学会 並列処理 研究会（ＰＰ）", number=7),
    ],
    "an abbreviation": [program(A, number=7, day=DAY), program(B, sig="SIG-PP", number=7, day=DAY)],
    "a renamed SIG's call for papers": [
        program(A, number=7, day=DAY),
        program(sig="高速計算研究会", number=7, day=DAY),
    ],
    "no number, but the name and a day": [
        program(A, number=7, day=DAY, until=NEXT_DAY),
        program(B, day=NEXT_DAY),
    ],
    "no number, but titles": [
        program(A, B, number=7, day=DAY),
        program(A, B, sig="Parallel Processing", day=DAY),
    ],
    "abstracts with no heading": [program(A, B, number=7, day=DAY), program(B, sig=None)],
    "put off": [program(A, number=7, day=DAY), program(number=7, day="2023-01-20")],
}
TWO_MEETINGS = {
    "two numbers": [program(A, number=7, day=DAY), program(A, number=8, day=DAY)],
    "two series": [program(A, number=7, day=DAY), program(B, sig="画像符号研究会", number=7, day=DAY)],
    "a series within a series": [
        program(A, number=7, day=DAY),
        program(B, sig="並列処理若手の会", number=7, day="2023-05-01"),
    ],
    "two series in two languages": [
        program(A, number=7),
        program(B, sig="Vision Workshop", number=7, day=DAY),
    ],
    "a count that restarts yearly": [program(A, number=1, day=DAY), program(B, number=1, day="2024-03-01")],
    "one talk given twice": [program(A, day=DAY), program(A, day="2023-06-01")],
    "two SIGs on one day": [program(A, day=DAY), program(B, sig="画像符号研究会", day=DAY)],
    "a vague page between": [
        program(A, number=7, day=DAY),
        program(B, number=8, day=DAY),
        program(C, day=DAY),
    ],
    "a nameless page between": [
        program(A, number=7),
        program(B, sig="画像符号研究会", number=7),
        program(C, sig=None, number=7),
    ],
}


def numbered(programs):
    return {f"page{at}": each for at, each in enumerate(programs)}


@pytest.mark.parametrize("case", ONE_MEETING)
def test_pages_that_tell_of_one_meeting(archive, case):
    archive.night(numbered(ONE_MEETING[case]))

    assert archive.values("SELECT number FROM meeting_sigs") == [7]
    assert sorted(archive.values("SELECT title FROM talks")) == sorted(
        {t.title for p in ONE_MEETING[case] for t in p.talks}
    )


@pytest.mark.parametrize("case", TWO_MEETINGS)
def test_pages_that_tell_of_two(archive, case):
    archive.night(numbered(TWO_MEETINGS[case]))
    assert archive.values("SELECT count(*) FROM meetings") == [2]


def test_a_joint_meeting_is_found_under_each_sig(archive):
    archive.night(
        {"ours": program(A, B, C, sig=None, number=7, day=DAY)}, replace(SIG, name="並列処理研究会")
    )
    archive.night({"theirs": program(A, B, D, sig="画像符号研究会", number=31, day=DAY)}, OTHER_SITE)

    assert archive.values("SELECT count(*) FROM talks") == [4]
    assert sorted(archive.rows("SELECT meeting_id, sig, number FROM meeting_sigs")) == [
        (1, "並列処理研究会", 7),
        (1, "画像符号研究会", 31),
    ]


def test_a_page_that_names_both_sigs_joins_their_meetings_and_keeps_the_talks_ids(archive):
    archive.night({"ours": program(A, number=7, day=DAY)})
    archive.night({"theirs": program(B, sig="画像符号研究会", number=31, day=DAY)}, OTHER_SITE)
    hosts = (Host("並列処理研究会", 7), Host("画像符号研究会", 31))
    archive.night({"ours": program(A, number=7, day=DAY), "joint": program(hosts=hosts, day=DAY)})

    assert archive.rows("SELECT talk_id, meeting_id, title FROM talks ORDER BY 1") == [(1, 1, A), (2, 1, B)]
    assert archive.values("SELECT meeting_id FROM meetings") == [1]


def test_the_fuller_page_settles_conflicts_and_the_other_fills_gaps(archive):
    brief = Talk(A + "。", (Author("森 一", "北都大", speaker=True),), abstract="要旨")
    full = talk(A, "森一", "林 花", start="10:00")
    archive.night(
        {
            "brief": program(brief, number=7, day=NEXT_DAY, venue="未定", title="春の会"),
            "full": program(full, B, number=7, day=DAY, venue="北都大学"),
        }
    )

    assert archive.rows("SELECT title, start_date, end_date, venue, url FROM meetings") == [
        ("春の会", DAY, DAY, "北都大学", "full")
    ]
    assert archive.rows(
        "SELECT title, authors, speaker, affiliations, start, abstract FROM talks WHERE position = 1"
    ) == [(A, "森一, 林 花", "森一", "北都大", "10:00", "要旨")]
    assert {event for event, *_ in archive.changes()} == {"added"}


def test_a_page_for_each_day_makes_one_meeting_of_two_days(archive):
    archive.night(numbered([program(A, B, number=7, day=DAY), program(C, number=7, day=NEXT_DAY)]))
    assert archive.rows("SELECT start_date, end_date FROM meetings") == [(DAY, NEXT_DAY)]


def test_a_page_for_each_talk_and_a_banner_on_every_page_make_two_meetings(archive):
    each_talk = [program(talk(f"{A} {at}", f"話者{at}"), number=7, title=f"発表 {at}") for at in range(20)]
    banners = [program(number=8, day="2024-06-01", title=f"案内 {at}") for at in range(20)]
    archive.night(numbered(each_talk + banners))
    assert archive.rows(
        "SELECT m.number, count(talk_id) FROM meetings AS m LEFT JOIN talks USING (meeting_id)"
        " GROUP BY 1 ORDER BY 1"
    ) == [(7, 20), (8, 0)]


def test_talks_that_only_look_alike_stay_apart(archive):
    first = [talk(f"{A}（その1）", "森 一"), talk("招待講演", "林 花"), talk(B, "岡 実")]
    second = [
        talk(f"{A}（その2）", "森 一"),
        talk("招待講演", "原 葵"),
        talk(B.replace("均等", "均一"), "岡 実"),
    ]
    archive.night(numbered([program(*first, number=7), program(*second, number=7)]))
    assert archive.values("SELECT count(*) FROM talks") == [5]


def test_a_page_without_talks_makes_a_meeting_only_by_announcing_one(archive):
    archive.night(
        {
            "index": program(number=6, day=DAY),
            "front": program(day="2024-02-01"),
            "committee": program(),
            "call": program(number=8, day="2024-03-01", venue="北都大学"),
            "news": program(sig=None, number=8, day="2024-03-01"),
        }
    )
    assert archive.rows("SELECT meeting_id, number, venue FROM meetings") == [(1, 8, "北都大学")]

    archive.night({"program": program(A, number=8, day="2024-03-01")})
    assert archive.rows("SELECT meeting_id, number, venue FROM talks") == [(1, 8, "北都大学")]


def test_a_new_name_in_the_site_list_shows_though_no_page_has_changed(archive):
    for name in ("並列処理研究会", "並列処理研究会", "高速計算研究会"):
        archive.night({"p": program(A, sig=None, number=7)}, replace(SIG, name=name))
    assert archive.values("SELECT sig FROM meetings") == ["高速計算研究会"]


def test_a_joint_meeting_parts_when_one_sites_page_is_read_better(archive):
    archive.night({"ours": program(A, B, number=7, day=DAY)})
    for titles, count in (((A, B), 1), ((C, D), 2)):
        theirs = program(*titles, sig="画像符号研究会", number=31, day=DAY)
        archive.night({"theirs": fetched("theirs", theirs, b"same", reader=str(count))}, OTHER_SITE)
        assert archive.values("SELECT count(*) FROM meetings") == [count]
    assert archive.rows("SELECT talk_id, number FROM talks ORDER BY 1") == [(1, 7), (2, 7), (3, 31), (4, 31)]


def test_a_page_that_shows_todays_date_does_not_pile_up(archive):
    for day in ("2023-01-01", "2023-01-02", "2023-01-03"):
        archive.night({"front": program(day=day)})
    assert archive.values("SELECT count(*) FROM source") == [1]


def test_the_site_list_fills_in_the_sig_and_the_society(archive):
    site = replace(SIG, name="並列処理研究会", society="計算学会")
    archive.night(
        numbered(
            [program(A, sig=None, number=1), program(B, sig="画像符号研究会", number=2, society="映像学会")]
        ),
        site,
    )
    assert archive.rows("SELECT society, sig FROM meetings ORDER BY number") == [
        ("計算学会", "並列処理研究会"),
        ("映像学会", "画像符号研究会"),
    ]


def test_a_sites_sig_gets_one_spelling_and_a_former_name_stays(archive):
    names = ["高速計算研究会", "並列処理研究会", "並列処理研究会", "並列処理研究会 (SIG-PP)", "SIG-PP", None]
    archive.night(
        numbered(program(f"{A}{number}", sig=name, number=number) for number, name in enumerate(names))
    )
    assert (
        archive.values("SELECT sig FROM meetings ORDER BY number")
        == ["高速計算研究会"] + ["並列処理研究会"] * 5
    )


_programs = st.builds(
    lambda titles, **said: program(*titles, **said),
    st.lists(st.sampled_from(TITLES), unique=True, max_size=3),
    sig=st.sampled_from([None, "並列処理研究会", "並列処理研究会(PP)", "SIG-PP", "画像符号研究会"]),
    number=st.sampled_from([None, 7, 8]),
    day=st.sampled_from([None, DAY, NEXT_DAY, "2023-05-01", "2024-03-15"]),
    venue=st.sampled_from([None, "北都大学", "南港会館"]),
)
_crawls = st.lists(st.tuples(st.booleans(), _programs), min_size=2, max_size=7).map(
    lambda pages: list(enumerate(pages))
)


def meetings_after(archive, pages):
    with archive.store:
        visits = [archive.open_site(site) for site in (SIG, replace(OTHER_SITE, name="並列処理研究会"))]
        for at, (site, content) in pages:
            visits[site].save(fetched(f"page{at}", content))
        for visit in visits:
            visit.close(COMPLETE)
        return sorted(
            repr(
                [
                    said,
                    archive.rows(
                        f"SELECT sig, number FROM meeting_sigs WHERE meeting_id = {key} ORDER BY position"
                    ),
                    archive.rows(
                        f"SELECT title, date, url FROM talks WHERE meeting_id = {key} ORDER BY position"
                    ),
                ]
            )
            for key, *said in archive.rows(
                "SELECT meeting_id, start_date, end_date, venue, url FROM meetings"
            )
        )


@settings(max_examples=40)
@given(_crawls.flatmap(lambda pages: st.tuples(st.just(pages), st.permutations(pages))))
def test_the_order_of_the_crawl_does_not_matter_and_no_talk_is_lost(empty_file, orders):
    one, other = (meetings_after(Archive(empty_file()), pages) for pages in orders)

    assert one == other
    assert all(each.title in "".join(one) for _, (_, content) in orders[0] for each in content.talks)


def test_a_slip_in_a_name_is_no_other_sig_unless_it_has_a_count_of_its_own(archive):
    names = {
        "並列と分散の計算理論研究会": (1, 2, 4),
        "並列と分散計算理論研究集会": (3, 5),
        "並列と分散の計算機理論研究会": (1,),
    }
    pages = [
        program(f"{A}{sig}{n}", sig=sig, number=n, day=f"{2000 + n + 6 * at}-03-01")
        for at, sig in enumerate(names)
        for n in names[sig]
    ]
    archive.night(numbered(pages))
    assert archive.values("SELECT count(*) FROM meetings GROUP BY sig ORDER BY 1") == [1, 5]
