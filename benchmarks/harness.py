"""What the benchmarks share: CPU timing, rows of figures beside their targets, and the hardware line."""

import compileall
import importlib.util
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rich.cells import cell_len

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SIGCRAWL = (sys.executable, "-m", "sigcrawl")


@dataclass(frozen=True)
class Usage:
    """What a child process cost, with the children that it waited for."""

    cpu: float
    wall: float
    peak_mb: float
    output: str


def cpu_seconds(work: Callable[[], object]) -> float:
    """The CPU time that one call takes in this process."""
    start = time.process_time()
    work()
    return time.process_time() - start


@cache
def compile_sources() -> None:
    """As pip does for an installed package, and has done for the peers. A checkout may never be compiled."""
    for folder in ("sigcrawl", "benchmarks"):
        compileall.compile_dir(ROOT / folder, quiet=1)


def measure(
    command: Sequence[str | Path],
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    statuses: Sequence[int] = (0,),
) -> Usage:
    """Run a command to its end. `env` adds to the environment; another exit status ends the benchmark."""
    compile_sources()
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=cwd, env={**os.environ, **(env or {})}, stdout=output, stderr=subprocess.STDOUT
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(max(0, output.tell() - 20_000))
        tail = output.read().decode(errors="replace")
    if child.returncode not in statuses:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {child.returncode}:\n{tail}")
    peak_mb = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    return Usage(usage.ru_utime + usage.ru_stime, wall, peak_mb, tail)


def figure(
    name: str, value: float, unit: str, at_least: float | None = None, at_most: float | None = None
) -> None:
    """Print one row: a measured value and, where it has one, its target."""
    verdict = ""
    if at_least is not None:
        verdict = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    elif at_most is not None:
        verdict = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    number = f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.2f}"
    print(f"  {name}{' ' * (72 - cell_len(name))} {number:>9} {unit:<8} {verdict}".rstrip(), flush=True)


def ratio(name: str, ours: float, theirs: float, at_least: float | None = None) -> None:
    """Print how many times as fast we are, from the seconds that each side took over the same work."""
    figure(f"{name} ({ours:.3g} s beside {theirs:.3g} s)", theirs / ours, "times", at_least)


def can_run(name: str, corpus: bool = False, modules: Sequence[str] = ()) -> bool:
    """Whether a benchmark has the corpus and the peers that it needs. If not, say that it is skipped."""
    lacking = ["the corpus in ../shared"] if corpus and not SHARED.is_dir() else []
    lacking += [f"the package {module}" for module in modules if not importlib.util.find_spec(module)]
    if lacking:
        print(f"  SKIPPED {name}: needs {' and '.join(lacking)}", flush=True)
    return not lacking


def hardware() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / (1 << 30)
    return (
        f"{next(names, platform.machine())}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}"
    )
