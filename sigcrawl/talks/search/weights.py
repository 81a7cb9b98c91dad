"""The weights of the search for talks, in log-odds.

Their values are in `weights.json`, which `python -m benchmarks.fit_talks` fits.
"""

import json
from dataclasses import dataclass
from pathlib import Path

FILE = Path(__file__).with_name("weights.json")


@dataclass(slots=True)
class Weights:
    # Evidence for a line's role.
    sure: float  # no single piece of evidence counts for more
    named: float  # a field's name, such as 題目
    column: float  # the same as a column's heading
    label_for: float  # the other lines of its label have this role
    label_against: float  # they have another
    settled_for: float  # the same, once a first search has settled their roles
    settled_against: float
    like_its_label: float  # the least for the role that nearly all of them have
    off_program: float
    in_prose: float
    short_title: float  # the least for a few words that are nothing else
    title_like_a_name: float
    title_like_a_latin_name: float  # capitals say less than kanji do
    title_like_people: float  # beyond a mere name
    title_with_people: float
    split_lead: float  # added to a line's score as title and people, when weighed against a title alone
    odd_people: float  # the least for a few words that are no title
    split_margin: float  # by which a line's people must beat the whole line as people

    # The shape of a talk.
    record: float  # what a talk must outweigh
    one_line: float  # its title and people share a line
    introduced: float  # a serial number, a time or a word such as 招待講演 opens it
    at_edge: float  # it opens where the markup breaks
    cohesion: float  # times the markup's cohesion between its lines, where that binds them
    separation: float  # and where it parts them
    chaired: float  # a chair follows its title, as one follows a session's
    interrupted: float  # a serial number or a time stands inside it
    time_between: float
    announced_between: float
    skip: float  # other text stands between its title and its people
    skip_named: float
    affiliation: float

    # A second line of a title, or of people.
    more_title: float
    after_serial: float
    unfinished: float
    translated: float
    wrapped: float
    other_cell: float
    other_label: float
    more_people: float
    next_item: float  # each person is an item of one list

    # Whether what the search found is a talk: a weight for each of `features.py`'s features.
    talk: dict[str, float]


weights = Weights(**json.loads(FILE.read_bytes()))
