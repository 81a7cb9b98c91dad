"""`sigcrawl add`: try a site, show what was found, and add it to its list."""

import re
import shlex
import shutil
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from sigcrawl.cli.options import database_option, settings_option
from sigcrawl.config import locations
from sigcrawl.errors import ConfigError, Exit, SigcrawlError
from sigcrawl.records import Kind, Reading

if TYPE_CHECKING:
    from sigcrawl.crawling.setup import Settings
    from sigcrawl.crawling.sites import Site

_TRIAL_PAGES = {"talks": 20, "offers": 6}


@click.command()
@click.argument("kind", type=click.Choice(["talks", "offers"]))
@click.argument("url")
@click.option("--id", "site_id", metavar="ID", help="Its id in the list. [default: made from the address]")
@click.option("--name", metavar="NAME", help="The SIG's or the shop's name.")
@click.option("--encoding", metavar="LABEL", help="Its pages' encoding, if their own label is wrong.")
@click.option(
    "--sites", type=click.Path(dir_okay=False, path_type=Path), help="Another site list to add it to."
)
@click.option("--force", is_flag=True, help="Add it even if the trial finds nothing.")
@settings_option
@database_option
def command(
    kind: Kind, url: str, sites: Path | None, force: bool, settings: dict[str, str], **given: str | None
) -> None:
    """Try a few pages of the site at URL, show what was found, and add the site to its list.

    The trial stores no records: the next crawl does.
    """
    from sigcrawl.crawling.setup import load_settings
    from sigcrawl.crawling.sites import load_sites, site_at

    path = sites or locations.own_site_list(kind)
    source = sites or locations.site_list(kind)
    listed = load_sites(source, kind) if source.exists() else []
    start = site_at(url, kind).start[0]
    if twin := next((site for site in listed if start in site.start), None):
        click.echo(f"{start} is already in {source}, as `{twin.id}`.")
        return
    taken = {site.id for site in listed}
    if given["site_id"] in taken:
        raise ConfigError(f"{source} already has the id `{given['site_id']}`; choose another with --id")
    site_id = given["site_id"] or _free_id(start, taken)
    entry = {"id": site_id, "name": given["name"], "start": [url.strip()], "encoding": given["encoding"]}
    entry = {key: value for key, value in entry.items() if value}
    status = _try(_checked(entry, kind, listed), load_settings({"FEEDS": {}, **settings}, [sites]))
    if status != Exit.OK and not force:
        click.echo("Not added, since the trial found nothing. To add it all the same, use --force.", err=True)
        raise SystemExit(status)
    _append(entry, source, path)
    if listed and source != path:
        click.echo(
            f"The new list also has the {len(listed)} sites that come with sigcrawl. "
            "Take out those that you do not want `nightly` to crawl."
        )
    spider = "sigpro" if kind == "talks" else "shops"
    crawl = ["sigcrawl", "crawl", spider, *(["--sites", str(sites)] if sites else []), "--only", site_id]
    click.echo(f"Added `{site_id}` to {path}. Crawl it with: {shlex.join(crawl)}")


def _free_id(url: str, taken: set[str]) -> str:
    host, *folders = url.partition("?")[0].split("/")[2:-1]
    words = re.findall(r"[a-z0-9]+", " ".join((host.removeprefix("www."), *folders[-1:])).lower())
    stem = "-".join(words)
    return next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)


def _checked(entry: dict[str, Any], kind: Kind, listed: "list[Site]") -> "Site":
    from sigcrawl.crawling.sites import site_from

    try:
        return site_from(entry, kind, listed[0].host_delays if listed else None)
    except ValueError as error:
        raise ConfigError(str(error)) from None


def _try(site: "Site", settings: "Settings") -> Exit:
    from sigcrawl.cli.readings import print_reading
    from sigcrawl.cli.tables import harmless
    from sigcrawl.crawling.problems import Cause
    from sigcrawl.crawling.run import CrawlOptions, crawl

    pages = _TRIAL_PAGES[site.kind]
    click.echo(f"Trying {site.start[0]}, {pages} pages at most…", err=True)
    readings: dict[str, Reading] = {}
    with TemporaryDirectory() as folder:
        options = CrawlOptions(quiet=True, settings=settings, on_reading=readings.__setitem__)
        outcome = crawl([replace(site, max_pages=pages)], f"{folder}/trial.sqlite", options)
    if outcome.failure:
        raise SigcrawlError(outcome.failure)
    counts = {url: found for url, reading in readings.items() if (found := reading.record_count)}
    if counts:
        fullest = max(counts, key=counts.__getitem__)
        print_reading(readings[fullest], fullest)
    for problem in outcome.sites[0].problems:
        if problem.url or problem.cause != Cause.LIMIT:
            click.echo(harmless(problem), err=True)
    if readings:
        click.echo(
            f"Found {sum(counts.values())} {site.kind} on {len(counts)} of the {len(readings)} pages tried."
        )
    return Exit.OK if counts else outcome.status


def _append(entry: dict[str, Any], source: Path, path: Path) -> None:
    """The list's own text stays as it is, comments included, and is replaced whole or not at all."""
    import tomlkit

    from sigcrawl.config.tomlfile import read_text

    document = tomlkit.parse(read_text(source).replace("\r\n", "\n") if source.exists() else "")
    document.setdefault("site", tomlkit.aot()).append(entry)
    target = path.resolve()
    draft = target.with_name(f".{target.name}.new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise SigcrawlError(f"{path}: {error.strerror}") from None
