import pytest

from tests.talks import invented
from tests.talks.programs import read


def found(program):
    return [(t.title.rstrip("."), [(a.name, a.affiliation) for a in t.authors]) for t in program.talks]


@pytest.mark.parametrize(("template", "language"), invented.cases("talks"))
def test_the_same_talks_come_out_of_every_template(template, language):
    assert found(read(invented.program(template, language))) == invented.wanted(template, language)


@pytest.mark.parametrize(("template", "language"), invented.cases("two_languages"))
def test_a_second_language_is_kept_beside_the_first(template, language):
    program = read(invented.program(template, language))

    assert found(program) == invented.wanted(template, language)
    assert [talk.authors[0].other_name for talk in program.talks] == [each[0] for each in invented.ROMANISED]
    if "{other_title}" in template:
        assert [talk.other_title for talk in program.talks] == [title for title, *_ in invented.ENGLISH]


@pytest.mark.parametrize(("template", "language"), invented.cases("no_talks"))
def test_other_lists_of_titles_and_names_are_no_talks(template, language):
    assert read(invented.written(template, language)).talks == ()
