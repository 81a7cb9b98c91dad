"""Fits `sigcrawl/talks/search/weights.json` to the corpus, by cross-validation over its sites.

    python -m benchmarks.fit_talks

The weights that say whether a record is a talk are a logistic regression's. It learns from the corpus's
programs, from the whole sites' pages whose count of talks tells which records are right, and from the tests'
invented pages, which are never scored.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import asdict
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import partial_ratio
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.harness import SHARED
from sigcrawl import talks
from sigcrawl.page import Page
from sigcrawl.talks.meeting.heading import is_meeting_page
from sigcrawl.talks.mining import survey
from sigcrawl.talks.search.features import WEIGHTS, WEIGHTS_FILE, features_of
from sigcrawl.text import fold
from tests.talks import invented

FOLDS = 5
STRENGTHS = (0.003, 0.01, 0.03, 0.1)  # of the data against the prior
AS_GOOD = 0.001
SAME_TITLE = 75
# Few sites have records that are no talks, too few to fit on alone. The fit starts here, and keeps the signs.
PRIOR = {
    "constant": -5.5,
    "score": 1.0,
    "barely_found": -2.0,
    "clear_title": 1.0,
    "timed": 1.5,
    "numbered": 0.8,
    "announced": 1.0,
    "has_field_names": 1.0,
    "has_organisation_or_speaker": 1.2,
    "in_a_series": 1.5,
    "series_introduced": 1.2,
    "on_meeting_page": 1.0,
    "under_a_program_heading": 1.0,
    "fills_its_label": 2.5,
    "amid_clear_talks": 2.0,
    "no_sign_of_a_program": -4.0,
    "outside_the_program": -2.0,
    "in_the_rarer_order": -2.0,
    "after_other_matters": -2.0,
    "lists_people": -3.0,
    "lists_books": -12.0,
    "short_title": -1.0,
    "title_is_a_sentence": -2.5,
    "in_a_table_of_other_things": -12.0,
    "in_the_margin": -7.0,
}


class Sample(NamedTuple):
    site: str | None  # None for an invented page
    page: Page
    titles: list[str] | None  # None where only the number of talks is known
    count: int
    answer: dict | None = None


class Figures(NamedTuple):
    f1: float
    perfect: float
    miscount: float  # on the whole sites' pages, side pages included, as a share of their talks


def samples():
    for path in sorted(SHARED.glob("corpus/tune/p[rd][of]*/*/*.json")):
        answer = json.loads(path.read_bytes())
        if "talks" in answer:
            [body] = (other for other in path.parent.glob(f"{path.stem}.*") if other != path)
            titles = [talk["title"] for talk in answer["talks"]]
            yield Sample(path.parent.name, Page(body.read_bytes()), titles, len(titles), answer)
    for path in sorted(SHARED.glob("sites/*.json")):
        answer, folder = json.loads(path.read_bytes()), path.with_suffix("")
        counts = {each["pages"][0]: each["talks"] for each in answer["meetings"] if len(each["pages"]) == 1}
        for name, count in (counts | dict.fromkeys(answer["no_talks"], 0)).items():
            if count is not None:
                yield Sample(path.stem, Page((folder / name).read_bytes()), None if count else [], count)
    for html, titles in invented.pages():
        yield Sample(None, Page(html.encode()), titles, len(titles))


def examples(sample):
    """The features of each proposed record, with whether it is a talk. Doubtful ones are left out."""
    found = survey(sample.page)
    if sample.titles is None and len(found.proposed) != sample.count:
        return
    optional = (sample.answer or {}).get("optional") or []
    for record, features in features_of(
        found.proposed, found.candidates, is_meeting_page(found.pieces)
    ).items():
        text = fold("".join(member.piece.text for role, member in record.members if "title" in role))
        if sample.titles is None or is_among(text, sample.titles):
            yield features, True
        elif not is_among(text, optional):
            yield features, False


def is_among(text, titles):
    return any(
        2 * len(text) > len(title) and partial_ratio(title, text) > SAME_TITLE for title in map(fold, titles)
    )


def fitted(rows, strength):
    """A large site's talks weigh no more than a small one's, and neither do its other records."""
    sizes = Counter((site, right) for site, _, right in rows)
    values = np.array([[features[name] for name in PRIOR] for _, features, _ in rows], dtype=float)
    signs = np.array([1 if right else -1 for *_, right in rows])
    counts = np.array([min(1, (30 if site else 100) / sizes[site, right]) for site, _, right in rows])
    prior = np.array(list(PRIOR.values()))

    def loss(found):
        margins = signs * (values @ found)
        slope = -(counts * signs * expit(-margins)) @ values
        away = found - prior
        return strength * counts @ np.logaddexp(0, -margins) + away @ away / 2, strength * slope + away

    bounds = [(0, None) if value > 0 else (None, 0) for value in prior]
    best = minimize(loss, prior, jac=True, bounds=bounds).x
    return {name: round(float(value), 2) for name, value in zip(PRIOR, best, strict=True)}


def site_scores(scored):
    from score import score_talks

    sites = defaultdict(list)
    for sample in scored:
        found = asdict(talks.normalise(talks.mine(sample.page), sample.page))
        sites[sample.site].append(score_talks(sample.answer, {"talks": list(found["talks"])}).figures)
    return {
        site: (fmean(p["f1"] for p in pages), fmean(p["perfect"] for p in pages))
        for site, pages in sites.items()
    }


def cross_validated(everything, rows, strength):
    """Each site is read with weights that were fitted without it."""
    sites = sorted({sample.site for sample in everything if sample.site})
    scores, errors = {}, defaultdict(list)
    for held_out in (sites[number::FOLDS] for number in range(FOLDS)):
        WEIGHTS.update(fitted([row for row in rows if row[0] not in held_out], strength))
        unseen = [sample for sample in everything if sample.site in held_out]
        scores |= site_scores([sample for sample in unseen if sample.answer])
        for sample in unseen:
            if not sample.answer:
                fewer, more = sorted((sample.count, len(talks.mine(sample.page).rows)))
                errors[sample.site].append(1 - fewer / more if more else 0)
    f1, perfect = map(fmean, zip(*scores.values(), strict=True))
    return Figures(f1, perfect, fmean(map(fmean, errors.values())))


def main():
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SHARED))
    everything = list(samples())
    rows = [(sample.site, *example) for sample in everything for example in examples(sample)]
    print(f"{len(rows)} records, of which {sum(not right for *_, right in rows)} are no talks")
    results = {strength: cross_validated(everything, rows, strength) for strength in STRENGTHS}
    for strength, figures in results.items():
        print(f"strength {strength}:", *(f"{name} {value:.4f}" for name, value in figures._asdict().items()))
    # Of the fits that are as good as the best, the one that moves least.
    merits = {strength: figures.f1 - figures.miscount for strength, figures in results.items()}
    chosen = min(strength for strength, merit in merits.items() if merit > max(merits.values()) - AS_GOOD)
    print(f"chose {chosen}")
    WEIGHTS_FILE.write_text(json.dumps(fitted(rows, chosen), indent=2) + "\n")


if __name__ == "__main__":
    main()
