"""Whatever is corrected between whatever nights, undoing it all leaves what the pages alone would have."""

from contextlib import suppress
from random import Random

import pytest

from sigcrawl.errors import ConfigError
from sigcrawl.store.corrections import making
from tests.store.building import Archive, listing, offer, program

_TYPED = {
    "talk": [
        {"title": "別の題目"},
        {"authors": "谷 三郎 (南大学)"},
        {"meeting_id": "2"},
        {"status": "withdrawn"},
    ],
    "meeting": [{"date": "2020-01-01"}, {"number": "9", "venue": "南山会館"}, {"end_date": "2023-12-31"}],
    "offer": [{"price": "5"}, {"currency": "USD"}, {"name": "別の品"}, {"availability": "out_of_stock"}],
}
_SUBJECTS = ("行列", "並列化", "型推論", "分散合意", "暗号", "画像認識", "音声合成", "探索", "圧縮")


def night(random):
    meetings = {
        f"https://sig.example/{n}.html": program(
            *(f"{each}の研究" for each in _SUBJECTS[3 * n - 3 : 3 * n] if random.random() < 0.85),
            number=n,
            day=f"2023-0{n}-1{random.choice('0001')}",
        )
        for n in (1, 2, 3)
    }
    shop = {
        f"https://shop.example/{n}": listing(
            *(
                offer(f"品{each}", random.choice((100, 100, 90)))
                for each in _SUBJECTS[3 * n : 3 * n + 4]
                if random.random() < 0.8
            )
        )
        for n in (0, 1)
    }
    return meetings, shop


def correct(random, database):
    record = random.choice(list(_TYPED))
    one, other = (random.randint(1, 4 if record == "meeting" else 7) for _ in range(2))
    return random.choice(
        [
            lambda: making.set_fields(database, record, one, random.choice(_TYPED[record])),
            lambda: making.set_fields(database, record, other, random.choice(_TYPED[record])),
            lambda: making.hide(database, record, one),
            lambda: making.merge(database, "meeting" if record == "talk" else record, one, other),
            lambda: making.split(database, "meeting", (other + 2) // 3, [other]),
            lambda: making.hide_page(database, f"https://shop.example/{one % 2}"),
        ]
    )()


def without_ids_of_people(views):
    """They are given in the order in which people first show."""
    people = sorted(row[1:] for row in views["people"])
    return views | {"people": people, "talk_authors": [row[:5] for row in views["talk_authors"]]}


@pytest.mark.parametrize("seed", range(2))
def test_undoing_everything_leaves_no_trace(archive, empty_file, shown, seed):
    random, database, numbers = Random(seed), archive.store.database, []
    with (untouched := Archive(empty_file())).store:
        for _ in range(5):
            for pages in night(random):
                for each in (archive, untouched):
                    each.night(pages)
            for _ in range(4):
                with suppress(ConfigError):
                    numbers.append(correct(random, database).correction_id)
            index = "SELECT talk_id FROM {} ORDER BY 1"
            assert archive.values(index.format("search_talks")) == archive.values(index.format("talks"))
        assert len(numbers) >= 5
        assert shown() != shown(untouched)
        for number in random.sample(numbers, len(numbers)):
            making.undo(database, number)
        assert without_ids_of_people(shown()) == without_ids_of_people(shown(untouched))
