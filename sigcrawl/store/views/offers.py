"""The views of offers and their prices."""


def _money(column: str, dialect: str) -> str:
    if dialect == "postgresql":
        return f"trim_scale({column} * 0.000001)"
    return f"CASE WHEN {column} % 1000000 = 0 THEN {column} / 1000000 ELSE {column} / 1000000.0 END"


def definitions(dialect: str) -> dict[str, str]:
    return {
        "offers": f"""
SELECT o.offer_id, s.key AS shop, o.name,
       {_money("o.price", dialect)} AS price,
       o.currency, o.tax_included,
       {_money("o.list_price", dialect)} AS list_price,
       o.availability, o.url, o.image, o.status, o.first_seen,
       coalesce((SELECT max(coalesce(g.left_at, v.seen_at))
                 FROM sighting AS g JOIN page_seen AS v ON v.page_id = g.page_id
                 WHERE g.offer_id = o.offer_id AND coalesce(g.left_at, v.seen_at) > o.last_seen),
                o.last_seen) AS last_seen,
       {_money("o.previous_price", dialect)} AS previous_price,
       o.price_changed_at, s.name AS shop_name, p.url AS page_url, p.extracted_by, o.gtin
FROM offer AS o
JOIN site AS s ON s.site_id = o.site_id
LEFT JOIN page AS p ON p.page_id = o.page_id""",
        "price_history": f"""
SELECT offer_id, seen_at, {_money("price", dialect)} AS price, currency, position, tax_included
FROM price""",
        "offer_absences": """
SELECT offer_id, reason, started_at, ended_at FROM absence""",
    }
