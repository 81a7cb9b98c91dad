"""The architecture, held to by reading every import: those inside functions and for types too."""

import ast
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.ops.manual import ROOT

# A part may import from its own line and from those above it.
LAYERS = """
errors limits records text
config page
miner
talks offers
domains
wrapper
extraction output
store
exports nightly
web
settings crawling browser frontier middlewares extensions pipelines spiders
fleet
cli
__main__
"""
HOMES = {
    "turbohtml": {"page"},
    "pypdfium2": {"page"},
    "scrapy": {"browser", "crawling", "extensions", "middlewares", "pipelines", "spiders"},
    "playwright": {"browser"},
    "scrapy_playwright": {"browser"},
    "click": {"cli"},
    "flask": {"web"},
    "alembic": {"store"},
    "pgqueuer": {"fleet"},
}
PURE = {"page", "miner", "talks", "offers", "domains", "wrapper", "extraction"}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = {module_name(path): set(imported_by(path)) for path in (ROOT / "sigcrawl").rglob("*.py")}
EDGES = [(module, name) for module, names in IMPORTS.items() for name in names]


def part(module):
    return module.split(".")[1]


def library(name):
    return name.partition(".")[0]


def test_imports_point_one_way():
    level = {name: number for number, line in enumerate(LAYERS.splitlines()) for name in line.split()}
    assert {part(module) for module in IMPORTS if "." in module} == set(level)
    own = [(module, name) for module, name in EDGES if library(name) == "sigcrawl"]
    assert [(module, name) for module, name in own if level[part(name)] > level[part(module)]] == []


def test_no_modules_import_each_other():
    graph = {
        module: {name if name in IMPORTS else name.rpartition(".")[0] for name in names}
        for module, names in IMPORTS.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= set(IMPORTS)


def test_each_library_stays_in_its_home():
    homed = [(module, name) for module, name in EDGES if library(name) in HOMES]
    assert [(module, name) for module, name in homed if part(module) not in HOMES[library(name)]] == []


def test_only_the_store_writes_sql():
    sql = {(part(module), name) for module, name in EDGES if library(name) in ("sqlalchemy", "sqlite3")}
    assert {name for home, name in sql if home != "store"} <= {"sqlalchemy.Connection"}


def test_extraction_has_no_clock_and_no_network():
    impure = {"time", "socket", "asyncio", "twisted", "subprocess"}
    assert [
        (module, name) for module, name in EDGES if library(name) in impure and part(module) in PURE
    ] == []


def test_the_dependencies_are_the_libraries_that_are_used():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    listed = map(
        Requirement, [*project["dependencies"], *extras["browser"], *extras["notify"], *extras["postgres"]]
    )
    declared = {canonicalize_name(each.name) for each in listed if not each.marker or each.marker.evaluate()}
    # Read as files, so that its code is never imported.
    libraries = {"japanese_personal_name_dataset", *(library(name) for _, name in EDGES)}
    providers = packages_distributions()
    used = [
        set(map(canonicalize_name, providers[name]))
        for name in libraries - sys.stdlib_module_names - {"sigcrawl"}
        if name in providers
    ]
    assert [names for names in used if not names & declared] == []
    assert declared - set().union(*used) == set()
