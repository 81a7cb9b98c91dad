"""The user's corrections; docs/corrections.md says how they behave.

Most are applied on top of the derived rows, through an `overlay` that logs what it replaces. `applying` takes
them all off before anything is derived and applies them again afterwards, in the same transaction. So the
derivations know nothing of corrections, readers need no extra joins, and an undo is exact.

`meetings` and `offers` say what each correction does to the rows. A correction of a page changes the input
instead (`pages`). `making` is what the command line and the search page call.
"""
