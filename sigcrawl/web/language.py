"""The page's own words, in the language that the browser asks for."""

import tomllib
from importlib.resources import files

from flask import g

LANGUAGES = ("en", "ja")

MESSAGES: dict[str, dict[str, str]] = {
    name: message
    for file in files("sigcrawl.web").joinpath("messages").iterdir()
    for name, message in tomllib.loads(file.read_text(encoding="utf-8")).items()
}


def say(name: str, /, **values: object) -> str:
    """A message as plain text. One with a `count` of 1 may have an English singular, `en_one`."""
    message, language = MESSAGES[name], g.language
    singular = message.get(f"{language}_one") if values.get("count") == 1 else None
    return (singular or message[language]).format_map(values)
