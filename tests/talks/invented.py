"""Six invented talks, written out by each template of `templates.toml`. They help to fit the weights."""

import tomllib
from pathlib import Path

TEMPLATES = tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8"))

# A title, its authors and their affiliation.
JAPANESE = [
    ("折れた枝の向きから風速を求める手法", ["鷹村 奏一", "鷺山 栞子"], "霧丘大学"),
    ("砂丘の移動モデル", ["森 健"], "見本電機"),
    ("低消費電力FPGA回路設計", ["鳩川 楠雄", "林 雄介", "王 小明"], "朝凪高専"),
    ("湧水温の長期観測", ["佐々木 みどり", "東 誠"], "東雲大"),
    ("古地図の自動整列について", ["勅使河原 蓮"], "ミホンソフト"),
    ("量子誤り訂正入門", ["高橋 直樹", "李 明"], "ABC"),
]
ENGLISH = [
    ("Reading Water Levels from Photographs", ["Mara Okonkwo", "Piet van Dael"], "University of Elmwood"),
    ("Dune Migration Models", ["Wei Li"], "Acme Robotics"),
    ("FastTree: Pruning Forests at Scale", ["João Teixeira", "Anna-Lena Groß", "Sam Young"], "TU Nordheim"),
    ("On the stability of sand piles", ["Priya Raman", "Tom K. Bell"], "Example Inc."),
    ("Lazy Persistent Heaps", ["Élodie Marchand"], "Fogworks"),
    ("Is Fog Predictable?", ["Kenji Sato", "Ola Nordmann"], "Kirioka Univ."),
]
ROMANISED = [
    ["Soichi Takamura", "Shioriko Sagiyama"],
    ["Ken Mori"],
    ["Kusuo Hatokawa", "Yusuke Hayashi", "Xiaoming Wang"],
    ["Midori Sasaki", "Makoto Azuma"],
    ["Ren Teshigawara"],
    ["Naoki Takahashi", "Ming Li"],
]
TALKS = {"ja": JAPANESE, "en": ENGLISH}
HEADS = {
    "ja": "<h1>第5回 観測研究会</h1><p>日時：2024年3月15日</p><h2>プログラム</h2>",
    "en": "<h1>5th Workshop on Sensing</h1><p>March 15, 2024</p><h2>Program</h2>",
}
AROUND = {"<li>": "<ul>{}</ul>", "<tr>": "<table>{}</table>", "<dt>": "<dl>{}</dl>"}


def written(template, language, count=6):
    """A template's rows, in whatever list or table they need. One that opens with no tag is plain text."""
    head, _, row = template.rpartition("§")
    rows = "".join(row.format(**_values(n, language)) + "\n" for n in range(count))
    return AROUND.get(row[:4], "{}" if row[0] == "<" else "<pre>\n{}</pre>").format(head + rows)


def _values(n, language):
    title, names, place = TALKS[language][n]
    comma = "，" if language == "ja" else ", "
    placed = [f"{name} ({place})" for name in names]
    return {
        "n": n + 1,
        "hour": 10 + n,
        "page": 11 + 7 * n,
        "letter": "ABC"[n % 3],
        "title": title,
        "place": place,
        "speaker": names[0],
        "names": comma.join(names),
        "dotted": "・".join(names),
        "anded": " and ".join(filter(None, (", ".join(names[:-1]), names[-1]))),
        "raised": comma.join(f"{name}<sup>1</sup>" for name in names),
        "placed": comma.join(placed),
        "placed_lines": "<br>".join(placed),
        "placed_by_comma": "; ".join(f"{name}, {place}" for name in names),
        "placed_by_markup": ", ".join(
            f"<a href=x>{name}</a> <span class=at>{place}</span>" for name in names
        ),
        "coauthors": comma.join(placed[1:]),
        "other_title": ENGLISH[n][0],
        "other_speaker": ROMANISED[n][0],
        "other_names": ", ".join(ROMANISED[n]),
        "other_place": ENGLISH[n][2],
    }


def wanted(template, language):
    """Each title, with as many of its authors as the template shows, and their affiliations if it does."""
    alone = "{speaker}" in template and "{coauthors}" not in template
    return [
        (title, [(name, place if "{place" in template else None) for name in names[: 1 if alone else None]])
        for title, names, place in TALKS[language]
    ]


def cases(kind):
    """The templates under this heading, each in the languages that it is written for."""
    return [
        (template, language)
        for languages, templates in TEMPLATES[kind].items()
        for language in languages.split("_")
        for template in templates
    ]


def program(template, language):
    return HEADS[language] + written(template, language)


def pages():
    """Every invented page, with the titles of its talks."""
    for template, language in cases("talks") + cases("two_languages"):
        yield program(template, language), [title for title, *_ in TALKS[language]]
        if "{hour}" in template:  # a seminar has one talk
            yield written(template, language, 1), [TALKS[language][0][0]]
    for template, language in cases("no_talks"):
        yield written(template, language), []
