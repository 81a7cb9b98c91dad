import subprocess
import sys

import click
import pytest

from tests.ops.reference import PAGE, command_contexts, reference


@pytest.mark.parametrize("context", list(command_contexts()), ids=lambda context: context.command_path)
def test_a_command_explains_itself_and_takes_a_database(context):
    options = [each for each in context.command.params if isinstance(each, click.Option)]
    assert context.command.help
    assert [option.opts for option in options if not (option.help or option.hidden)] == []
    assert any("--db" in option.opts for option in options)


def test_the_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run `make docs`"


def test_help_loads_no_heavy_library():
    script = "import sys, tests.ops.reference as r; r.reference(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=PAGE.parents[1], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "sigcrawl.cli.crawl" in loaded
    assert not loaded & {"alembic", "apprise", "flask", "pgqueuer", "psycopg", "scrapy", "sqlalchemy"}
