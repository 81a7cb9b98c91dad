"""What newer extractors find in a site's old pages is no news."""

from collections.abc import Collection

from sqlalchemy import case, select, update

from sigcrawl.store.journal import Journal
from sigcrawl.store.schema.meetings import account, meeting, talk
from sigcrawl.store.schema.runs import change
from sigcrawl.store.sql import among, integers


def silence_late_finds(journal: Journal, changed_pages: Collection[int]) -> None:
    """For a crawl that has read unchanged pages anew, and may have reached pages that earlier ones missed.

    A meeting stays news if one of its own pages has changed. One that is not over stays news if any page has,
    since that page may tell of it or link to it.
    """
    late = update(change).where(change.c.run_id == journal.run_id, change.c.site_id == journal.site_id)
    values = {}
    if changed_pages:
        values["pages"] = integers(changed_pages)
        on_changed_pages = select(account.c.meeting_id).where(
            among(account.c.page_id, "pages"), account.c.meeting_id.is_not(None)
        )
        is_over = (meeting.c.end_date < journal.now[:10]) | (meeting.c.year < int(journal.now[:4]))
        past = select(meeting.c.meeting_id).where(is_over, meeting.c.meeting_id.not_in(on_changed_pages))
        talks_meeting = select(talk.c.meeting_id).where(talk.c.talk_id == change.c.record_id)
        meeting_id = case(
            (change.c.record == "talk", talks_meeting.scalar_subquery()), else_=change.c.record_id
        )
        late = late.where(meeting_id.in_(past))
    journal.connection.execute(late.values(news=0), values)
