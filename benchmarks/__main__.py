"""Run every benchmark, or those named, each in a process of its own."""

import ast
import subprocess
import sys
import time

from benchmarks.harness import ROOT, hardware

BENCHMARKS = (
    "wrapper",
    "miner_offers",
    "miner_talks",
    "crawl",
    "learning",
    "commands",
    "store",
    "search",
    "fleet",
)


def heading(name: str) -> str:
    """Read without importing, since a child's peak memory starts from its parent's."""
    source = (ROOT / "benchmarks" / f"{name}.py").read_bytes()
    return (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"There is no benchmark {unknown[0]}. Choose from: {', '.join(BENCHMARKS)}")
    print(hardware())
    failed = []
    for name in names or BENCHMARKS:
        print(f"\n{name}: {heading(name)}", flush=True)
        start = time.monotonic()
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT).returncode:
            failed.append(name)
        print(f"  ({time.monotonic() - start:.0f} s)", flush=True)
    if failed:
        sys.exit(f"\nThese did not run to their end: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
