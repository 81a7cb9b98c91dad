"""The view of what a site seems to have and the database lacks."""

# A wider hole is likelier to be a misread number or another series, and gets one row.
_WIDEST_HOLE = 100

_IS_UNCORRECTED = "p.url NOT IN (SELECT name FROM correction WHERE record = 'page')"

# A SIG that is only ever a guest at the site's joint meetings has its other meetings elsewhere.
_GAPS = f"""
WITH RECURSIVE numbered AS (
    SELECT site_id, sig, number, meeting_id,
           lead(number) OVER (PARTITION BY site_id, sig ORDER BY number, meeting_id) AS next_number,
           min(position) OVER (PARTITION BY site_id, sig) AS best_position
    FROM meeting_host WHERE number IS NOT NULL
), hole AS (
    SELECT site_id, sig, number + 1 AS number, number AS last_number, next_number, meeting_id
    FROM numbered WHERE next_number > number + 1 AND best_position = 1
    UNION ALL
    SELECT site_id, sig, number + 1, last_number, next_number, meeting_id
    FROM hole WHERE number + 1 < next_number AND next_number - last_number <= {_WIDEST_HOLE}
)
SELECT s.key AS site, 'missing_number' AS kind, h.sig, h.number, CAST(NULL AS BIGINT) AS meeting_id, m.url,
       'no meeting between No. ' || h.last_number || ' and No. ' || h.next_number AS detail
FROM hole AS h
JOIN site AS s ON s.site_id = h.site_id
JOIN meeting AS m ON m.meeting_id = h.meeting_id
WHERE NOT EXISTS (SELECT 1 FROM meeting_host AS other WHERE other.sig = h.sig AND other.number = h.number)
UNION ALL
SELECT s.key, 'no_talks', NULL, NULL, NULL, p.url, 'looks like a program, but gave no talks'
FROM page_note AS n
JOIN page AS p ON p.page_id = n.page_id
JOIN site AS s ON s.site_id = p.site_id
WHERE n.looks_like_program = 1 AND {_IS_UNCORRECTED}
UNION ALL
SELECT s.key, 'no_meeting', NULL, NULL, NULL, p.url, 'lists talks, but is not taken for a program'
FROM page AS p
JOIN site AS s ON s.site_id = p.site_id
WHERE p.page_id IN (
    SELECT page_id FROM account WHERE meeting_id IS NULL AND is_current = 1 AND talks IS NOT NULL
) AND {_IS_UNCORRECTED}
UNION ALL
SELECT s.key, 'no_date', h.sig, h.number, m.meeting_id, m.url, 'the meeting has no date'
FROM meeting AS m
JOIN site AS s ON s.site_id = m.site_id
LEFT JOIN meeting_host AS h ON h.meeting_id = m.meeting_id AND h.position = 1
WHERE m.start_date IS NULL"""


def definitions(dialect: str) -> dict[str, str]:
    return {"gaps": _GAPS}
