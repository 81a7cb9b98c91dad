<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:uuid:{{ uuid("feed", query.kind, query.describe()) }}</id>
  <title>{{ query.as_texts().values() | join(" ") ~ " · " if query.as_texts() }}{{ say(query.kind) }} · sigcrawl</title>
  <updated>{{ updated }}</updated>
  <author><name>sigcrawl</name></author>
  <link rel="self" href="{{ address('downloads.feed', query, kind=query.kind, _external=true) }}"/>
  <link href="{{ address(query.kind ~ '.search', query, _external=true) }}"/>
  {% for entry, when in entries %}
  <entry>
    <updated>{{ when }}</updated>
    {% if query.kind == "talks" %}
    {% set row = entry.row %}
    <id>urn:uuid:{{ uuid("talk", row["talk_id"], when) }}</id>
    <title>{{ row["title"] }}</title>
    <link href="{{ (row['url'] | link) or url_for('talks.meeting', meeting_id=row['meeting_id'], _external=true) }}"/>
    {% for author in entry.authors %}
    <author><name>{{ author.name }}</name></author>
    {% endfor %}
    <summary>{{ [row["status"] == "withdrawn" and say("withdrawn"), row["authors"], row["affiliations"], entry.meeting.name, row["date"], row["venue"]] | select | join(" · ") }}</summary>
    {% else %}
    {# A new price is a new entry, so that a reader shows it as unread. #}
    <id>urn:uuid:{{ uuid("offer", entry["offer_id"], when) }}</id>
    <title>{{ entry["name"] }} · {{ entry["price"] | money(entry["currency"]) }}</title>
    <link href="{{ (entry['url'] | link) or url_for('offers.offer', offer_id=entry['offer_id'], _external=true) }}"/>
    <summary>{{ [entry["status"] == "gone" and say("gone"), entry["shop_name"] or entry["shop"], entry["previous_price"] and say("was", price=entry["previous_price"] | money(entry["currency"]))] | select | join(" · ") }}</summary>
    {% endif %}
  </entry>
  {% endfor %}
</feed>
