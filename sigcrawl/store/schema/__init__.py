"""The tables beneath the views. A change here needs a migration.

Only integers, text and bytes are used, so that rows pass to and from both drivers unconverted:
times are ISO 8601 in UTC, flags are 0 or 1, and money is in millionths.
"""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

# Tables refer to each other by name, so all must be declared before any is used.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

# Read from the files' names, since Alembic is slow to import.
REVISION = max(path.name[1:5] for path in (Path(__file__).parents[1] / "migrations/versions").glob("v*.py"))
VERSION_TABLE = "sigcrawl_version"
