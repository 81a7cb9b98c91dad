import pytest

from sigcrawl.wrapper import apply_format
from sigcrawl.wrapper.cards import RecordCards
from sigcrawl.wrapper.drift import doubts_about_unread, record_rows
from tests.wrapper import fuzzing
from tests.wrapper.pages import format_of, page


def test_generated_and_mutated_inputs_are_read_or_refused():
    outcomes, _ = fuzzing.main(500)
    assert min(outcomes["read"], outcomes["drift"], outcomes["refused"]) > 40


@pytest.mark.parametrize(
    "filler",
    [
        "<li>",
        "<li>x<br>",
        " ",
        "\n",
        "<",
        '<a x="',
        "<!--",
        "<s>",
        "<script>",
        "<div>",
        "</div>",
        "&#9",
        "1<i>",
    ],
)
def test_a_page_built_to_make_searches_start_over_is_read(filler):
    """At this size, anything quadratic would not finish."""
    flood = filler * (200_000 // len(filler))
    html = f"<li>Lamp<br>$5</li><li>Cup{flood}<br>{flood}</li>{flood}"
    format_ = format_of("offers", "<li>{name}<br>{price}</li>", "{name} \n {price} <b> x")
    application = apply_format(format_, page(html))
    doubts_about_unread(application, record_rows(application), RecordCards(application).unread_texts())
    assert application.fields.rows[0] == {"name": "Lamp", "price": "$5"}
