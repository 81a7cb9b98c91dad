"""Tables for a terminal: wide characters align, and crawled text cannot send it commands."""

import shutil
import sys
from collections.abc import Collection, Iterable, Sequence

import click

from sigcrawl.text import clean

# A file or a mail has no width to fit, so its rows are never wrapped.
_UNBOUNDED_WIDTH = 10_000
# A column this narrow holds dates and numbers, which read badly when broken.
_UNBROKEN_WIDTH = 12


def harmless(value: object) -> str:
    """A value as one line of text with no control characters. None is empty."""
    return "" if value is None else clean(str(value))


def print_table(
    headings: Sequence[str],
    rows: Iterable[Sequence[object]],
    right: Collection[str] = (),
    title: str | None = None,
) -> None:
    """Print rows under their headings, wrapped to the terminal. `right` names the columns of numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[Text(harmless(value)) for value in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        table.add_column(
            Text(harmless(heading)),
            justify="right" if heading in right else "left",
            overflow="fold",
            no_wrap=all(row[column].cell_len <= _UNBROKEN_WIDTH for row in cells),
        )
    for row in cells:
        table.add_row(*row)
    width, height = shutil.get_terminal_size()
    console = Console(width=width if sys.stdout.isatty() else _UNBOUNDED_WIDTH, height=height)
    if title:
        console.print(Text(harmless(title), style="bold"))
    with console.capture() as drawn:
        console.print(table)
    click.echo("\n".join(line.rstrip(" ") for line in drawn.get().splitlines()))
