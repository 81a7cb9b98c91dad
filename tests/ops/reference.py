"""Makes docs/commands.md from the commands' own help. `make docs` runs it."""

from pathlib import Path

import click

from sigcrawl.cli import main

PAGE = Path(__file__).resolve().parents[2] / "docs" / "commands.md"

_INTRODUCTION = """\
# Commands

`make docs` writes this page from the commands' own help. In a checkout, `sigcrawl` is `.venv/bin/sigcrawl`.

| Exit status | Meaning |
|---|---|
| 0 | All is well |
| 1 | Failed |
| 2 | Wrong usage or configuration |
| 3 | Done, but some site or page needs attention |

| Variable | Meaning | Default |
|---|---|---|
| `SIGCRAWL_DATABASE` | A path or a database URL; `--db` outranks it | `data/sigcrawl.sqlite` |
| `SIGCRAWL_FORMATS` | Your folder of formats, which adds to those shipped | `formats` |

The defaults, and the site lists `data/sigs.toml` and `data/shops.toml`, are looked for in the checkout that
you are in, or else in the current folder.
"""


def command_contexts(parent=None):
    """A context for every command that a user can run, with the groups opened."""
    parent = parent or click.Context(main, info_name="sigcrawl", terminal_width=100, max_content_width=100)
    for name in parent.command.list_commands(parent):
        context = click.Context(parent.command.get_command(parent, name), parent, name)
        if isinstance(context.command, click.Group):
            yield from command_contexts(context)
        else:
            yield context


def reference():
    sections = (f"## {each.command_path}\n\n```text\n{each.get_help()}\n```\n" for each in command_contexts())
    return "\n".join([_INTRODUCTION, *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
