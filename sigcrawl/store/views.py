"""The views, which are the database's interface, in SQL that both databases read.

A migration that changes a table drops them first and calls `create_views` last.
"""

from sqlalchemy import Connection

_FIRST_HOST = """
LEFT JOIN meeting_host AS h ON h.meeting_id = m.meeting_id AND h.position = 1"""


def _money(column: str, dialect: str) -> str:
    if dialect == "postgresql":
        return f"trim_scale({column} * 0.000001)"
    return f"CASE WHEN {column} % 1000000 = 0 THEN {column} / 1000000 ELSE {column} / 1000000.0 END"


def _definitions(dialect: str) -> dict[str, str]:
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
        "offers": f"""
SELECT o.offer_id, s.key AS shop, o.name,
       {_money("o.price", dialect)} AS price,
       o.currency, o.tax_included,
       {_money("o.list_price", dialect)} AS list_price,
       o.availability, o.url, o.image, o.status, o.first_seen,
       coalesce((SELECT max(v.seen_at) FROM sighting AS g JOIN page_seen AS v ON v.page_id = g.page_id
                 WHERE g.offer_id = o.offer_id AND v.seen_at > o.last_seen), o.last_seen) AS last_seen,
       {_money("o.previous_price", dialect)} AS previous_price,
       o.price_changed_at, s.name AS shop_name, p.url AS page_url, p.extracted_by
FROM offer AS o
JOIN site AS s ON s.site_id = o.site_id
LEFT JOIN page AS p ON p.page_id = o.page_id""",
        "price_history": f"""
SELECT offer_id, seen_at, {_money("price", dialect)} AS price, currency, position
FROM price""",
        "changes": """
SELECT c.change_id, c.run_id, c.at, s.key AS site, c.record, c.record_id, c.event,
       coalesce(t.title, o.name, m.title, m.url) AS name, c.field, c.old, c.new, c.news
FROM change AS c
JOIN site AS s ON s.site_id = c.site_id
LEFT JOIN talk AS t ON c.record = 'talk' AND t.talk_id = c.record_id
LEFT JOIN offer AS o ON c.record = 'offer' AND o.offer_id = c.record_id
LEFT JOIN meeting AS m ON c.record = 'meeting' AND m.meeting_id = c.record_id""",
        "runs": """
SELECT r.run_id, r.command, s.kind, s.key AS site, coalesce(v.started_at, r.started_at) AS started_at,
       v.finished_at, v.status, v.pages, v.unchanged, v.records, v.added, v.changed, v.lost, v.problem,
       r.started_at AS run_started_at, r.finished_at AS run_finished_at
FROM run AS r
LEFT JOIN visit AS v ON v.run_id = r.run_id
LEFT JOIN site AS s ON s.site_id = v.site_id""",
    }


VIEWS = tuple(_definitions("sqlite"))


def create_views(connection: Connection) -> None:
    for name, query in _definitions(connection.dialect.name).items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS{query}")
