"""The page's own words, in the language that the browser asks for."""

import tomllib
from importlib.resources import files

from flask import g

LANGUAGES = ("en", "ja")

MESSAGES: dict[str, dict[str, str]] = tomllib.loads(
    files("sigcrawl.web").joinpath("messages.toml").read_text(encoding="utf-8")
)


def say(name: str, /, **values: object) -> str:
    """A message as plain text. One with a `count` of 1 may have an English singular."""
    message, language = MESSAGES[name], g.language
    singular = message.get(f"{language}_one") if values.get("count") == 1 else None
    return (singular or message[language]).format_map(values)
