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
    <id>urn:uuid:{{ uuid("talk", row["talk_id"], row["first_seen"]) }}</id>
    <title>{{ row["title"] }}</title>
    <link href="{{ (row['url'] | link) or url_for('meetings.meeting', meeting_id=row['meeting_id'], _external=true) }}"/>
    {% for author in entry.authors %}
    <author><name>{{ author.name }}</name></author>
    {% endfor %}
    <summary>{{ [row["status"] == "withdrawn" and say("withdrawn"), entry.meeting | schedule_change, row["authors"], row["affiliations"], entry.meeting.name, row["date"], row["venue"]] | select | join(" · ") }}</summary>
    {% elif query.kind == "meetings" %}
    {% set row = entry.row %}
    {# Each revision is a new entry, so that a reader shows a move as unread. #}
    <id>urn:uuid:{{ uuid("meeting", row["meeting_id"], row["first_seen"], entry.revision) }}</id>
    <title>{{ [entry | schedule_change, entry.name or say("unnamed_meeting")] | select | join(" · ") }}</title>
    <link href="{{ url_for('meetings.meeting', meeting_id=row['meeting_id'], _external=true) }}"/>
    <summary>{{ [row["start_date"] and row["start_date"] | days(row["end_date"]), row["venue"], row["society"]] | select | join(" · ") }}</summary>
    {% else %}
    {# A new price is a new entry, so that a reader shows it as unread. #}
    <id>urn:uuid:{{ uuid("offer", entry["offer_id"], when) }}</id>
    <title>{{ entry["name"] }} · {{ entry | taxed_price }}</title>
    <link href="{{ (entry['url'] | link) or url_for('offers.offer', offer_id=entry['offer_id'], _external=true) }}"/>
    <summary>{{ [entry["status"] == "gone" and say("gone"), entry["availability"] == "out_of_stock" and say("out_of_stock"), entry["shop_name"] or entry["shop"], entry["previous_price"] and say("was", price=entry["previous_price"] | money(entry["currency"]))] | select | join(" · ") }}</summary>
    {% endif %}
  </entry>
  {% endfor %}
</feed>
