"""Fits `sigcrawl/talks/weights.py` to folders of pages with answers, and prints the weights that moved.

    python -m benchmarks.fit_talks [FOLDER...]

The search moves one weight at a time. The sites are dealt into folds, and a step is kept only if it gains
overall and loses on no fold, so that no weight follows a single site.
"""

import json
import sys
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from benchmarks.harness import SHARED
from sigcrawl import talks
from sigcrawl.page import Page
from sigcrawl.talks.search import weights

FOLDS = 3
STEPS = (0.6, -0.6, 0.3, -0.3)
LEAST_GAIN = 0.0006


def fold_scores(pages, score_talks):
    sites = defaultdict(list)
    for site, page, answer in pages:
        found = asdict(talks.normalise(talks.mine(page), page))
        figures = score_talks(answer, {"talks": list(found["talks"])}).figures
        sites[site].append(0.8 * figures["f1"] + 0.2 * figures["perfect"])
    means = [fmean(scores) for scores in sites.values()]
    return [fmean(means[fold::FOLDS]) for fold in range(FOLDS)]


def main(folders):
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SHARED))
    from score import score_talks

    pages = [
        (path.parent, Page(path.read_bytes()), json.loads(path.with_suffix(".json").read_bytes()))
        for folder in folders
        for path in sorted(folder.glob("*/*.html"))
    ]
    best = fold_scores(pages, score_talks)
    print(f"{fmean(best):.4f} at the start", flush=True)
    for name in filter(str.isupper, list(vars(weights))):
        kept = getattr(weights, name)
        for step in STEPS:
            setattr(weights, name, round(kept + step, 1))
            scores = fold_scores(pages, score_talks)
            if fmean(scores) > fmean(best) + LEAST_GAIN and all(map(float.__ge__, scores, best)):
                best, kept = scores, getattr(weights, name)
                print(f"{fmean(best):.4f} with {name} = {kept}", flush=True)
                break
        setattr(weights, name, kept)


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]] or [SHARED / "corpus/tune/programs"])
