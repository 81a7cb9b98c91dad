"""The views of authors, people and institutions."""


def _records(record: str, dialect: str) -> str:
    """Named by the commonest spelling. Ties fall the same way on both databases."""
    in_bytes = ' COLLATE "C"' if dialect == "postgresql" else ""
    return f"""
SELECT s.{record}_id,
       (SELECT n.name FROM {record}_spelling AS n JOIN authorship USING ({record}_spelling_id)
        WHERE n.{record}_id = s.{record}_id
        GROUP BY n.name ORDER BY count(*) DESC, n.name{in_bytes} LIMIT 1) AS name,
       count(DISTINCT a.talk_id) AS talks, min(a.year) AS first_year, max(a.year) AS last_year
FROM {record}_spelling AS s
JOIN authorship AS a USING ({record}_spelling_id)
GROUP BY s.{record}_id"""


def definitions(dialect: str) -> dict[str, str]:
    return {
        "talk_authors": """
SELECT t.talk_id, t.position, t.name, t.affiliation, t.speaker, p.person_id, i.institution_id, t.other_name
FROM talk_author AS t
LEFT JOIN authorship AS a ON a.talk_id = t.talk_id AND a.position = t.position
LEFT JOIN person_spelling AS p ON p.person_spelling_id = a.person_spelling_id
LEFT JOIN institution_spelling AS i ON i.institution_spelling_id = a.institution_spelling_id""",
        "people": _records("person", dialect),
        "institutions": _records("institution", dialect),
    }
