"""Floors under the figures for the corpus's real programs. Each of the shared cases must be perfect."""

import os
import subprocess
import sys
from pathlib import Path

from tests.miner.scoring import f1_by_layout
from tests.server import offline_environment

FLOORS = (
    "f1=0.995 success=0.99 perfect=0.9 precision=0.995 affiliation=0.995 speaker=0.99 when=0.96 meeting=0.97"
)
CASE_FLOORS = "perfect=1 when=1 meeting=1"


def test_the_real_programs(shared):
    layouts = f1_by_layout(shared, "talks", "corpus/tune/programs", FLOORS)

    assert "pre" in layouts
    assert min(layouts.values()) >= 0.98


def test_the_cases(shared):
    f1_by_layout(shared, "talks", "cases/programs", CASE_FLOORS)


def test_the_real_pdfs(shared):
    layouts = f1_by_layout(shared, "talks", "corpus/tune/pdfs", "f1=0.985 precision=0.98", "*/*.pdf")

    assert sorted(layouts) == ["table", "text"]


def test_the_real_sites_give_whole_meetings(shared):
    environment = offline_environment()
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    floors = ["f1=0.97", "found=0.99", "dates=0.98", "precision=0.99"]
    command = [sys.executable, shared / "score_sites.py", shared / "sites", "-v", "--min", *floors]

    result = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert result.returncode == 0, result.stdout + result.stderr
