"""Refuses settings that would otherwise fail later, when the database has been touched."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.misc import load_object

from sigcrawl import settings as project
from sigcrawl.config import locations
from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.errors import ConfigError

COMPONENTS = ("ADDONS", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES")
A_TABLE = "a table, or JSON after -s"
_NUMBERS_FROM_ZERO = ("DOWNLOAD_DELAY", "DOWNLOAD_MAXSIZE", "DOWNLOAD_TIMEOUT", "SIGCRAWL_SITE_SECONDS")
_WHOLE_NUMBERS = re.compile(r"^CONCURRENT_|(?:_TIMES|_LIMIT|COUNT|SIZE)$")
_GETTERS: dict[type, tuple[Callable[[BaseSettings, str], object], str]] = {
    bool: (BaseSettings.getbool, "true or false"),
    int: (BaseSettings.getfloat, "a number"),
    float: (BaseSettings.getfloat, "a number"),
    dict: (BaseSettings.getdict, A_TABLE),
}


def check_names(values: Mapping[str, Any]) -> None:
    """Any name may be a setting of the user's own, so only a near miss counts as a slip."""
    if locations.DATABASE_VARIABLE in values:
        raise ConfigError(
            f"only crawls read this file, so set {locations.DATABASE_VARIABLE} in the environment"
        )
    known = {name for module in (default_settings, project) for name in vars(module) if name.isupper()}
    for name in values.keys() - known:
        if isinstance(values[name], dict) and (inner := known & set(map(str.upper, values[name]))):
            raise ConfigError(f"{min(inner)} belongs at the top of the file, above any [table]")
        for near in get_close_matches(name, known, cutoff=0.9):
            if len(near) >= len(name):
                raise ConfigError(f'unknown setting "{name}"; did you mean "{near}"?')


def check_values(settings: BaseSettings, names: Iterable[str] | None = None) -> None:
    """Of the named settings, or else of all that are not Scrapy's defaults."""
    for name in names or [name for name in settings if settings.getpriority(name)]:
        usual = getattr(project, name, vars(default_settings).get(name))
        if type(usual) not in _GETTERS:
            continue
        getter, expected = _GETTERS[type(usual)]
        if type(usual) is int and _WHOLE_NUMBERS.search(name):
            getter, expected = BaseSettings.getint, "a whole number"
        try:
            getter(settings, name)
        except (ValueError, TypeError):
            raise ConfigError(f"{name} takes {expected}, not {settings[name]!r}") from None
        if name in _NUMBERS_FROM_ZERO and not 0 <= settings.getfloat(name) < math.inf:
            raise ConfigError(f"{name} takes a number from 0 up, not {settings[name]!r}")
    if not (isinstance(agent := settings["USER_AGENT"], str) and agent.isprintable() and agent.strip()):
        raise ConfigError(f"USER_AGENT takes one line of text, not {agent!r}")
    levels = logging.getLevelNamesMapping()
    if settings["LOG_LEVEL"] not in (*levels, *levels.values()):
        raise ConfigError(f"unknown log level {unknown_name(str(settings['LOG_LEVEL']), levels)}")


def check_components(settings: BaseSettings) -> None:
    for name in COMPONENTS:
        for path in settings.getdict(name).keys() - getattr(project, name).keys():
            try:
                load_object(path)
            except (ImportError, NameError, ValueError) as error:
                raise ConfigError(f"{name}: cannot load {path}: {error}") from None


def check_feeds(settings: BaseSettings) -> None:
    for feed in map(str, settings["FEEDS"]):
        if ":" not in feed and "%" not in feed:
            try:
                Path(feed).parent.mkdir(parents=True, exist_ok=True)
                Path(feed).open("ab").close()
            except OSError as error:
                raise ConfigError(f"cannot write {feed}: {error.strerror}") from None


def check_for_site_spiders(settings: BaseSettings) -> None:
    """Settings that suit a spider of the user's, but would break a promise of `sigpro` and `shops`."""
    if settings["JOBDIR"]:
        raise ConfigError(
            "JOBDIR is not needed: each page is stored as it is read, so after a stop, "
            "the same command goes on and downloads only what is missing or has changed"
        )
    if not settings.getbool("TWISTED_REACTOR_ENABLED"):
        raise ConfigError("TWISTED_REACTOR_ENABLED must stay on: the address guard works through the reactor")
