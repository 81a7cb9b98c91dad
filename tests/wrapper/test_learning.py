import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sigcrawl import offers, talks
from sigcrawl.errors import UnlearnableError
from sigcrawl.extraction import read_with_format
from sigcrawl.wrapper.learning import learn
from sigcrawl.wrapper.learning.examples import ExamplePage, example_page
from sigcrawl.wrapper.learning.writing import format_text
from tests.wrapper.pages import OFFERS, TALKS, doubts, listing, page, prices, program, titles

PROGRAMS = [
    ("<li><b>{title}</b><br>{authors}</li>", "<ul>{}</ul>"),
    ("<tr><td>{hour}:00</td><td>{authors}</td><td>{title}</td></tr>", "<table>{}</table>"),
    ("<dt>({n}) {title}<dd>{authors}", "<dl>{}</dl>"),
    ('<div class="t" id="t{n}"><h4>{title}</h4><p>{authors}</p><p>概要はありません。</p></div>', "{}"),
    ("<p>題目：{title}　発表者：{authors}</p>", "{}"),
    ("「{title}」{authors}<br>", "<p>{}</p>"),
    ("({n}) {title}\n    {authors}\n", "<pre>\n{}</pre>"),
]
LISTINGS = [
    '<div class="card c{n}"><a href="/p/{n}"><img src="/{n}.jpg"></a><h3>{name}</h3><p>{price}円</p></div>',
    "<table><tr><td>No.{n}</td><td>{name}</td><td>{was}円</td><td>{price}円</td></tr></table>",
    "<dl><dt>{name}</dt><dd><s>¥{was}</s> ¥<b>{price}</b></dd></dl>",
    "{name} …… {price}円<br>",
]


@pytest.fixture(autouse=True)
def no_miner_for_learning(monkeypatch):
    monkeypatch.setattr(talks, "mine", None)
    monkeypatch.setattr(offers, "mine", None)


def talk(title, authors, **rest):
    names = [part.partition("（")[0] for part in authors.split("，")]
    return {"title": title, "authors": [{"name": name} for name in names], **rest}


def learned(html, kind, records, others=(), **rest):
    first = example_page(page(html), {kind: records, **rest}, kind)
    return learn([first, *(ExamplePage(page(other)) for other in others)], kind).format


def from_talks(html, given, **rest):
    return learned(html, "talks", [talk(*pair) for pair in given], **rest)


def from_offers(html, given, **rest):
    return learned(html, "offers", [{"name": name, "price": str(price)} for name, price in given], **rest)


@pytest.mark.parametrize(("row", "around"), PROGRAMS)
def test_two_talks_teach_a_format_that_reads_next_months_page(row, around):
    format_ = from_talks(program(row, around=around), TALKS[:2])
    later = program(row, TALKS[3:], around, number=13)
    assert titles(later, format_) == [title for title, _ in TALKS[3:]]
    assert doubts(later, format_) is None


@settings(max_examples=20)
@given(st.sampled_from(LISTINGS), st.permutations(OFFERS), st.booleans())
def test_two_offers_teach_a_format_that_reads_the_next_page(row, goods, upper):
    row = row.replace("<td>", "<TD>").replace("<dd>", "\n <DD>") if upper else row
    format_ = from_offers(listing(row, goods[:4]), goods[:2])
    assert prices(listing(row, goods[4:]), format_) == goods[4:]


@pytest.mark.parametrize(
    ("row", "around"),
    [
        ('<h4>{title}</h4><p class="people">{authors}</p>', '<div class="program">{}</div>'),
        ('<h3 id="t{n}">{title}</h3><p class="people">{authors}</p>', '<div class="program">{}</div>'),
        ('<h3>{title}</h3><p class="people">{authors}</p>', "<section>{}</section>"),
    ],
)
def test_next_years_page_may_have_other_headings_attributes_and_boxes(row, around):
    first = program('<h3>{title}</h3><p class="people">{authors}</p>', around='<div class="program">{}</div>')
    later = program(row, TALKS[3:], around, number=13)
    assert titles(later, from_talks(first, TALKS[:2])) == [title for title, _ in TALKS[3:]]


def test_commondata_context_and_times_are_learned_and_hold_nothing_of_the_meeting():
    def two_days(given, number):
        row = "<li><i>{hour}:00</i> <b>{title}</b><br>{authors}</li>"
        rows = [row.format(hour=10 + n % 2, title=t, authors=a) for n, (t, a) in enumerate(given)]
        days = (f"<h3>3月{number + n}日</h3><ul>{rows[2 * n]}{rows[2 * n + 1]}</ul>" for n in (0, 1))
        html = program("", [], "".join(days), number)
        return html.replace(f"{number}日</td>", f"{number}日〜{number + 1}日</td>")

    given = [
        talk(*TALKS[0], date="2024-03-12", start="10:00"),
        talk(*TALKS[3], date="2024-03-13", start="11:00"),
    ]
    meeting = {"number": 12, "start_date": "2024-03-12", "end_date": "2024-03-13", "venue": "北嶺大学 12号館"}
    format_ = learned(two_days(TALKS[:4], 12), "talks", given, meeting=meeting)
    read = read_with_format(page(two_days(TALKS[4:], 20)), format_).content
    assert (read.meeting.hosts[0].number, read.meeting.venue) == (20, "北嶺大学 20号館")
    assert [(t.date, t.start) for t in read.talks] == [
        (f"2024-03-{day}", f"{hour}:00") for day in (20, 21) for hour in (10, 11)
    ]
    assert not any(word in format_text(format_) for word in ("12", "2024", "北嶺", "海辺"))


def test_an_examples_authors_may_be_the_line_as_the_page_has_it():
    html = program(PROGRAMS[1][0], around=PROGRAMS[1][1])
    format_ = learned(html, "talks", [{"title": title, "authors": authors} for title, authors in TALKS[:2]])
    assert titles(html, format_) == [title for title, _ in TALKS[:4]]


def test_links_and_pictures_are_learned_from_the_examples():
    given = [{"name": n, "price": str(p), "url": f"/p/{p}", "image": f"/{p}.jpg"} for n, p in OFFERS[:2]]
    format_ = learned(listing(LISTINGS[0]), "offers", given)
    read = read_with_format(page(listing(LISTINGS[0], OFFERS[4:])), format_).content
    assert [(offer.url, offer.image) for offer in read.offers] == [
        (f"/p/{p}", f"/{p}.jpg") for _, p in OFFERS[4:]
    ]


def test_a_side_bar_in_the_same_markup_is_kept_out():
    def with_ranking(goods):
        side = "<section><div>" + LISTINGS[0].format(name="人気の湯のみ", price=500, n=1) + "</div></section>"
        return listing(LISTINGS[0], goods, side=side)

    format_ = from_offers(with_ranking(OFFERS[:4]), OFFERS[:2])
    assert prices(with_ranking(OFFERS[4:]), format_) == OFFERS[4:]


def test_a_record_of_another_shape_gets_a_pattern_though_no_example_has_it():
    invited = "<h4>{}</h4><p>{}</p>".format(*TALKS[6])
    html = program(PROGRAMS[0][0], around="<ul>{}</ul>" + invited)
    format_ = from_talks(html, TALKS[:2])
    assert len(format_.patterns) == 2
    assert titles(html, format_) == [title for title, _ in (*TALKS[:4], TALKS[6])]


def test_what_a_full_list_of_examples_leaves_out_is_not_drift():
    advert = '<div class="advert"><b>提携店の土鍋</b> 9,900円</div>'
    html = listing(LISTINGS[0], OFFERS).replace('<div class="card c990">', advert + '<div class="card c990">')
    format_ = from_offers(html, OFFERS)
    assert prices(html, format_) == OFFERS
    assert doubts(html, format_) is None


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (listing(LISTINGS[0], OFFERS[4:]), "is not in the text of the page"),
        (listing(LISTINGS[0], [(name, 5) for name, _ in OFFERS]), "but not the price"),
        (
            "<table><tr><td>{0}<td>{2}<tr><td>{1}円<td>{3}円</table>".format(*OFFERS[0], *OFFERS[1]),
            "alternate",
        ),
        ("<p>当店では{}を{}円で{}を{}円で売ります</p>".format(*OFFERS[0], *OFFERS[1]), "no delimiters"),
    ],
)
def test_a_page_that_no_format_can_express_is_refused_with_the_reason(html, reason):
    with pytest.raises(UnlearnableError, match=reason):
        from_offers(html, OFFERS[:2])


def test_a_name_that_only_a_picture_s_alt_gives():
    card = (
        '<a class="card" href="/t/{n}"><img src="/i/{n}.jpg" alt="{name}"><p class="cost">{price}円</p></a>'
    )
    examples = {"offers": [{"name": name, "price": price} for name, price in OFFERS[:2]]}
    format_ = learn([example_page(page(listing(card)), examples, "offers")], "offers").format
    assert prices(listing(card, OFFERS[4:]), format_) == OFFERS[4:]


def test_white_space_beside_a_no_break_space_is_not_learned():
    row = "<li>{hour}:00&nbsp;\n{authors}<br>{title}</li>"
    talks = [{"title": t, "authors": a, "start": f"{10 + n}:00"} for n, (t, a) in enumerate(TALKS[:4])]
    format_ = learn([example_page(page(program(row)), {"talks": talks}, "talks")], "talks").format
    assert titles(program(row.replace("\n", " "), TALKS[4:]), format_) == [title for title, _ in TALKS[4:]]
