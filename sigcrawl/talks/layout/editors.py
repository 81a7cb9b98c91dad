"""What word processors, site builders and pasting from a PDF put into a line, though no reader sees it."""

import re

from sigcrawl.page import Run
from sigcrawl.text import PDF_GLYPHS, composed, without_pdf_glyphs

_UNSEEN = re.compile(f"[\xa0\xad\u200b\ufeff\u0300-\u036f\u3099\u309a{PDF_GLYPHS}]").search
_ZERO_WIDTH = re.compile("[\xad\u200b\ufeff]")
_LONE_NO_BREAK_SPACE = re.compile(r"(?<=\S)\xa0(?!\s)")  # several are an indent, or a gap between columns
_FONT_ONLY = re.compile(r"(?:\s*(?:mso-[\w-]+|font-family|font-size)\s*:[^;]*+;?)*\s*")


def as_typed(runs: list[Run]) -> list[Run]:
    if _UNSEEN("".join([run.text for run in runs])):
        for run in runs:
            if _UNSEEN(run.text):
                text = composed(without_pdf_glyphs(_ZERO_WIDTH.sub("", run.text)))
                run.text = _LONE_NO_BREAK_SPACE.sub(" ", text)
    typed: list[Run] = []
    follows_span = False
    for run in runs:
        path = run.path
        if is_span := path.tag == "span" and not path.classes and _sets_only_the_font(run):
            run.path = path.parent or path
        if (is_span or follows_span) and typed and (typed[-1].path, typed[-1].line) == (run.path, run.line):
            typed[-1].text += run.text
        else:
            typed.append(run)
        follows_span = is_span
    return typed


def _sets_only_the_font(run: Run) -> bool:
    """Word starts a span wherever the script changes, even within a name."""
    style = run.element.attr("style") or ""
    return bool((style or run.element.attr("lang")) and _FONT_ONLY.fullmatch(style))
