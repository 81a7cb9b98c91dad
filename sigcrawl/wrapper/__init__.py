"""Reading pages by format files, after Watanabe and Hirokawa: delimiters in the source mark the fields."""

from sigcrawl.wrapper.applying import Application, apply_format
from sigcrawl.wrapper.catalog import Formats, load_formats
from sigcrawl.wrapper.drift import read_checked
from sigcrawl.wrapper.files import read_format
from sigcrawl.wrapper.notation import Format

__all__ = ["Application", "Format", "Formats", "apply_format", "load_formats", "read_checked", "read_format"]
