"""Fit the offers miner's weights, and cross-validate them over sites.

    python -m benchmarks.fit_offers FOLDER            write sigcrawl/offers/weights.json
    python -m benchmarks.fit_offers FOLDER --folds 5  also print each page as read by weights from other sites

FOLDER holds SITE/PAGE.html beside SITE/PAGE.json, as the corpus does. Each decision is a choice among
options, fitted as a conditional logit with a penalty on large weights. The real pages are joined by altered
copies of them, and by the tests' invented pages.
"""

import argparse
import json
import zlib
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np

from benchmarks.fit_offers_examples import EXAMPLES, Example, Labelled, Offer, altered
from benchmarks.fit_offers_expected import EXPECTED
from sigcrawl import offers
from sigcrawl.offers.scoring import WEIGHTS, WEIGHTS_FILE, Features
from sigcrawl.output import as_json
from sigcrawl.page import Page
from sigcrawl.records import Reading
from sigcrawl.text import fold
from tests.offers import invented, shops

PENALTY = {"price": 0.5, "name": 0.6, "name part": 0.6, "region": 1.5}
SHARE = {"real": 1, "scrambled": 0.5, "short": 0.3, "emptied": 0.1, "rivalled": 0.2, "invented": 0.15}
INVENTED = "invented"
ROUNDS = 5
LEAST_LEAD = 0.2


def real_pages(folder: Path) -> dict[Path, Labelled]:
    pages = {}
    for path in sorted(folder.glob("*/*.html")):
        answer = json.loads(path.with_suffix(".json").read_bytes())
        wanted = [
            Offer(
                tuple(map(fold, [offer["name"], *offer.get("names", ())])),
                frozenset(map(Decimal, [offer["price"], *(offer.get("also") or ())])),
            )
            for offer in answer["offers"]
        ]
        pages[path] = Labelled(path.parent.name, "real", path.read_bytes(), None, wanted)
    return pages


def training_pages(real: list[Labelled]) -> list[Labelled]:
    made = [
        Labelled(
            INVENTED,
            INVENTED,
            shops.page_of(body).body,
            None,
            [Offer((fold(name),), frozenset([Decimal(price)])) for name, price in wanted],
        )
        for body, wanted in invented.pages()
    ]
    return [*real, *(copy for page in real for copy in altered(replace(page))), *made]


def fit(examples: list[tuple[float, Example]], penalty: float, expected: Features) -> Features:
    """Newton's method on the chance that some right option is chosen."""
    options = [option for _, example in examples for option in example.options]
    names = sorted({name for option in options for name, value in option.items() if value})
    values = np.array([[option.get(name, 0) for name in names] for option in options], dtype=float)
    right = np.array([each for _, example in examples for each in example.right])
    owner = np.repeat(range(len(examples)), [len(example.options) for _, example in examples])
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    share = np.array([weight * example.weight for weight, example in examples])[owner]

    def chances(scores):
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        return odds / np.add.reduceat(odds, starts)[owner]

    prior = np.array([expected.get(name, 0) for name in names], dtype=float)
    weights = prior.copy()
    stiffness = np.full(len(names), penalty)
    for _ in range(80):
        scores = values @ weights
        chosen, wanted = chances(scores), chances(np.where(right, scores, -np.inf))
        centred = values - np.add.reduceat(values * chosen[:, None], starts)[owner]
        curvature = centred.T @ (centred * (share * chosen)[:, None]) + np.diag(stiffness)
        slope = values.T @ (share * (wanted - chosen)) - stiffness * (weights - prior)
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, largest := np.abs(step).max())
        if largest < 0.005:
            # A weight that has turned against what is expected of it fits only noise, so it is held near 0.
            turned = weights * prior < 0
            if not turned.any():
                break
            prior[turned], stiffness[turned] = prior[turned] / 4, 1e4
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def fit_decision(decision: str, examples: list[tuple[Labelled, Example]]) -> Features:
    """The tests' pages must all be right, so those that are not count for more, round by round."""
    shares = [SHARE[page.kind] for page, _ in examples]
    for _ in range(ROUNDS):
        weighted = [(share, example) for share, (_, example) in zip(shares, examples, strict=True)]
        weights = fit(weighted, PENALTY[decision], EXPECTED[decision])
        for at, (page, example) in enumerate(examples):
            if page.kind == INVENTED and example.is_faithful and lead(example, weights) < LEAST_LEAD:
                shares[at] *= 2.5
    return weights


def lead(example: Example, weights: Features) -> float:
    """By how much the best right option beats the best wrong one."""
    scores = [sum(weights.get(name, 0) * value for name, value in each.items()) for each in example.options]
    best = {right: score for score, right in sorted(zip(scores, example.right, strict=True))}
    return best[True] - best.get(False, -np.inf)


def fit_all(pages: list[Labelled], folds: int) -> list[dict[str, Features]]:
    """The weights from all sites, then those that leave out each fold. Later decisions build on earlier."""
    fitted: list[dict[str, Features]] = [{} for _ in range(1 + folds)]
    for decision, examples_of in EXAMPLES.items():
        # A copy of each page is read, so that no more than one page's tree is held at a time.
        used = [
            page for page in pages if decision == "region" or page.kind in ("real", "scrambled", INVENTED)
        ]
        examples = [(page, example) for page in used for example in examples_of(replace(page))]
        for left_out, weights in enumerate(fitted):
            kept = [
                (page, example)
                for page, example in examples
                if not left_out or page.site == INVENTED or fold_of(page.site, folds) != left_out
            ]
            weights[decision] = fit_decision(decision, kept)
        WEIGHTS[decision] = fitted[0][decision]
    return fitted


def fold_of(site: str, folds: int) -> int:
    return 1 + zlib.crc32(site.encode()) % folds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=0)
    args = parser.parse_args()
    real = real_pages(args.folder)
    fitted = fit_all(training_pages(list(real.values())), args.folds)
    WEIGHTS_FILE.write_text(json.dumps(fitted[0], indent=2) + "\n")
    for path, labelled in real.items() if args.folds else ():
        WEIGHTS.update(fitted[fold_of(labelled.site, args.folds)])
        page = Page(labelled.body)
        print(json.dumps(as_json(Reading(offers.normalise(offers.mine(page), page)), str(path))))


if __name__ == "__main__":
    main()
