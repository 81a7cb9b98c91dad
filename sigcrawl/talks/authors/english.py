"""Everyday and academic English words, which tell a capitalised title from a name."""

import re

_ENDING = re.compile(
    r"""
    .{2,} (?: tions?|sions?|ments?|ness|ity|ities|ics|ysis|ology|ologies|graphy|metry|ives?|ical|ional|ous
            | able|ible|ized|ated|ences?|ances?|ures?|isms?|ships?|ware|based|ally|ency|ators?|izers?|ties
            | ries|ths|less|ful )
    | .{4,} (?:ings?|ual|tial|mial|ural|ntal|tic|mic|hic|ary|ory|ted|ned|sed|ded|ced|ular)
    """,
    re.VERBOSE,
)
_NAMES_WITH_ENDINGS = frozenset(
    "clement lawrence laurence florence terence terrence clarence constance gregory fleming manning sterling "
    "browning harding olive clive hillary zachary mallory rosemary pascual griffiths".split()
)
_WORDS = frozenset(
    """
    a about abstract access across active adaptive address advanced after against age agenda agent ai
    algebra algorithm all an and animal announce answer app apply approach archive are area art as at attack
    audio author auto award back bank banquet base basic be best between beyond big biology board body book
    brain break breakfast brief building bus business by cache call campus can cancer case cell center
    centre chain chair challenge change channel chemistry city class click climate close cloud club cluster
    code coffee committee common compiler complex computer concept contact content control convex copyright
    core cost course current cyber data database date day deadline december deep demo design detail device
    digital dinner discrete disease do domain download drive driven dynamic early edge effect efficient
    email energy engine english error event every example excursion expert fast fault february fee field
    file final first floor flow for form formal forum framework free friday from full fuzzy game gene
    general global goal graph grid group growth guest guide hall health heat here high home hot hotel how
    human hybrid idea image impact in index info input inside into intro invited is issue it its january
    japanese journal july kernel key keynote knowledge language large last layer learn lecture level life
    limit linear link list live lobby local logic login low lunch machine main manifold many map march
    market material matrix media meet member menu message method mobile modal model modern module monday
    more multi music my natural net network neural new news next no non not note notice novel november
    number object october of on one online open optimal oral order organizer other our out outline over
    overview panel paper parallel part party past pattern people phase photo place plan platform plenary
    point policy poster power practice previous privacy problem process processor program programme project
    proof protein protocol public quantum query question random real reality recent regular remark report
    research resource result review risk robot robust role room rule safety saturday scale schedule scheme
    school scope search second secure seminar sensor september server service session set share short signal
    simple site skip slide small smart social soft solution some sound source space sparse speaker special
    speech sponsor staff standard state status steering step storage story strategy stream stress student
    study style submit sunday support survey symposium system table talk task tba tbd tea team technique
    test text that the theme theorem things this through thursday time title to today tool top topic tour
    toward track travel tree trend trust tuesday tutorial two type under update us use user using value
    venue versus via video view virtual visual voice water wave way we web wednesday welcome what when where
    who why wireless with without word work workshop world year you your
    """.split()
)


def commonness(word: str) -> float:
    """1 for a listed word, less for one that only ends like one, and 0 for any other."""
    lower = word.lower()
    if lower in _WORDS or lower.removesuffix("s") in _WORDS:
        return 1.0
    if "-" in lower:
        return max(commonness(part) if len(part) > 3 else 0.0 for part in lower.split("-"))
    if not _ENDING.fullmatch(lower) or lower in _NAMES_WITH_ENDINGS:
        return 0.0
    return 0.55 if lower.endswith(("ing", "ance", "ence", "ted", "ned", "ary", "ory", "ic")) else 0.9
