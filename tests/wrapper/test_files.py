from dataclasses import replace

import pytest

from sigcrawl.errors import ConfigError
from sigcrawl.extraction import fingerprint
from sigcrawl.wrapper import load_formats, read_format
from sigcrawl.wrapper.learning.writing import format_text

GOOD = """kind = "talks"
urls = ["https://sig.test/*/program.html"]

[commondata.venue]
head = "<th>会場のご案内です</th><td>"
h_num = 2
tail = "</td>"

[records]
r_head = "<h2>プログラム</h2>"
patterns = ['''<li class="a">{title}
{authors}</li>''']
context = ["<h3>{date}</h3>"]
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="sig.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_a_file_reads_the_same_however_it_was_saved(saved, encoding, line_end):
    clean = read_format(saved(GOOD))
    assert read_format(saved(GOOD.replace("\n", line_end), encoding)) == clean


def test_a_written_format_reads_back(saved):
    format_ = read_format(saved(GOOD))
    assert read_format(saved(format_text(format_))) == format_
    unclaimed = replace(format_, urls=())
    assert read_format(saved(format_text(unclaimed))) == unclaimed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('kind = "talks"', "", "kind: missing"),
        ('"talks"', '"talk"', 'kind: unknown kind "talk"; did you mean "talks"?'),
        ("h_num", "H-NUM", 'commondata.venue: unknown key "H-NUM"; did you mean "h_num"?'),
        ("h_num = 2", "h_num = 0", "commondata.venue.h_num: must be a whole number"),
        ("h_num = 2", 'h_num = "2"', "commondata.venue.h_num: must be a whole number"),
        ('tail = "</td>"', "", "commondata.venue.tail: missing"),
        ('tail = "</td>"', 'tail = ""', "commondata.venue.tail: is empty"),
        ('tail = "</td>"', 'tail = "SOF"', "commondata.venue.tail: nothing precedes"),
        ("commondata.venue", "commondata.venu", 'did you mean "venue"?'),
        ("patterns", "pattern", 'records: unknown key "pattern"; did you mean "patterns"?'),
        ("[records]", "[[records]]", "records: must be one table"),
        ("{authors}", "{author}", 'records.patterns[1]: unknown item "author"; did you mean "authors"?'),
        ("{authors}", "{authors", "records.patterns[1]: {authors} lacks a brace"),
        ("{authors}", "{title}", "{title} stands twice"),
        ("{authors}", "{_}", "none has {authors}"),
        ("{title}", "{_}", "has no {title}"),
        ("{title}\n", "{title}", "no delimiter between {title} and {authors}"),
        ("{authors}</li>", "{authors}", "no delimiter after {authors}"),
        ("{date}", "day", "records.context[1]: has no item"),
        ("<h2>", "x" * 3000, "records.r_head: is longer than the limit"),
        ('"</td>"', "</td>", "not valid TOML"),
    ],
)
def test_a_fault_is_named_with_its_file_and_key(saved, old, new, message):
    path = saved(GOOD.replace(old, new))
    with pytest.raises(ConfigError) as raised:
        read_format(path)
    assert str(raised.value).startswith(f"{path}: ")
    assert message in str(raised.value)


def test_formats_are_chosen_by_kind_and_address_and_the_users_come_first(saved):
    own, shipped = saved(GOOD, name="own/sig.toml"), saved(GOOD, name="shipped/sig.toml")
    formats = load_formats([own.parent, shipped.parent])
    assert [f.path for f in formats.claiming("https://sig.test/2024/program.html", "talks")] == [str(own)]
    assert not formats.claiming("https://sig.test/2024/program.html", "offers")
    assert not formats.claiming("https://sig.test/2024/index.html", "talks")
    assert not formats.claiming(None, "talks")


def test_a_changed_format_changes_the_fingerprint_of_its_own_pages_only(saved):
    def fingerprints(text):
        formats = load_formats([saved(text).parent])
        return [
            fingerprint(f"https://sig.test/1/{name}.html", "talks", formats) for name in ("program", "index")
        ]

    before, after = fingerprints(GOOD), fingerprints(GOOD.replace("<h3>", "<h4>"))
    assert before[0] != after[0]
    assert before[1] == after[1]
    assert fingerprints("# a note\n" + GOOD) == before
