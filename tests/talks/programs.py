"""Invented programs, and many ways to lay one out."""

import textwrap
from dataclasses import dataclass
from html import escape
from itertools import groupby, zip_longest

from hypothesis import strategies as st

from sigcrawl import talks
from sigcrawl.page import Page
from sigcrawl.records import Author

FAMILIES = "鷹村 鷺山 鳩川 森 佐々木 長谷川 小田切 東海林 五十嵐 葛西 藤堂 髙梨".split()
GIVEN = "奏一 栞子 楠雄 翼 ひかり 健太郎 美咲 蓮 由紀子 大輔".split()
FOREIGN = ["Mara Okonkwo", "Piet van Dael", "Li Wenjie", "Anna K. Lindqvist", "Joao Teixeira"]
PLACES = ["霧丘大学", "見本工大", "(株)朝凪電機", "星浦情報研究所", "見本高専", "Example University"]
SUBJECTS = "樹木の年輪 分散キャッシュ 型推論 合唱の録音 古地図 配送経路 GPUカーネル 手書き数式".split()
METHODS = [
    "を音波で数える試み",
    "の高速化に関する一考察",
    "における異常検知手法の提案",
    "のための対話型可視化システム",
]
ENGLISH = [
    "Faster Search in Sparse Graphs",
    "A note on the stability of tidal models",
    "Learning to Fold Paper with Robots",
]
TITLES = [subject + method for subject in SUBJECTS for method in METHODS] + ENGLISH


@dataclass(frozen=True)
class Entry:
    title: str
    authors: tuple[Author, ...]
    start: str


@dataclass(frozen=True)
class Style:
    """What should not matter."""

    brackets: str
    comma: str
    mark: str
    name: str
    gap: str
    wrapper: str
    encoding: str


@st.composite
def programs(draw):
    titles = draw(st.lists(st.sampled_from(TITLES), min_size=3, max_size=8, unique=True))
    japanese = st.builds("{} {}".format, st.sampled_from(FAMILIES), st.sampled_from(GIVEN))
    entries = []
    for at, title in enumerate(titles):
        names = draw(
            st.lists(japanese | japanese | st.sampled_from(FOREIGN), min_size=1, max_size=4, unique=True)
        )
        speaker = draw(st.integers(0, len(names) - 1))
        authors = (Author(name, draw(st.sampled_from(PLACES)), n == speaker) for n, name in enumerate(names))
        entries.append(Entry(title, tuple(authors), f"{10 + at // 2}:{at % 2 * 30:02}"))
    return entries


styles = st.builds(
    Style,
    brackets=st.sampled_from(["()", "（）"]),
    comma=st.sampled_from([", ", "，", "、"]),
    mark=st.sampled_from("○◯〇"),
    name=st.from_regex(r"[a-z]{3,8}", fullmatch=True),
    gap=st.sampled_from(["", "\n", "\r\n    "]),
    wrapper=st.sampled_from(
        ["{}", "<div><div>{}</div></div>", "<table><tr><td>{}</td></tr></table>", "<font>{}</font>"]
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp932", "utf-16"]),
)


def people(entry, style):
    groups = []
    for place, authors in groupby(entry.authors, lambda author: author.affiliation):
        names = style.comma.join(style.mark * author.speaker + author.name for author in authors)
        groups.append(names + style.brackets[0] + place + style.brackets[1])
    return escape(style.comma.join(groups))


def footnoted(entry, style):
    places = list(dict.fromkeys(author.affiliation for author in entry.authors))
    names = (
        f"{style.mark * a.speaker}{a.name}<sup>{places.index(a.affiliation) + 1}</sup>" for a in entry.authors
    )
    notes = (f"<sup>{number}</sup>{place}" for number, place in enumerate(places, 1))
    return f"{style.comma.join(names)}<br>{style.comma.join(notes)}"


def each(template, around="{}", authors=people):
    def layout(entries, style):
        rendered = (
            template.format(
                n=n,
                time=e.start,
                title=e.title,
                people=authors(e, style),
                name=style.name,
                parity=("even", "odd")[n % 2],
            )
            for n, e in enumerate(entries, 1)
        )
        return around.format(style.gap.join(rendered))

    return layout


def wrapped_pre(entries, style):
    def wrap(text):
        return "\n".join(textwrap.wrap(text, 34, initial_indent="    ", subsequent_indent="    "))

    return (
        "<pre>"
        + "\n\n".join(f"{e.start}\n{wrap(e.title)}\n{wrap(people(e, style))}" for e in entries)
        + "</pre>"
    )


def tracks_over_two_rows(entries, style):
    rows = []
    for pair in zip_longest(entries[::2], entries[1::2]):
        rows.append("".join(f"<td>{entry.title if entry else ''}</td>" for entry in pair))
        rows.append("".join(f"<td>{people(entry, style) if entry else ''}</td>" for entry in pair))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


TIMED = {
    "table": each(
        '<tr class="{parity}"><td>{time}</td><td>{title}</td><td>{people}</td></tr>', "<table>{}</table>"
    ),
    "table, people first": each(
        "<tr><td>{people}</td><td>{title}</td><td>{time}</td></tr>", "<table>{}</table>"
    ),
    "two rows a talk": each(
        '<tr><td rowspan="2">{time}</td><td>{title}</td></tr><tr><td>{people}</td></tr>', "<table>{}</table>"
    ),
    "dl": each("<dt>{time} {title}</dt><dd>{people}</dd>", "<dl>{}</dl>"),
    "cards": each('<div class="{name} {parity}"><span>{time}</span><h3>{title}</h3><p>{people}</p></div>'),
    "one line": each("<li>{time} {title} {people}</li>", "<ul>{}</ul>"),
    "one line, people first": each("<p>{time} {people}「{title}」</p>"),
    "field names": each("<p>時間：{time}<br>題目：{title}<br>講演者：{people}</p>"),
    "line breaks": each("({n}) {time}<br>{title}<br>{people}<br>"),
    "wrapped pre": wrapped_pre,
}
UNTIMED = {
    "list": each('<li class="{name}"><b>{title}</b><br>{people}</li>', "<ol>{}</ol>"),
    "list, people first": each("<li>{people}<br>{title}</li>", "<ul>{}</ul>"),
    "footnotes": each("<p>P-{n} {title}<br>{people}</p>", authors=footnoted),
    "several in a cell": each(
        "{title}<br>{people}<br><br>", "<table><tr><td>10:00-12:00</td><td>{}</td></tr></table>"
    ),
    "parallel tracks": tracks_over_two_rows,
}


def page_of(program, style):
    html = f"""<title>第12回 森林観測研究会</title>
    <ul><li><a href="/">ホーム</a></li><li><a href="/past">過去の研究会</a></li></ul>
    <h1>第12回 森林観測研究会</h1><p>日時：2024年3月15日（金）<br>会場：霧ヶ丘市民会館</p>
    <p>申込締切：2024年2月1日</p><h2>プログラム</h2><p>座長：丁野 梅子（見本工大）</p>
    {style.wrapper.format(program)}
    <h2>実行委員</h2><ul><li>雁川 椿子（霧丘大学）</li><li>己島 五郎（見本高専）</li></ul>"""
    return Page(html.encode(style.encoding, "xmlcharrefreplace"))


def read(html):
    page = html if isinstance(html, Page) else Page(html.encode())
    return talks.normalise(talks.mine(page), page)


def unspaced(talk):
    """A line break hides whether a space stood there."""
    authors = (
        (a.name.replace(" ", ""), (a.affiliation or "").replace(" ", ""), a.speaker) for a in talk.authors
    )
    return talk.title.replace(" ", ""), tuple(authors)
