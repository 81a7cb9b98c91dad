"""From what each page says to the meetings and talks that the views show. docs/meetings.md gives the rules.

1. `revising` keeps a page's accounts of meetings up to date. That is all that storing a page does.
2. `summaries` reads all of a site's accounts together: `grouping` and `folders` find the statements that
   tell of one meeting, `facts` and `series` choose its facts, `spelling` names its SIGs, and
   `side_pages` sets aside what is no program.
3. `deriving` takes the site's meetings that changed, lets `joint` join them with other sites', has `merging`
   combine their talks, and has `meeting_rows` write the result over the old rows, so that ids last.

The result depends on the accounts alone, and not on the order in which they came.
"""
