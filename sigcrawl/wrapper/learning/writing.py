"""A format as tidy TOML."""

import tomlkit

from sigcrawl.wrapper.files import BOUNDS_KEYS, REGION_KEYS
from sigcrawl.wrapper.notation import Bounds, Format


def format_text(format_: Format) -> str:
    lines = [f"kind = {_string(format_.kind)}", _list("urls", list(format_.urls))]
    if not format_.urls:
        lines[-1] += (
            '  # crawls use a format only at its addresses, such as "https://example.org/*/list.html"'
        )
    for item, bounds in format_.commondata.items():
        lines += ["", f"[commondata.{item}]", *_bounds(bounds, BOUNDS_KEYS)]
    lines += ["", "[records]", *_bounds(format_.region, REGION_KEYS)]
    for name, patterns in format_.listed_patterns().items():
        if patterns:
            lines.append(_list(name, [pattern.text for pattern in patterns]))
    return "\n".join(lines) + "\n"


def _bounds(bounds: Bounds, keys: tuple[str, ...]) -> list[str]:
    values = (_string(bounds.head), bounds.h_num, _string(bounds.tail), bounds.t_num)
    return [f"{key} = {value}" for key, value in zip(keys, values, strict=True) if value != 1]


def _list(key: str, texts: list[str]) -> str:
    if len(texts) < 2:
        return f"{key} = [{''.join(map(_string, texts))}]"
    return "\n".join([f"{key} = [", *(f"    {_string(text)}," for text in texts), "]"])


def _string(text: str) -> str:
    """Markup is full of double quotes, which a literal string spares from escaping."""
    is_literal = '"' in text and "'" not in text and text.isprintable()
    return tomlkit.string(text, literal=is_literal).as_string()
