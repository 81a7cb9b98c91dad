"""Run every benchmark, or those named, each in a process of its own."""

import ast
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import ROOT, hardware


def headings() -> dict[str, str]:
    """Each benchmark's name and the first line of its docstring. A module with no `main` only helps them."""
    found = {}
    for path in sorted(Path(__file__).parent.glob("[!_]*.py")):
        module = ast.parse(path.read_bytes())
        if any(isinstance(node, ast.FunctionDef) and node.name == "main" for node in module.body):
            found[path.stem] = (ast.get_docstring(module) or "").partition("\n")[0]
    return found


def main(names: list[str]) -> None:
    known = headings()
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no benchmark {unknown[0]}. Choose from: {', '.join(known)}")
    print(hardware())
    failed = []
    for name in names or known:
        print(f"\n{name}: {known[name]}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"\nThese did not run to their end: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
