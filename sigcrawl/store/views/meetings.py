"""The views of meetings and talks."""

_FIRST_HOST = """
LEFT JOIN meeting_host AS h ON h.meeting_id = m.meeting_id AND h.position = 1"""


def definitions(dialect: str) -> dict[str, str]:
    return {
        "meetings": f"""
SELECT m.meeting_id, m.society, h.sig, h.number, m.title, m.start_date, m.end_date, m.venue, m.url,
       m.first_seen, m.status,
       (SELECT count(*) FROM talk AS t WHERE t.meeting_id = m.meeting_id AND t.status = 'listed') AS talks
FROM meeting AS m{_FIRST_HOST}""",
        "meeting_sigs": """
SELECT meeting_id, sig, number, position FROM meeting_host""",
        "talks": f"""
SELECT t.talk_id, t.meeting_id, m.society, h.sig, h.number, m.venue, t.date, t.start, t.session, t.title,
       t.authors, t.speaker, t.affiliations, t.status, t.url, t.extracted_by, t.position, t.abstract,
       t.first_seen, coalesce(CAST(substr(t.date, 1, 4) AS INTEGER), m.year) AS year,
       m.start_date AS meeting_start, t.other_title
FROM talk AS t
JOIN meeting AS m ON m.meeting_id = t.meeting_id{_FIRST_HOST}""",
    }
