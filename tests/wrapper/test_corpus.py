from statistics import fmean

import pytest

from benchmarks.learning import on_other_pages, samples, templates
from sigcrawl.config import locations
from sigcrawl.wrapper import load_formats

OTHER_PAGES_FLOOR = {"offers": 0.98, "talks": 0.79}

pytestmark = pytest.mark.usefixtures("shared")


def test_the_shipped_formats_read_the_pages_that_they_claim():
    formats = load_formats([locations.shipped("formats")])
    pages = samples("talks")
    readings = [s.read(format_) for s in pages for format_ in formats.claiming(s.answer["url"], "talks")]
    assert len(readings) == 7
    assert fmean(f1 for f1, _ in readings) >= 0.97
    assert not any(drift for _, drift in readings)


@pytest.mark.parametrize("kind", OTHER_PAGES_FLOOR)
def test_a_learned_format_reads_the_other_pages_of_its_template(kind):
    regular, _ = templates(samples(kind))
    formats = {sample: sample.learn() for group in regular for sample in group}
    assert on_other_pages(regular, formats) >= OTHER_PAGES_FLOOR[kind]
