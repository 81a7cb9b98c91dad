"""Where the database, the site lists and the formats are, in a checkout and when installed."""

import os
from pathlib import Path

from sigcrawl.errors import ConfigError
from sigcrawl.records import Kind

DATABASE_VARIABLE = "SIGCRAWL_DATABASE"
FORMATS_VARIABLE = "SIGCRAWL_FORMATS"
SITE_LISTS: dict[Kind, str] = {"talks": "data/sigs.toml", "offers": "data/shops.toml"}
SETTINGS_FILE = "settings.toml"

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped(name: str) -> Path:
    """A file or folder that comes with sigcrawl, by its path in a checkout. Only ever read it."""
    in_wheel = _PACKAGE / "shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent) / name


def project_folder() -> Path:
    """The checkout that the current folder is in, or else the current folder."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if _is_checkout(folder)), here)


def _is_checkout(folder: Path) -> bool:
    return (folder / "scrapy.cfg").is_file() and (folder / "sigcrawl" / "settings.py").is_file()


def database(given: str | None = None) -> str:
    """The path or URL that was given, or else the environment's, or else the default."""
    return given or os.environ.get(DATABASE_VARIABLE) or str(project_folder() / "data" / "sigcrawl.sqlite")


def demo_database() -> str:
    return str(project_folder() / "data" / "demo.sqlite")


def own_site_list(kind: Kind) -> Path:
    """The list that the user edits, which need not exist yet."""
    return project_folder() / SITE_LISTS[kind]


def site_list(kind: Kind) -> Path:
    """The list to crawl: the user's own, or else the shipped one."""
    own = own_site_list(kind)
    return own if own.exists() else shipped(SITE_LISTS[kind])


def settings_file() -> Path:
    return own_site_list("offers").with_name(SETTINGS_FILE)


def own_formats(given: str | None = None) -> Path:
    """The folder for the user's formats, which need not exist yet."""
    named = given or os.environ.get(FORMATS_VARIABLE)
    return Path(named).expanduser().absolute() if named else project_folder() / "formats"


def format_folders(given: str | None = None) -> list[Path]:
    """The folders to load formats from, the user's first."""
    own = own_formats(given)
    if not own.is_dir() and own != project_folder() / "formats":
        raise ConfigError(f"{FORMATS_VARIABLE} names {own}, which is not a folder")
    folders = (own.resolve(), shipped("formats").resolve())
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]
