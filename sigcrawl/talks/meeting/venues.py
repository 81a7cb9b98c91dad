"""The words for a venue within a line or a sentence."""

import re

from sigcrawl.talks.layout.affixes import find_affixes
from sigcrawl.talks.meeting.dates import TIME, written_days

_ONLINE = r"オンライン|[Oo]nline|Zoom|ZOOM"
PLACE = re.compile(
    r"キャンパス|会館|会議[場室]|ホール|講堂|教室|講義室|号室|セミナー(?:室|ルーム|ハウス)|[号記念書物]館"
    r"|ホテル|センター|プラザ"
    rf"|メッセ|フォーラム$|温泉|ビル|ハウス|[山別]荘|\d[階F]\b|^(?:{_ONLINE})"
    r"|\b(?:Hall|Hotel|Cent(?:er|re)|Campus|Room|Building|Auditorium|House|Resort|Office)\b"
)
_PROPER_NOUNS = r"[A-Z][\w'’&-]*(?:(?:\. | (?:of|for|de|and) | )[A-Z\d][\w'’&-]*){0,8}"
PROPER_NOUNS = re.compile(rf"{_PROPER_NOUNS}(?:, {_PROPER_NOUNS}){{0,3}}")
_AT = re.compile(r"^[\W_]*?(?:[＠@]|於[:：]?|at\s|in\s)\s*|^[^\w「]+")
_NOUNS = r"(?:(?![はがを]|[にで][^ぁ-ん]|にて|において|です)[^。．、，,]){2,50}"
_IN_PROSE = (
    re.compile(rf"(?<!オンライン)(?:会場|場所)は[、，]?(?:いつもの)?({_NOUNS})(?:[でとに、，])"),
    re.compile(r"「([^「」]{2,40})」(?:にて|で|において)(?:開催|行)"),
    re.compile(
        rf"(?:[日時)）\d]|まで|かけて|より|から)(?:に|[、，,]|\s)+({_NOUNS})(?:にて|で|において|に)[、，]?"
        r"\s*(?:第\s*\d+\s*回.{0,30}|.{0,12})(?:開催|開き|行[いわな]|やり|催し|実施|集ま)"
    ),
    re.compile(rf"({_ONLINE})(?:イベント|形式)?(?:で|にて|として)?(?:開催|行)"),
    re.compile(rf"\b(?:[Aa]t|(?:meet|held|place) in) (?:the )?({_PROPER_NOUNS})"),
)
_ATTENDANCE = re.compile(
    r"^.{0,12}?(?:オフライン|現地|対面|リアル|オンサイト|On-?site|会場提供).{0,4}?[:：]\s*", re.IGNORECASE
)
_REMARK = re.compile(r"\s*[(（][^()（）]{0,80}(?:ます|です|ください|https?:)[^()（）]*[)）]|\s*https?://\S+")
_ADDRESS_FIRST = re.compile(r"^〒\s?[\d\-−－]{3,8}\s*\S*\s*")
_ADDRESS_AFTER = re.compile(
    r"[\s,，、(（]{0,3}(?:〒|https?://|[＋+]\s?オンライン|TEL|Tel|住所|アクセス"
    r"|[(（][^()（）]{0,20}(?:[都道府県市区町][^()（）]{0,30}\d|[都道府県]\w{0,6}[市区郡]|地図|アクセス"
    r"|[Mm]ap)).*",
    re.DOTALL,
)
_TIME_FIRST = re.compile(rf"^[\s,]*(?:\[[A-Z]{{3}}\]|{TIME})")
_LONGEST = 400


def without_address(venue: str) -> str:
    return _ADDRESS_AFTER.sub("", _ADDRESS_FIRST.sub("", venue[:_LONGEST]))


def bare_venue(value: str) -> str:
    """A venue field's value, without its address and remarks."""
    return _ATTENDANCE.sub("", without_address(_REMARK.sub("", value[:_LONGEST])))


def venue_in_prose(text: str) -> str:
    found = next(filter(None, (pattern.search(text[:_LONGEST]) for pattern in _IN_PROSE)), None)
    return found[1].strip() if found else ""


def beside_dates(text: str) -> str:
    """What follows the dates in a line, or else precedes them."""
    if days := written_days(text[:120]):
        text = _TIME_FIRST.sub("", text[days[-1].end :]).strip(" .") or text[: days[0].start].rstrip(" ,、")
    text = _AT.sub("", text)
    return _ATTENDANCE.sub("", text[find_affixes(text).start :].partition(" / ")[0])
