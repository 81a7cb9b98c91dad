"""What an editor adds unseen changes no talk."""

import re
import unicodedata

import pytest

from tests.store.sites import read

LINES = [
    "September 2, 2024",
    "Sample Plaza, Lyon",
    "10:00 新しい Moss Graph による湿度の推定",
    "○森田 葵, Zoe Brandt (見本大学)",
    "10:30 Sensing Fog by Drones",
    "Ivo Petrek, 林 実 (北浜データ研究所)",
    "10:50 Coffee Break",
    "Sample Plaza Lobby",
    "11:00 パネルディスカッション",
    "林 実, 森田 葵 (見本大学)",
]
EDITORS = {
    "Word": lambda line: re.sub("[!-~]+", r"<span lang=EN-US style='font-family:Century'>\g<0></span>", line),
    "no-break spaces": lambda line: line.replace(" ", "&nbsp;"),
    "zero-width spaces": lambda line: f"\u200b{line}\u200b",
    "radicals": lambda line: line.replace("大", "⼤").replace("見", "⾒"),
    "decomposed kana": lambda line: unicodedata.normalize("NFD", line),
}


def program(lines):
    return read("<h1>第22回 森林観測研究会</h1>" + "".join(f"<p>{line}" for line in lines))


@pytest.mark.parametrize("editor", EDITORS)
def test_a_program_reads_as_it_was_typed(editor):
    typed = program(LINES)
    assert [(talk.start, len(talk.authors)) for talk in typed.talks] == [("10:00", 2), ("10:30", 2)]
    assert program(map(EDITORS[editor], LINES)) == typed
