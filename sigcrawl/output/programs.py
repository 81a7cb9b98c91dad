"""A program as JSON."""

from dataclasses import asdict
from typing import Any

from sigcrawl.records import Host, Meeting, Program, Talk


def program_json(program: Program) -> dict[str, Any]:
    return {"meeting": _meeting(program.meeting), "talks": list(map(_talk, program.talks))}


def _meeting(meeting: Meeting) -> dict[str, Any]:
    first = meeting.hosts[0] if meeting.hosts else Host(None, None)
    return {
        "society": meeting.society,
        "sig": first.sig,
        "number": first.number,
        "sigs": list(map(asdict, meeting.hosts)),
        "title": meeting.title,
        "start_date": meeting.start_date,
        "end_date": meeting.end_date,
        "venue": meeting.venue,
        "status": meeting.status,
    }


def _talk(talk: Talk) -> dict[str, Any]:
    return {
        "title": talk.title,
        "other_title": talk.other_title,
        "date": talk.date,
        "start": talk.start,
        "session": talk.session,
        "authors": [
            {"name": author.name, "affiliation": author.affiliation, "speaker": author.speaker}
            for author in talk.authors
        ],
        "abstract": talk.abstract,
        **({"meeting": _meeting(talk.meeting)} if talk.meeting else {}),
    }
