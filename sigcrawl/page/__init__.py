"""Bytes to text runs and links. The HTML parser is imported here and nowhere else."""

from turbohtml import Element, Text

from sigcrawl.page.document import Link, Page
from sigcrawl.page.runs import Path, Run, text_runs

__all__ = ["Element", "Link", "Page", "Path", "Run", "Text", "text_runs"]
