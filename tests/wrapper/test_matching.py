import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.wrapper import apply_format
from sigcrawl.wrapper.notation import Bounds
from tests.wrapper.pages import format_of, page, pairs, rows

ITEM = "<li><b>{title}</b><br>{authors}</li>"
BOTH = [("T1", "A1"), ("T2", "A2")]


def common(html, **bounds):
    format_ = format_of("talks", ITEM, commondata={"venue": Bounds(**bounds)})
    return apply_format(format_, page(html)).fields.common.get("venue")


@pytest.mark.parametrize(
    ("bounds", "value"),
    [
        ({"head": "<td>", "tail": "</td>"}, "a"),
        ({"head": "<td>", "tail": "</td>", "h_num": 2}, "b"),
        ({"head": "<td>", "tail": "</td>", "h_num": 2, "t_num": 2}, "b\nc"),
        ({"tail": "<td"}, "top"),
        ({"head": "</td>", "h_num": 3}, "end"),
        ({"head": "<td", "tail": "<"}, "a"),
        ({"head": "<td>", "tail": "</td>", "h_num": 4}, None),
        ({"head": "<td>", "tail": "</td>", "t_num": 10**30}, None),
    ],
)
def test_commondata_lies_between_the_counted_head_and_tail(bounds, value):
    assert common("top<td>a</td><td>b</td><td>c</td>end", **bounds) == value


def test_the_region_bounds_the_records_without_touching_them():
    html = "".join(f"<hr>note<li><b>T{n}</b><br>A{n}</li>" for n in range(4))
    assert pairs(html, ITEM, region=Bounds("<hr>", "<hr>", 2, 2)) == BOTH


@given(
    st.lists(st.sampled_from(["", " ", "\n", "\r\n\t"]), min_size=3, max_size=3), st.booleans(), st.booleans()
)
def test_case_and_white_space_between_tags_do_not_matter(spaces, upper, closed):
    row = "<li>{}<b>T#</b>{}<br{}>A#</li>{}".format(*spaces[:2], " /" * closed, spaces[2])
    html = "".join(row.replace("#", n) for n in "12")
    assert pairs(html.upper() if upper else html, ITEM) == BOTH
    assert pairs(html, "<LI>\n  <B>{title}</B> <BR/>{authors}</LI>") == BOTH


@pytest.mark.parametrize(
    ("html", "pattern"),
    [
        ("<pre>\r\n【T1】 \r\n  A1\r\n【T2】\r\n  A2\r\n</pre>", "【{title}】\n  {authors}\n"),
        ("T1 / A1\nbreak\nT2 / A2", "{title} / {authors}\n"),
        ("<p><br>T1／A1<br>T2／A2<br></p>", "<br>{title}／{authors}<br>"),
        ("<dt>T1<dd>A1<dt>T2<dd>A2", "<dt>{title}<dd>{authors}<dt>"),
        ("|T1|A1|\n|T2|A2|\n", "|{title}|{authors}|"),
        (
            '<a id=1>T1</a>x<i>A1</i><abbr>no</abbr><a id="2">T2</a><i>A2</i>',
            "<a{_}>{title}</a>{_}<i>{authors}</i>",
        ),
        ("<td>T1</td><td>A1</td><td>T2</td><td>A2</td>", "<td>{title}</td><td>{authors}</td>"),
    ],
)
def test_delimiters_may_be_tags_text_or_line_ends(html, pattern):
    assert pairs(html, pattern) == BOTH


@pytest.mark.parametrize(
    "lacking",
    [
        "<li><b>Break</b></li>",
        "<li><b>Break",
        "<li><b></b><br>Nobody</li>",
        '<li><b>Break</b></li><li class="x"><b>X</b><br>Y</li>',
        "<!-- <li><b>Withdrawn</b><br>Z</li> -->",
    ],
)
def test_a_record_that_lacks_a_field_never_swallows_its_neighbour(lacking):
    assert pairs(f"<li><b>T1</b><br>A1</li>{lacking}<li><b>T2</b><br>A2</li>", ITEM) == BOTH


def test_nor_a_neighbour_of_another_shape():
    html = "<p>Break<dt>T1<br>A1;<p>T2<br>A2;"
    assert pairs(html, "<p>{title}<br>{authors};", "<dt>{title}<br>{authors};") == BOTH


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_patterns_that_read_a_record_the_fuller_wins(order):
    patterns = ["<li>{title}<br>{authors}</li>", "<li>{title}<br>{authors}<p>{abstract}</li>"][::order]
    assert rows("<li>T1<br>A1<p>About</li><li>T2<br>A2</li>", *patterns) == [
        {"title": "T1", "authors": "A1", "abstract": "About"},
        {"title": "T2", "authors": "A2"},
    ]


def test_context_holds_for_the_records_that_follow_it():
    talk = "<li><b>T</b><br>A</li>"
    html = f"{talk}<h3>3月1日</h3>{talk}<h3>午後の部</h3>{talk}<h3>3月2日</h3>{talk}"
    found = rows(html, ITEM, context=["<h3>{date}</h3>"])
    assert [row.get("date") for row in found] == [None, "3月1日", "3月1日", "3月2日"]


def test_ignored_stretches_give_no_records():
    html = "<li><b>T1</b><br>A1</li><aside><li><b>Ad</b><br>X</li></aside><li><b>T2</b><br>A2</li>"
    assert pairs(html, ITEM, ignore=["<aside>{_}</aside>"]) == BOTH


def test_a_value_is_the_text_that_a_reader_sees():
    html = "<li><b>R&amp;D\n <i>now</i><script>x<y</script><s>old</s></b><br><u>A</u><sup>1</sup><br>B</li>"
    assert pairs(html, ITEM) == [("R&D now", "○A^{1}\nB")]


def test_a_price_loses_what_is_struck_and_a_link_keeps_its_query():
    html = '<a href="/p?a=1&amp;b=2&copy=3">Lamp</a><p><del>$20</del> $14<sup>95</sup></p>'
    assert rows(html, '<a href="{url}">{name}</a><p>{price}</p>', kind="offers") == [
        {"url": "/p?a=1&b=2&copy=3", "name": "Lamp", "price": "$14 95"}
    ]


def test_a_pattern_that_starts_inside_one_record_and_reads_the_next_costs_neither():
    html = "<li>T1 at <br>A1</li><h4>10:00</h4><li>T2<br>A2</li>"
    found = pairs(html, " at {time}</h4>{_}<li>{title}<br>{authors}</li>", "<li>{title}<br>{authors}</li>")
    assert found == [("T1 at", "A1"), ("T2", "A2")]
