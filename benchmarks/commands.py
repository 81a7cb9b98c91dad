"""The commands as users call them, start-up included, on small input and on ten times more.

The benchmarks `search` and `store` take the database's commands on to hundreds of thousands of records.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.crawl_pages import RECORDS_A_PAGE, shop_page, sig_page
from benchmarks.harness import ROOT, SIGCRAWL, figure, measure
from sigcrawl.cli import COMMANDS

SAMPLES = ROOT / "data" / "samples"
PROGRAM = SAMPLES / "sig-kotoba" / "meetings" / "41.html"
LISTING = SAMPLES / "shop-chaya" / "tea.html"
PAGES = 30
_REPEATS = 3
_PAGE_AT: dict[str, Callable[[int], str | None]] = {
    "talks": lambda number: sig_page(f"/meeting/{number}/", 100),
    "offers": lambda number: shop_page(f"/category/{number}/", 100),
}


def seconds(folder: Path, *arguments: str | Path, repeats: int = 1) -> float:
    """CPU time, in a folder whose database is the default one."""
    own = {"SIGCRAWL_DATABASE": "", "SIGCRAWL_FORMATS": "", "PYTHONPATH": str(ROOT)}
    return median(measure([*SIGCRAWL, *arguments], folder, own).cpu for _ in range(repeats))


def small_inputs(folder: Path) -> None:
    figure("--help", seconds(folder, "--help", repeats=_REPEATS), "s", at_most=0.2)
    slowest, name = max((seconds(folder, name, "--help", repeats=3), name) for name in COMMANDS)
    figure(f"the slowest command's help: {name} --help", slowest, "s", at_most=0.2)
    figure("demo", seconds(folder, "demo", "--db", "data/sigcrawl.sqlite"), "s")
    for target, *arguments in (
        (0.5, "extract", "talks", PROGRAM),
        (0.5, "extract", "offers", LISTING),
        (0.5, "search", "talks", "並列"),
        (0.5, "search", "offers", "茶"),
        (None, "format", "learn", "talks", PROGRAM, "-o", "talks.toml"),
        (None, "format", "learn", "offers", LISTING, "-o", "offers.toml"),
        (None, "format", "check", "talks.toml", PROGRAM),
        (None, "export", "talks"),
        (None, "status"),
        (None, "changes"),
        (None, "reextract"),
    ):
        name = " ".join(word for word in arguments[:3] if isinstance(word, str))
        spent = seconds(folder, *arguments, repeats=_REPEATS if target else 1)
        figure(f"{name}, on the samples", spent, "s", at_most=target)


def timings(folder: Path, kind: str, pages: int) -> dict[str, float]:
    (folder / "pages").mkdir(parents=True)
    for number in range(1, pages + 1):
        (folder / "pages" / f"{number}.html").write_text(_PAGE_AT[kind](number), encoding="utf-8")
    commands = (
        ("extract", kind, "pages"),
        ("import", kind, "pages"),
        ("reextract", kind),
        ("export", kind),
        ("changes",),
        ("status",),
    )
    return {arguments[0]: seconds(folder, *arguments) for arguments in commands}


def growth(folder: Path, kind: str) -> None:
    few, many = (timings(folder / f"{kind}{pages}", kind, pages) for pages in (PAGES, 10 * PAGES))
    for name in few:
        figure(f"{name}, {10 * PAGES} pages of {RECORDS_A_PAGE} {kind}", many[name], "s")
        figure(f"  over the time for {PAGES} pages", many[name] / few[name], "times", at_most=12)


def main() -> None:
    with TemporaryDirectory() as folder:
        small_inputs(Path(folder))
        for kind in _PAGE_AT:
            growth(Path(folder), kind)


if __name__ == "__main__":
    main()
