"""The one loader of settings, for every command that crawls."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings
from scrapy.utils.conf import feed_process_params_from_cli

from sigcrawl import limits
from sigcrawl import settings as project
from sigcrawl.config import locations
from sigcrawl.config.tomlfile import read_toml
from sigcrawl.crawling import setting_checks as checks
from sigcrawl.errors import ConfigError

__all__ = ["Settings", "load_settings"]  # commands and workers name the type without importing Scrapy

_FILE_PRIORITY = SETTINGS_PRIORITIES["project"] + 5  # above the project's module, below a spider's own
_TABLES = (*checks.COMPONENTS, "DOWNLOAD_HANDLERS", "FEED_EXPORTERS")
_REPORTED_LOGGERS = ("scrapy.core.downloader.handlers.http11", "scrapy.downloadermiddlewares.httpcompression")
# Scrapy imports an extension before asking whether it is on, and these bring whole servers with them.
_CONSOLES = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}
_SITE_SPIDER_DEFAULTS = {
    # Each site's frontier orders its own requests, and hands Scrapy only a few at a time.
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "CONCURRENT_REQUESTS": 0,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
    "EVENT_LOOP_LAG_THRESHOLD": 0,  # storing a large site holds the loop, and a worker has many crawlers
    "RETRY_GIVE_UP_LOG_LEVEL": "INFO",  # the summary reports it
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
    checks.check_values(settings)
    _add_own_components(settings)
    checks.check_components(settings)
    checks.check_feeds(settings)
    return settings


class SettingsAddon:
    """Gives Scrapy's own commands, and scripts, what `load_settings` gives ours."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        _read_file(settings, locations.settings_file(), _FILE_PRIORITY)

    def update_settings(self, settings: BaseSettings) -> None:
        _add_own_components(settings)
        for switch, extension in _CONSOLES.items():
            if not settings.getbool(switch):
                settings["EXTENSIONS_BASE"][extension] = None


def _add_own_components(settings: BaseSettings) -> None:
    """Scrapy replaces a table whole, so adding one middleware would remove the address guard."""
    for name in _TABLES:
        settings.set(name, getattr(project, name) | settings.getdict(name), settings.getpriority(name) or 0)


def prepare_for_sites(settings: BaseSettings) -> None:
    """For a spider that crawls listed sites. Raises `ConfigError`."""
    for name, value in _SITE_SPIDER_DEFAULTS.items():
        if not settings.getpriority(name):  # whatever the user has set stands
            settings.set(name, value, "spider")
    _add_own_components(settings)
    _quieten_logs(settings)
    checks.check_for_site_spiders(settings)


def _quieten_logs(settings: BaseSettings) -> None:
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
        checks.check_names(values)
        _set_each(settings, values, priority)
        checks.check_values(settings, values)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None
    # As `scrapy` does for a project, so that the file can name a middleware in the user's own folder.
    if (folder := str(locations.project_folder())) not in sys.path:
        sys.path.append(folder)


def _set_each(settings: BaseSettings, values: Mapping[str, Any], priority: int) -> None:
    for name, value in values.items():
        try:
            settings.set(name, value, priority)
        except (ValueError, TypeError, AttributeError):
            raise ConfigError(f"{name} takes {checks.A_TABLE}, not {value!r}") from None
