"""The words for a venue within a line or a sentence."""

import re

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.characters import is_bracketed
from sigcrawl.talks.layout.affixes import find_affixes
from sigcrawl.talks.meeting.dates import ARROW, TIME, written_days
from sigcrawl.talks.meeting.hosts import MEETING_WORD, ORDINAL, edition_in
from sigcrawl.talks.titles.cleaning import unquoted
from sigcrawl.talks.titles.scoring import is_prose

MAY_BE_VENUE = 0.4

_LONGEST = 400
_ONLINE = r"オンライン|[Oo]nline|Virtual|Zoom|ZOOM"
PLACE = re.compile(
    rf"""キャンパス|会館|会議[場室]|ホール|講堂|教室|講義室|号室|セミナー(?:室|ルーム|ハウス)|[号記念書物民]館|ホテル
    |センター|プラザ|メッセ|フォーラム$|温泉|ビル|ハウス|荘\b|\d[階F]\b|^(?:{_ONLINE})
    |^\w{{2,3}}[都道府県]\w{{1,8}}[市区町村]
    |\b(?:Hall|Hotel|Cent(?:er|re)|Campus|Room|Building|Auditorium|House|Resort|Office)\b""",
    re.VERBOSE,
)
_ROOM_OF_MEETING = re.compile(r"セミナー[室ルハ]|Conference [HCR]|Seminar [RH]|大会議")
_VAGUE = re.compile(
    r"""\W*(?:(?:ハイブリッ[ドト]|対面|現地|Hybrid|In.person|On.?site)
     (?:開催|形式|のみ?|と|オンライン|ハイブリッ[ドト]|Zoom|併用|\W)*
    |Room\ \w{1,5}(?:\ [(:].*)?
    |\w{0,3}会場|\w{1,8}[県市]
    |(?!.*(?:大学|高専|研究所|機構|会社|ホテル|センター|会館|ビル|プラザ|キャンパス|[大研]\b))
     (?:\w{0,6}(?:学部|研究科)\s*)?\w{0,4}(?:号館|棟|階|室).{0,20})\W*""",
    re.VERBOSE | re.IGNORECASE,
)
_POINTER = re.compile(
    r"""\W*(?:〒|https?:|地図|アクセス|住所|TEL|電話|こちら|.*へ$|未定|調整中|TB[AD]
    |(?:Route|Access|Map|Directions|How\ to)\b|$)""",
    re.VERBOSE | re.IGNORECASE,
)
_PROPER_NOUNS = r"[A-Z][\w'’&-]*(?:(?:\. ?| (?:of|for|de|and) | )[A-Z\d][\w'’&-]*){0,8}"
_TOWN = re.compile(
    rf"{_PROPER_NOUNS}(?P<country>(?:\.?, (?:the )?{_PROPER_NOUNS}){{1,3}})?\.?(?:\W+(?:{_ONLINE})\W*)?"
)
_NO_TOWN = re.compile(
    r"(?i:program)|Session|Call|Date|day\b|\d(?:st|nd|rd|th)|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b"
)
_ICON = re.compile(r"^[a-z]+_[a-z_]+\s*")  # the name of a glyph in an icon font
_AT = re.compile(r"^[\W_]*?(?:[＠@]|於[:：]?|at\s|in\s)\s*|^[^\w「]+")
_MARK = re.compile(r"(?<![\w.])[＠@]|於(?![いけ])")
_IN_NAME = re.compile(r"(?:[＠@]|[(（](?:於[:：]?|at\s|in\s))\s*([^()（）,，|]{2,40})")
_NOUNS = r"(?![のと])(?:(?![はがを]|[にで][^ぁ-ん]|にて|において|です)[^。．、，,]){2,50}"
_IN_PROSE = (
    re.compile(rf"(?<!オンライン)(?:会場|場所)は[、，]?(?:いつもの)?({_NOUNS})(?:[でとにを、，]|$)"),
    re.compile(r"「([^「」]{2,40})」(?:にて|で|において)(?:開催|行)"),
    re.compile(
        rf"""(?:[日時間)）\d]|まで|かけて|より|から|^)(?:に|は|[、，,]|\s)+({_NOUNS})(?:にて|で|において|に)[、，]?
        \s*(?:第\s*\d+\s*回.{{0,30}}|.{{0,12}})(?:開催|開き|行[いわな]|やり|催し|実施|集ま)""",
        re.VERBOSE,
    ),
    re.compile(
        rf"((?:{_ONLINE})(?:\s?[(（]\w{{2,12}}[)）])?)(?:イベント|形式)?(?:で|にて|として)?(?:開催|行)"
    ),
    re.compile(rf"\b(?:[Aa]t|(?:meet|held|place) in) (?:the )?({_PROPER_NOUNS})"),
)
_ENGLISH_SENTENCE = re.compile(r"\b(?:[Hh]eld|takes? place|[Jj]oin us|[Ww]e|will|can)\b")
_ATTENDANCE = re.compile(
    r"^.{0,12}?(?:オフライン|現地|対面|リアル|オンサイト|On-?site|会場提供).{0,4}?[:：]\s*|^.{0,20}現地会場は"
    r"|^[(（]現地[)）]\s*",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"\s*[(（][^()（）]{0,80}(?:ます|です|ください|https?:)[^()（）]*[)）]|\s*https?://\S+|\s*※.*"
)
_ADDRESS_FIRST = re.compile(r"^〒\s?[\d\-−－]{3,8}\s*\S*\s*")
_ADDRESS_AFTER = re.compile(
    r"""[\s,，、(（\[［]{0,3}(?:〒|https?://|(?<=[\[［])(?:地図|[Mm]ap)|[＋+]\s?オンライン|TEL|Tel|住所|アクセス
    |[(（][^()（）]{0,20}(?:[都道府県市区町][^()（）]{0,30}\d|[都道府県]\w{0,6}[市区郡]|地図|アクセス|[Mm]ap)).*""",
    re.DOTALL | re.VERBOSE,
)
_MOVED = re.compile(
    rf"[^(（]+?(?:(?:{ARROW}|から)\s*(.{{2,}}?)\s*[にへ(（]\s?変更.*|{ARROW}\s*((?:{_ONLINE}).*))"
    r"|([^をはが]{2,}?)\s*[にへ]変更[ぁ-ん。]*"
)
_AFTER_STRUCK = re.compile(rf"^\s*{ARROW}\s*")
_TRANSLATION = re.compile(r"(?<=[^\x00-\x7f])\)?\s*/ [A-Z][ -~]{12,}$")
_TIME_FIRST = re.compile(rf"^[\s,]*(?:\[[A-Z]{{3}}\]|{TIME})")


def current_venue(written: str) -> str:
    """Without its address, nor the place from which the meeting was moved."""
    venue = unquoted(_AFTER_STRUCK.sub("", written[:_LONGEST]))
    if moved := _MOVED.fullmatch(venue):
        venue = moved[1] or moved[2] or moved[3]
    return _ADDRESS_AFTER.sub("", _ADDRESS_FIRST.sub("", venue))


def bare_venue(value: str) -> str:
    """A venue field's value, without its day, address, translation and remarks."""
    if (days := written_days(value[:24])) and not days[0].start:
        value = value[days[-1].end :].lstrip(" :：")
    bare = current_venue(_REMARK.sub("", value[:_LONGEST]))
    return bare if is_sentence(bare) else _TRANSLATION.sub("", _ATTENDANCE.sub("", bare))


def is_sentence(text: str) -> bool:
    return is_prose(text) or (len(text) > 40 and _ENGLISH_SENTENCE.search(text) is not None)


def is_vague(venue: str) -> bool:
    """It says how the meeting is held, or in which room, but not where."""
    return _VAGUE.fullmatch(venue) is not None


def is_pointer(text: str) -> bool:
    """It only says where the venue is, or will be, described."""
    return _POINTER.match(text) is not None


def venue_in_prose(text: str) -> str:
    found = next(filter(None, (pattern.search(text[:_LONGEST]) for pattern in _IN_PROSE)), None)
    return found[1].strip() if found else ""


def venue_in_name(name: str) -> str:
    """As in `ABC 2019 (at X)` and `第3回 ABC＠X`."""
    found = _IN_NAME.search(name)
    return found[1].strip() if found and venue_score(found[1].strip()) else ""


def is_marked(text: str) -> bool:
    """It has a sign that means "at"."""
    return _MARK.search(text) is not None


def beside_dates(text: str) -> str:
    """What follows the dates in a line, or else precedes them."""
    text = _ICON.sub("", text)
    if days := written_days(text[:120]):
        text = _TIME_FIRST.sub("", text[days[-1].end :]).strip(" .") or text[: days[0].start].rstrip(" ,、")
    ordinal = ORDINAL.match(text.lstrip())
    if ordinal and is_bracketed(rest := text.lstrip()[ordinal.end() :].strip()):  # 第3回（見本会館）
        text = rest[1:-1]
    text = _AT.sub("", text)
    return bare_venue(text[find_affixes(text).start :].partition(" / ")[0])


def venue_score(text: str) -> float:
    """How much a text with no label looks like a venue: 0 if not at all."""
    if not text or len(text) > 120 or is_pointer(text) or edition_in(text) or text[0].isdigit():
        return 0.0
    if MEETING_WORD.search(_ROOM_OF_MEETING.sub("", text)):
        return 0.0
    if PLACE.search(text):
        return 1.5
    if affiliation_score(text) > 2 and people_score(text) < 0:
        return 0.8
    town = _TOWN.fullmatch(text)
    if town is None or _NO_TOWN.search(text):
        return 0.0
    return (
        0.9
        if town["country"] and len(text.partition(",")[0].split()) < 3 and " and " not in text
        else MAY_BE_VENUE
    )
