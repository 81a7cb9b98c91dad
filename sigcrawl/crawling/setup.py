"""The one loader of settings, for every command that crawls."""

import logging
import math
import sys
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings, default_settings
from scrapy.utils.conf import feed_process_params_from_cli
from scrapy.utils.misc import load_object

from sigcrawl import limits
from sigcrawl import settings as project
from sigcrawl.config import locations
from sigcrawl.config.tomlfile import read_toml, unknown_name
from sigcrawl.errors import ConfigError

__all__ = ["Settings", "load_settings"]

_FILE_PRIORITY = SETTINGS_PRIORITIES["project"] + 5  # above the project's module, below a spider's own
_COMPONENTS = ("ADDONS", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES")
_TABLES = (*_COMPONENTS, "DOWNLOAD_HANDLERS", "FEED_EXPORTERS")
_NUMBERS_FROM_ZERO = ("DOWNLOAD_DELAY", "DOWNLOAD_MAXSIZE", "DOWNLOAD_TIMEOUT", "SIGCRAWL_SITE_SECONDS")
_REPORTED_LOGGERS = ("scrapy.core.downloader.handlers.http11", "scrapy.downloadermiddlewares.httpcompression")
# Scrapy imports an extension before asking whether it is on, and these bring whole servers with them.
_CONSOLES = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}
_GETTERS: dict[type, tuple[Callable[[BaseSettings, str], object], str]] = {
    bool: (BaseSettings.getbool, "true or false"),
    int: (BaseSettings.getfloat, "a number"),
    float: (BaseSettings.getfloat, "a number"),
    dict: (BaseSettings.getdict, "a table, or JSON after -s"),
}


def load_settings(given: Mapping[str, Any], lists: Iterable[str | Path | None] = ()) -> Settings:
    """The project's settings, then settings.toml, then what was `given`. Raises `ConfigError`.

    A settings.toml beside one of the site `lists` counts after the usual one.
    """
    if isinstance(given, Settings):
        settings = given.copy()
    else:
        settings = Settings()
        settings.setmodule(project, "project")
        _set_each(settings, given, SETTINGS_PRIORITIES["cmdline"])
    SettingsAddon.update_pre_crawler_settings(settings)
    for path in filter(None, lists):
        _read_file(settings, Path(path).expanduser().with_name(locations.SETTINGS_FILE), _FILE_PRIORITY + 1)
    _check_values(settings)
    add_own_components(settings)
    _check_components(settings)
    _check_feeds(settings)
    return settings


class SettingsAddon:
    """Gives Scrapy's own commands, and scripts, what `load_settings` gives ours."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        _read_file(settings, locations.settings_file(), _FILE_PRIORITY)

    def update_settings(self, settings: BaseSettings) -> None:
        add_own_components(settings)
        for switch, extension in _CONSOLES.items():
            if not settings.getbool(switch):
                settings["EXTENSIONS_BASE"][extension] = None


def add_own_components(settings: BaseSettings) -> None:
    """Scrapy replaces a table whole, so adding one middleware would remove the address guard."""
    for name in _TABLES:
        settings.set(name, getattr(project, name) | settings.getdict(name), settings.getpriority(name) or 0)


def quieten_logs(settings: BaseSettings) -> None:
    """Scrapy makes debug records whatever the level, and warns of downloads that our summary reports."""
    level = settings["LOG_LEVEL"]
    levels = {"scrapy": level} | dict.fromkeys(_REPORTED_LOGGERS if level == "WARNING" else (), "ERROR")
    settings.set("LOG_LEVELS", levels | settings.getdict("LOG_LEVELS"), "cmdline")


def is_changed(settings: BaseSettings, name: str) -> bool:
    """Whether the user has set it, even to the usual value."""
    is_given = (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["project"]
    return is_given or settings[name] != getattr(project, name)


def page_bytes(settings: BaseSettings) -> int:
    return min(int(settings.getfloat("DOWNLOAD_MAXSIZE")) or limits.PAGE_BYTES, limits.PAGE_BYTES)


def feeds_to(output: str) -> dict[str, Any]:
    """The FEEDS setting for `-O output`."""
    try:
        return feed_process_params_from_cli(Settings(), [], overwrite_output=[output])
    except UsageError as error:
        raise ConfigError(str(error)) from None


def _read_file(settings: BaseSettings, path: Path, priority: int) -> None:
    if not path.is_file():
        return
    values = {name.upper().replace("-", "_"): value for name, value in read_toml(path).items()}
    try:
        _check_names(values)
        _set_each(settings, values, priority)
        _check_values(settings, values)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None
    # As `scrapy` does for a project, so that the file can name a middleware in the user's own folder.
    if (folder := str(locations.project_folder())) not in sys.path:
        sys.path.append(folder)


def _check_names(values: Mapping[str, Any]) -> None:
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


def _set_each(settings: BaseSettings, values: Mapping[str, Any], priority: int) -> None:
    for name, value in values.items():
        try:
            settings.set(name, value, priority)
        except (ValueError, TypeError, AttributeError):
            raise ConfigError(f"{name} takes {_GETTERS[dict][1]}, not {value!r}") from None


def _check_values(settings: BaseSettings, names: Iterable[str] | None = None) -> None:
    """Refuse what would otherwise fail later, when the database has been touched."""
    for name in names or [name for name in settings if settings.getpriority(name)]:
        usual = getattr(project, name, vars(default_settings).get(name))
        if type(usual) not in _GETTERS:
            continue
        getter, expected = _GETTERS[type(usual)]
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


def _check_components(settings: BaseSettings) -> None:
    for name in _COMPONENTS:
        for path in settings.getdict(name).keys() - getattr(project, name).keys():
            try:
                load_object(path)
            except (ImportError, NameError, ValueError) as error:
                raise ConfigError(f"{name}: cannot load {path}: {error}") from None


def _check_feeds(settings: BaseSettings) -> None:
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
