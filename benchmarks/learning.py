"""Formats learned from the corpus's answers: how well they read, and how long learning takes."""

import json
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from importlib import import_module
from itertools import permutations
from statistics import fmean, median

from benchmarks.harness import SHARED, can_run, figure
from sigcrawl.errors import UnlearnableError
from sigcrawl.extraction import read_with_format
from sigcrawl.output import as_json
from sigcrawl.page import Page
from sigcrawl.wrapper.learning import learn
from sigcrawl.wrapper.learning.examples import example_page

FOLDERS = {"offers": "shops", "talks": "programs"}
OTHER_PAGES_TARGET = {"offers": 0.95, "talks": 0.85}
UNSTRUCTURED = {"pre", "text"}


def from_shared(module):
    sys.dont_write_bytecode = True
    if str(SHARED) not in sys.path:
        sys.path.append(str(SHARED))
    return import_module(module)


@dataclass(eq=False)
class Sample:
    """A corpus page that has records, with its answer."""

    kind: str
    body: bytes
    answer: dict

    def page(self):
        return Page(self.body, self.answer["url"])

    def learn(self, records=None):
        """The format that the first so many records teach, or None if it is refused."""
        taught = self.answer | {self.kind: self.answer[self.kind][:records]}
        try:
            return learn([example_page(self.page(), taught, self.kind)], self.kind).format
        except UnlearnableError:
            return None

    def read(self, format_):
        """The F1 of the wrapper's own reading, and whether it reports drift."""
        if not format_:
            return 0.0, False
        reading = read_with_format(self.page(), format_)
        score = getattr(from_shared("score"), f"score_{self.kind}")
        return score(self.answer, as_json(reading, "")).figures["f1"], bool(reading.drift)


def samples(kind):
    paths = sorted(SHARED.glob(f"corpus/tune/{FOLDERS[kind]}/*/*.json"))
    found = (
        Sample(kind, path.with_suffix(".html").read_bytes(), json.loads(path.read_bytes())) for path in paths
    )
    return [sample for sample in found if sample.answer[kind]]


def templates(pages):
    """Those of several pages: the ones that have one layout with markup throughout, and the rest."""
    grouped = defaultdict(list)
    for sample in pages:
        grouped[sample.answer["template"]].append(sample)
    regular, rest = [], []
    for group in grouped.values():
        layouts = {sample.answer["layout"] for sample in group}
        if len(group) > 1:
            (regular if len(layouts) == 1 and not layouts & UNSTRUCTURED else rest).append(group)
    return regular, rest


def on_other_pages(groups, formats):
    """The mean F1 over templates, each the mean over every pair of a page learned from and a page read."""
    return fmean(
        fmean(other.read(formats[one])[0] for one, other in permutations(group, 2)) for group in groups
    )


def main():
    if not can_run("learning", corpus=True):
        return
    seconds, own_pages, missed = [], [], []
    for kind in FOLDERS:
        pages = samples(kind)
        regular, rest = templates(pages)
        for records, taught in ((None, "all records"), (2, "two records")):
            formats = {}
            for sample in pages:
                start = time.process_time()
                formats[sample] = sample.learn(records)
                seconds.append(time.process_time() - start)
            for groups, name in ((regular, "regular"), (rest, "other")):
                target = OTHER_PAGES_TARGET[kind] if groups is regular and not records else None
                if groups:
                    f1 = on_other_pages(groups, formats)
                    figure(
                        f"{kind}, from {taught}: other pages of {len(groups)} {name} templates",
                        f1,
                        "F1",
                        target,
                    )
            pairs = [pair for group in regular + rest for pair in permutations(group, 2) if formats[pair[0]]]
            missed += [drift for one, other in pairs for f1, drift in [other.read(formats[one])] if f1 < 0.9]
        own_pages += [(s.answer["layout"] in UNSTRUCTURED, *s.read(formats[s])) for s in pages]
    for unstructured, name in ((False, "with markup"), (True, "of pre or text")):
        scores = [f1 >= 0.9 for layout, f1, _ in own_pages if layout == unstructured]
        target = 0.9 if not unstructured else None
        figure(
            f"from two records: of {len(scores)} pages {name}, read with an F1 of 0.9",
            fmean(scores),
            "",
            target,
        )
    right = [drift for _, f1, drift in own_pages if f1 == 1]
    figure(f"drift reported on {len(right)} pages read perfectly", fmean(right), "")
    if missed:
        figure(f"drift reported on {len(missed)} other pages read with an F1 under 0.9", fmean(missed), "")
    figure("learning a page, median", median(seconds), "s")
    figure("learning a page, slowest", max(seconds), "s", at_most=2)


if __name__ == "__main__":
    main()
