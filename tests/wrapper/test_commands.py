import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from sigcrawl.cli import main
from tests.ops.manual import ROOT, blocks
from tests.server import Server
from tests.wrapper.pages import OFFERS, TALKS, listing, program

ROW = "<li><b>{title}</b><br>{authors}</li>"
FORMAT = f'kind = "talks"\nurls = ["https://sig.test/*.html"]\n[records]\npatterns = ["{ROW}"]\n'
TITLES = [title for title, _ in TALKS[:4]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SIGCRAWL_FORMATS", raising=False)
    Path("formats").mkdir()
    write("formats/sig.toml", FORMAT)
    write("a.html", program(ROW))
    write("redesigned.html", program("<li><i>{title}</i><br>{authors}</li>"))


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def summary(result):
    pages = map(json.loads, result.stdout.splitlines())
    return [(page["extracted_by"], [talk["title"] for talk in page["talks"]]) for page in pages]


@pytest.mark.parametrize(
    ("options", "reader"),
    [
        ("", "miner"),
        ("--url https://sig.test/12.html", "sig"),
        ("--url https://sig.test/12.html --no-formats", "miner"),
        ("--format formats/sig.toml --explain --db unused.sqlite", "sig"),
    ],
)
def test_extract_chooses_its_reader(options, reader):
    result = run(f"extract talks a.html {options}")
    assert (result.exit_code, summary(result)) == (0, [(reader, TITLES)])


def test_extract_prints_prices_as_exact_text_and_resolves_links():
    write("shop.html", listing('<div><a href="p/{n}">{name}</a> <b>{price}円</b></div>'))
    first = json.loads(run("extract offers shop.html --url https://shop.test/list/").stdout)["offers"][0]
    assert (first["name"], first["price"], first["url"]) == (
        OFFERS[0][0],
        "2800",
        "https://shop.test/list/p/2800",
    )


def test_extract_fetches_an_address():
    with Server({"/p": program(ROW)}) as server:
        result = run(f"extract talks {server.url('/p')} {server.url('/missing')}")
    assert (result.exit_code, summary(result)) == (3, [("miner", TITLES)])
    assert "404" in result.stderr


def test_unreadable_files_are_named_and_the_others_are_read():
    write("paper.pdf", "%PDF-1.4")
    result = run("extract talks paper.pdf nowhere.html a.html")
    assert (result.exit_code, summary(result)) == (3, [("miner", TITLES)])
    assert "paper.pdf: a broken PDF" in result.stderr
    assert "nowhere.html: No such file" in result.stderr


def test_with_a_named_format_extract_prints_its_own_reading_and_doubts():
    result = run("extract talks redesigned.html --format formats/sig.toml")
    assert (result.exit_code, summary(result)) == (3, [("sig", [])])
    assert "`<li><b>`" in " ".join(json.loads(result.stdout)["drift"])


@pytest.mark.parametrize(
    "line",
    [
        "extract talks a.html",
        "extract talks a.html --format formats/sig.toml",
        "format check formats/sig.toml",
    ],
)
def test_a_faulty_format_is_wrong_configuration(line):
    write("formats/sig.toml", FORMAT.replace("patterns", "paterns"))
    result = run(line)
    assert result.exit_code == 2
    assert 'sig.toml: records: unknown key "paterns"' in result.stderr


def test_check_shows_the_records_or_the_missing_delimiter_with_the_source_nearby():
    fits, misses = (
        run("format check formats/sig.toml a.html"),
        run("format check formats/sig.toml redesigned.html"),
    )
    assert (fits.exit_code, misses.exit_code) == (0, 3)
    assert all(title in fits.stdout for title in TITLES)
    assert "the first delimiter, `<li><b>`, was not found" in misses.stdout
    assert f"<li><i>{TITLES[0]}" in misses.stdout


def test_the_command_in_a_drift_message_mends_the_format():
    read = "extract talks redesigned.html --url https://sig.test/12.html"
    drifted = run(read)
    assert (drifted.exit_code, summary(drifted)) == (3, [("miner", TITLES)])
    learned = run(re.search("again with: sigcrawl (.*)", drifted.stderr)[1])
    assert learned.exit_code == 0
    assert TITLES[3] in learned.stdout
    assert summary(run(read)) == [("sig", TITLES)]
    assert Path("formats/sig.toml.bak").read_text(encoding="utf-8") == FORMAT


@pytest.mark.parametrize(
    ("examples", "status", "message"),
    [
        ("{", 2, "not valid JSON"),
        ('{"offers": []}', 2, 'needs a list of records under "talks"'),
        ('{"talks": [{"title": "x"}]}', 2, 'talks[1]: has no "authors"'),
        ('{"talks": [3]}', 2, "has not the shape"),
        ('{"talks": [{"title": "Elsewhere", "authors": ["Ann Lee"]}]}', 1, '"Elsewhere" is not in the text'),
    ],
)
def test_bad_examples_are_named_and_nothing_is_written(examples, status, message):
    write("examples.json", examples)
    result = run("format learn talks a.html --examples examples.json -o new.toml")
    assert result.exit_code == status
    assert message in result.stderr
    assert not Path("new.toml").exists()


def test_the_guide_leads_to_a_working_format():
    guide = ROOT / "docs" / "formats.md"
    write("list.html", blocks(guide, "html")[0])
    write("examples.json", blocks(guide, "json")[0])
    for line in "".join(blocks(guide, "sh")).replace("\\\n", "").splitlines():
        result = run(line.removeprefix("sigcrawl "))
        assert result.exit_code == 0, result.output
    read = json.loads(result.stdout)
    assert (read["extracted_by"], [offer["price"] for offer in read["offers"]]) == (
        "tea",
        ["900", "1350", "720"],
    )
    learned, reference = blocks(guide, "toml")
    assert Path("formats/tea.toml").read_text(encoding="utf-8") == learned
    write("reference.toml", reference)
    assert run("format check reference.toml").exit_code == 0
