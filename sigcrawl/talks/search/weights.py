"""The weights of the search for talks, in log-odds. `python -m benchmarks.fit_talks` fits them."""

# Evidence for a piece's role.
SURE = 3.0  # no single piece of evidence counts for more
NAMED = 3.5  # a field's name, such as 題目
COLUMN = 2.0  # the same as a column's heading
LABEL_FOR = 1.6  # the other members of its label have this role
LABEL_AGAINST = 0.8  # they have another
SETTLED_FOR = 1.5  # the same, once a first search has settled their roles
SETTLED_AGAINST = 1.0
OFF_PROGRAM = -4.0
IN_PROSE = -3.0
SHORT_TITLE = 0.0  # the least for a few words that are nothing else
TITLE_LIKE_A_NAME = -1.2
TITLE_LIKE_A_LATIN_NAME = -0.2  # capitals say less than kanji do
TITLE_LIKE_PEOPLE = -1.2  # beyond a mere name
TITLE_WITH_PEOPLE = -1.5
SPLIT_LEAD = 0.6  # added to a line's score as title and people, when weighed against a title alone
ODD_PEOPLE = -2.5  # the least for a few words that are no title
SPLIT_MARGIN = 1.1  # by which a line's people must beat the whole line as people

# The shape of a talk.
RECORD = -3.0  # what a talk must outweigh
ONE_LINE = 3.5  # its title and people share a line
INTRODUCED = 0.8  # a serial number, a time or a word such as 招待講演 opens it
AT_EDGE = 0.3  # it opens where the markup breaks
COHESION = 0.7  # times the markup's cohesion between its lines, where that binds them
SEPARATION = 1.3  # and where it parts them
CHAIRED = -1.5  # a chair follows its title, as one follows a session's
INTERRUPTED = -3.5  # a serial number or a time stands inside it
TIME_BETWEEN = -1.7
ANNOUNCED_BETWEEN = -1.0
SKIP = -2.5  # other text stands between its title and its people
SKIP_NAMED = -0.6
AFFILIATION = -0.6

# A second line of a title, or of people.
MORE_TITLE = -1.8
AFTER_SERIAL = 0.5
UNFINISHED = 2.0
TRANSLATED = 1.2
WRAPPED = 1.3
OTHER_CELL = -1.5
OTHER_LABEL = -0.5
MORE_PEOPLE = -2.4
NEXT_ITEM = 0.9  # each person is an item of one list

# What a talk must score to stay.
BELIEVED = 5.2
REGION_SIZE = 0.5  # for each of up to three other talks in its region
REGION_SIGNS = 1.2  # for each sign of a program that its region's talks show, on average
OWN_SIGNS = 0.6
MEETING_PAGE = 0.9  # the page has a meeting's number, its dates or a heading such as プログラム
BESIDE_SURE = 1.0  # another talk of its region stays
AMID_SURE = 1.5  # if it lies between talks that stay
