"""The views of meetings and talks."""

_FIRST_HOST = """
LEFT JOIN meeting_host AS h ON h.meeting_id = m.meeting_id AND h.position = 1"""


def definitions(dialect: str) -> dict[str, str]:
    return {
        "meetings": f"""
SELECT m.meeting_id, m.society, h.sig, h.number, m.title, m.start_date, m.end_date, m.venue, m.url,
       m.first_seen
FROM meeting AS m{_FIRST_HOST}""",
        "meeting_sigs": """
SELECT meeting_id, sig, number, position FROM meeting_host""",
        "talks": f"""
SELECT t.talk_id, t.meeting_id, m.society, h.sig, h.number, m.venue, t.date, t.start, t.session, t.title,
       t.authors, t.speaker, t.affiliations, t.status, t.url, t.extracted_by, t.position, t.abstract,
       t.first_seen
FROM talk AS t
JOIN meeting AS m ON m.meeting_id = t.meeting_id{_FIRST_HOST}""",
        "talk_authors": """
SELECT talk_id, position, name, affiliation, speaker FROM talk_author""",
    }
