"""The views of runs and what they changed."""


def definitions(dialect: str) -> dict[str, str]:
    return {
        "changes": """
SELECT c.change_id, c.run_id, c.at, s.key AS site, c.record, c.record_id, c.event,
       coalesce(t.title, o.name, m.title, m.url) AS name, c.field, c.old, c.new, c.news
FROM change AS c
JOIN site AS s ON s.site_id = c.site_id
LEFT JOIN talk AS t ON c.record = 'talk' AND t.talk_id = c.record_id
LEFT JOIN offer AS o ON c.record = 'offer' AND o.offer_id = c.record_id
LEFT JOIN meeting AS m ON c.record = 'meeting' AND m.meeting_id = c.record_id
WHERE coalesce(t.talk_id, o.offer_id, m.meeting_id) IS NOT NULL OR c.event = 'removed'""",
        "runs": """
SELECT r.run_id, r.command, s.kind, s.key AS site, coalesce(v.started_at, r.started_at) AS started_at,
       v.finished_at, v.status, v.pages, v.unchanged, v.records, v.added, v.changed, v.lost, v.problem,
       r.started_at AS run_started_at, r.finished_at AS run_finished_at
FROM run AS r
LEFT JOIN visit AS v ON v.run_id = r.run_id
LEFT JOIN site AS s ON s.site_id = v.site_id""",
    }
