"""A PDF as HTML, so that the miner reads it like any other page.

`fragments` reads the text with its positions, `paragraphs` joins wrapped lines, `order` finds columns and
table rows, and `markup` writes the result.
"""

from sigcrawl.page.pdf.fragments import read_sheets
from sigcrawl.page.pdf.markup import as_html
from sigcrawl.page.pdf.order import rows_in_order
from sigcrawl.page.pdf.paragraphs import paragraphs_of


def pdf_as_html(body: bytes) -> str:
    """Raises `UnreadablePageError`."""
    return as_html([row for sheet in read_sheets(body) for row in rows_in_order(paragraphs_of(sheet))])
