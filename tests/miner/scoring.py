"""The miner's reading of a folder of the corpus, scored by the corpus's own script."""

import json
import subprocess
import sys

from sigcrawl.domains import domain
from sigcrawl.output import as_json
from sigcrawl.page import Page
from sigcrawl.records import Reading


def f1_by_layout(shared, kind, folder, floors, pages="*/*.html"):
    """Fails if a figure is below its floor. `floors` reads like "f1=0.9 perfect=0.8"."""
    miner, lines = domain(kind), []
    for path in sorted((shared / folder).glob(pages)):
        page = Page(path.read_bytes())
        lines.append(json.dumps(as_json(Reading(miner.normalise(miner.mine(page), page)), str(path))))
    command = [
        sys.executable,
        shared / "score.py",
        shared / folder,
        "-v",
        "--only-given",
        "--min",
        *floors.split(),
    ]
    result = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    rows = [line.split() for line in result.stdout.splitlines() if line.startswith("layout ")]
    return {row[1]: float(row[4]) for row in rows}
