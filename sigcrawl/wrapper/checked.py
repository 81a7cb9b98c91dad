"""A page's raw fields by a format, with any doubts that the format fits."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple, cast

from sigcrawl.page import Page
from sigcrawl.records import Fields
from sigcrawl.wrapper.applying import apply_format
from sigcrawl.wrapper.notation import Format


class Checked(NamedTuple):
    fields: Fields
    doubts: list[str]


def read_checked(format_: Format, page: Page, mined: Callable[[], Fields]) -> Checked | None:
    """None if a listing's format meets one product's page. `mined` is called only when in doubt."""
    pages = import_module(f"sigcrawl.wrapper.{format_.kind}")  # each is slow to import
    return cast(Checked | None, pages.read(apply_format(format_, page), mined))
