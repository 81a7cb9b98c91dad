"""What each correction of a talk or a meeting does to the rows. Each returns what lay beneath it."""

from collections.abc import Sequence
from datetime import date

from sigcrawl.records import Author, Talk
from sigcrawl.store.corrections.overlay import MisfitError, Overlay
from sigcrawl.store.corrections.rows import Correction
from sigcrawl.store.meetings.accounts import LONGEST_MEETING_DAYS, ProgramEntry
from sigcrawl.store.meetings.pairing import pair, respelled
from sigcrawl.store.schema.meetings import meeting, meeting_host, talk, talk_author
from sigcrawl.store.sql import Row, new_ids
from sigcrawl.text import fold

_PEOPLE = ("authors", "speaker", "affiliations")
_HOST = ("sig", "number")
_DATES = ("start_date", "end_date")


def set_talk(overlay: Overlay, fix: Correction) -> Row:
    row, values = overlay.find(talk, fix.record_id), dict(fix.arguments["values"])
    beneath = {name: row[name] for name in values} | {"is_listed": row["status"] == "listed"}
    overlay.muted += [("talk", fix.record_id, name) for name in values]
    overlay.touched.add(row["meeting_id"])
    if values.keys() & _PEOPLE:
        values |= _set_people(overlay, fix.record_id, values)
    if values.get("meeting_id", row["meeting_id"]) != row["meeting_id"]:
        _move(overlay, [row], overlay.find(meeting, values["meeting_id"]))
    overlay.update(talk, row, values)
    return beneath


def _set_people(overlay: Overlay, talk_id: int, values: Row) -> Row:
    """Returns the talk's joined columns."""
    people = overlay.rows(talk_author, talk_id=talk_id)
    if "authors" in values or not people:
        people = _renamed(people, values.get("authors", values.get("speaker")) or [], talk_id)
        overlay.muted += [("talk", talk_id, name) for name in _PEOPLE]
    guests = {fold(each["name"]): each["name"] for each in values.get("speaker") or ()}
    if "speaker" in values:  # someone who is no author may stand in
        people = [each | {"speaker": int(bool(guests.pop(fold(each["name"]), None)))} for each in people]
    if "affiliations" in values:
        places = _shared_out(values["affiliations"] or [None], [each["affiliation"] for each in people])
        people = [each | {"affiliation": place} for each, place in zip(people, places, strict=True)]
    overlay.replace(talk_author, people, talk_id=talk_id)
    columns = {
        "authors": [each["name"] for each in people],
        "speaker": [each["name"] for each in people if each["speaker"]] + list(guests.values()),
        "affiliations": list({each["affiliation"]: None for each in people if each["affiliation"]}),
    }
    return {name: ", ".join(parts) or None for name, parts in columns.items()}


def _renamed(old: list[Row], typed: list[Row], talk_id: int) -> list[Row]:
    """An author who stays, or is respelled in the same place, keeps what was not typed."""
    by_name, names = {fold(each["name"]): each for each in old}, {fold(each["name"]) for each in typed}
    has_speaker = any(each["speaker"] for each in typed)
    people = []
    for at, each in enumerate(typed):
        is_respelled = len(old) == len(typed) and fold(old[at]["name"]) not in names
        former = by_name.get(fold(each["name"])) or (old[at] if is_respelled else {})
        people.append(
            {
                "talk_id": talk_id,
                "position": at + 1,
                "name": each["name"],
                "affiliation": each["affiliation"] or former.get("affiliation"),
                "speaker": int(each["speaker"]) if has_speaker else former.get("speaker", 0),
                "other_name": former.get("other_name") if fold(each["name"]) in by_name else None,
            }
        )
    return people


def _shared_out(typed: Sequence[str | None], old: list[str | None]) -> Sequence[str | None]:
    """One affiliation for all the authors, one for each, or one in place of each that they had."""
    distinct = list(dict.fromkeys(filter(None, old)))
    if not old and any(typed):
        raise MisfitError("affiliations: the talk has no authors; set `authors` too")
    if len(old) == 1:
        return [", ".join(filter(None, typed)) or None]
    if len(typed) in (1, len(old)):
        return list(typed) * (len(old) // len(typed))
    if len(typed) == len(distinct):
        return [place and typed[distinct.index(place)] for place in old]
    raise MisfitError(
        f"affiliations: {len(typed)} were given for {len(old)} authors; say whose each "
        'is, as in authors="Aya Mori (Kita University), Ken Ito (Minami Lab)"'
    )


def set_meeting(overlay: Overlay, fix: Correction) -> Row:
    row, values = overlay.find(meeting, fix.record_id), dict(fix.arguments["values"])
    host = overlay.rows(meeting_host, meeting_id=fix.record_id)[0]
    beneath = {name: (row | host)[name] for name in values}
    overlay.update(meeting_host, host, {name: values.pop(name) for name in _HOST if name in values})
    if values.keys() & _DATES:
        values |= _set_dates(overlay, row, values)
    overlay.update(meeting, row, values)
    overlay.muted += [("meeting", fix.record_id, name) for name in beneath | values]
    overlay.touched.add(fix.record_id)
    return beneath


def _set_dates(overlay: Overlay, row: Row, values: Row) -> Row:
    """The end and the talks move with the start, unless they still fit."""
    start = values.get("start_date", row["start_date"] or values.get("end_date"))
    shift = _ordinal(start) - _ordinal(row["start_date"]) if start and row["start_date"] else 0
    end = values["end_date"] if "end_date" in values else row["end_date"]
    if start and end and "end_date" not in values:
        fits = end != row["start_date"] and 0 <= _ordinal(end) - _ordinal(start) < LONGEST_MEETING_DAYS
        end = end if fits else _shifted(end, shift)
    end = start and (end or start)
    if start and end < start:
        raise MisfitError(f"end_date: {end} is before the meeting's start, {start}")
    for each in overlay.rows(talk, meeting_id=row["meeting_id"]):
        days = (each["date"], _shifted(each["date"], shift)) if start and each["date"] else ()
        day = next(
            (day for day in days if start and end and start <= day <= end), start if start == end else None
        )
        if day != each["date"]:
            overlay.update(talk, each, {"date": day})
            overlay.muted.append(("talk", each["talk_id"], "date"))
    return {"start_date": start, "end_date": end, "year": start and int(start[:4])}


def _ordinal(day: str) -> int:
    return date.fromisoformat(day).toordinal()


def _shifted(day: str, days: int) -> str:
    return date.fromordinal(_ordinal(day) + days).isoformat()


def hide_talk(overlay: Overlay, fix: Correction) -> Row:
    row = overlay.find(talk, fix.record_id)
    _remove_talk(overlay, row)
    _renumber(overlay, row["meeting_id"])
    return {}


def hide_meeting(overlay: Overlay, fix: Correction) -> Row:
    _remove_meeting(overlay, overlay.find(meeting, fix.record_id)["meeting_id"])
    return {}


def _remove_talk(overlay: Overlay, row: Row) -> None:
    for table in (talk_author, talk):
        overlay.replace(table, talk_id=row["talk_id"])
    overlay.muted.append(("talk", row["talk_id"], None))
    overlay.touched.add(row["meeting_id"])


def _remove_meeting(overlay: Overlay, meeting_id: int) -> None:
    for row in overlay.rows(talk, meeting_id=meeting_id):
        _remove_talk(overlay, row)
    for table in (meeting_host, meeting):
        overlay.replace(table, meeting_id=meeting_id)
    overlay.muted.append(("meeting", meeting_id, None))
    overlay.touched.add(meeting_id)


def _program(overlay: Overlay, meeting_id: int) -> list[Row]:
    return sorted(overlay.rows(talk, meeting_id=meeting_id), key=lambda row: row["position"])


def _renumber(overlay: Overlay, meeting_id: int) -> None:
    for position, row in enumerate(_program(overlay, meeting_id), 1):
        overlay.update(talk, row, {"position": position})


def _move(overlay: Overlay, talks: list[Row], to: Row) -> None:
    """To the end of another meeting's program."""
    sources, meeting_id = {row["meeting_id"] for row in talks}, to["meeting_id"]
    only_day = to["start_date"] if to["start_date"] == to["end_date"] else None
    for position, row in enumerate(talks, len(_program(overlay, meeting_id)) + 1):
        values = {"meeting_id": meeting_id, "position": position, "date": only_day or row["date"]}
        overlay.update(talk, row, values)
    for source in sources:
        _renumber(overlay, source)
    overlay.touched |= {*sources, meeting_id}


def merge_meetings(overlay: Overlay, fix: Correction) -> Row:
    """The first keeps its facts, and the other fills its gaps. A talk that both have is kept once."""
    kept, other = (overlay.find(meeting, key) for key in (fix.record_id, fix.arguments["other"]))
    values = {name: other[name] for name in kept if kept[name] is None}
    days = sorted(filter(None, (row[name] for row in (kept, other) for name in _DATES)))
    ours, theirs = (_program(overlay, row["meeting_id"]) for row in (kept, other))
    twins = pair(_entries(overlay, ours), _entries(overlay, theirs), respelled)
    further = [row for at, row in enumerate(theirs) if at not in twins]
    if further and days and _ordinal(days[-1]) - _ordinal(days[0]) < LONGEST_MEETING_DAYS:
        values |= {"start_date": days[0], "end_date": days[-1]}
    overlay.update(meeting, kept, values)
    for at, twin in twins.items():
        gaps = {name: theirs[at][name] for name in ("date", "start", "session", "abstract", "other_title")}
        overlay.update(talk, ours[twin], {name: gaps[name] for name in gaps if ours[twin][name] is None})
    _move(overlay, further, kept)
    _merge_hosts(overlay, fix.record_id, other["meeting_id"])
    _remove_meeting(overlay, other["meeting_id"])
    return {}


def _entries(overlay: Overlay, talks: list[Row]) -> list[ProgramEntry]:
    def entry(row: Row) -> ProgramEntry:
        authors = tuple(Author(each["name"]) for each in overlay.rows(talk_author, talk_id=row["talk_id"]))
        return ProgramEntry(Talk(row["title"], authors, row["date"], row["start"]))

    return list(map(entry, talks))


def _merge_hosts(overlay: Overlay, meeting_id: int, other_id: int) -> None:
    hosts = overlay.rows(meeting_host, meeting_id=meeting_id)
    for other in overlay.rows(meeting_host, meeting_id=other_id):
        same = (host for host in hosts if host["sig"] == other["sig"] or None in (host["sig"], other["sig"]))
        if host := next(same, None):
            host |= {name: other[name] for name in _HOST if host[name] is None}
        else:
            hosts.append(other | {"meeting_id": meeting_id, "position": len(hosts) + 1})
    overlay.replace(meeting_host, hosts, meeting_id=meeting_id)


def split_meeting(overlay: Overlay, fix: Correction) -> Row:
    """The new meeting has the same SIG and its talks' dates. Its other facts are for the user to give."""
    old, program = overlay.find(meeting, fix.record_id), _program(overlay, fix.record_id)
    wanted = set(fix.arguments["talks"])
    talks = [row for row in program if row["talk_id"] in wanted]
    if "new" not in fix.arguments or not talks:
        if strangers := wanted - {row["talk_id"] for row in talks}:
            raise MisfitError(f"talk {min(strangers)} is not in meeting {fix.record_id}")
        if not 0 < len(talks) < len(program):
            raise MisfitError(f"name some of the talks of meeting {fix.record_id}, and not all of them")
        [fix.arguments["new"]] = new_ids(overlay.connection, meeting, 1)
    key = {"meeting_id": fix.arguments["new"]}
    days = sorted(filter(None, (row["date"] for row in talks))) or [None]
    new = old | key | {"title": None, "venue": None, "start_date": days[0], "end_date": days[-1]}
    new |= {
        "url": talks[0]["url"],
        "status": "scheduled",
        "year": int(days[0][:4]) if days[0] else old["year"],
    }
    host = overlay.rows(meeting_host, meeting_id=fix.record_id)[0]
    overlay.replace(meeting, [new], **key)
    overlay.replace(meeting_host, [host | key | {"number": None}], **key)
    _move(overlay, talks, new)
    return {}
