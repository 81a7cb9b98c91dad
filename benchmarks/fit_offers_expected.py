"""What each feature is expected to say. The fit starts here, and moves as far as the examples warrant.

Most pages are easy, so a few hard ones would otherwise decide every weight.
"""


def _weights(strongly_for: str, for_: str, against: str, strongly_against: str) -> dict[str, float]:
    levels = {3.0: strongly_for, 1.2: for_, -1.2: against, -3.0: strongly_against}
    return {name.strip(): level for level, names in levels.items() for name in names.split(";")}


EXPECTED = {
    "price": _weights(
        strongly_for="words: sale",
        for_="class: sale; class: price; words: with tax; emphasised;"
        "label: in most records; label: higher but not always",
        against="above one nearby; above one on its line; a difference of two others;"
        "class: list; class: unit; words: unit; unknown words;"
        "amid many words; small print; label: always higher; label: constant;"
        "label: lower but not always",
        strongly_against="words: former; words: used; words: side; words: list; class: former; class: side;"
        "struck through; hidden; a small share of another; label: a fixed small share;"
        "label: less by a tax; after a bare price",
    ),
    "name": _weights(
        strongly_for="varies; named in data; called a name; picture: has like words;address: has its words",
        for_="link; heading; bold; italic; large type; class: name; length; early;"
        "the longest link; in every record",
        against="a picture's text; short; long; a sentence; has a caption;"
        "a list; measures; hidden; class: another field; after the price",
        strongly_against="a phrase; a remark; a header cell;"
        "a picture's text that quotes others; a code; about stock; in a control;"
        "called another field; link: away from the picture; link: about others;"
        "label: often no name",
    ),
    "name part": _weights(
        strongly_for="picture: has the whole; tells equal names apart;"
        "the name is short; a heading of another rank",
        for_="in the name's link; varies; address: has its words",
        against="class: another field; before the name",
        strongly_against="a part; leads elsewhere; picture: has only the name; repeats the name; prose",
    ),
    "region": _weights(
        strongly_for="placed: main",
        for_="records; own links; names: strong; pictures; phrases",
        against="names: hold the price; prices: amid unknown words; prices: round;"
        "cut from rows; cut within elements; names: missing; unlike each other;"
        "alone, with no plain price tag; sprawl; placed: fees; placed: showcase;"
        "outside the main content; one record; apart from the controls",
        strongly_against="variants; names: of fees; names: weak; names: repeat; hold other products;"
        "prices in prose; placed: aside; placed: suggested",
    ),
}
