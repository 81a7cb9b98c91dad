"""A PDF as HTML, so that the miner reads it like any other page.

`fragments` reads the text with its positions, `paragraphs` joins wrapped lines, `cells` and `order` find
columns and table rows, and `markup` writes the result.
"""

from sigcrawl.page.pdf.cells import raise_lone_paragraphs
from sigcrawl.page.pdf.fragments import read_sheets
from sigcrawl.page.pdf.markup import as_html
from sigcrawl.page.pdf.order import rows_in_order
from sigcrawl.page.pdf.paragraphs import paragraphs_of


def pdf_as_html(body: bytes) -> str:
    """Raises `UnreadablePageError`."""
    rows = []
    for sheet in read_sheets(body):
        paragraphs = paragraphs_of(sheet)
        raise_lone_paragraphs(sheet, paragraphs)
        rows += rows_in_order(paragraphs)
    return as_html(rows)
