"""A meeting that is moved, put off or called off."""

import re

from sigcrawl.records.programs import Status
from sigcrawl.talks.meeting.dates import ARROW, Day, written_days

_CHANGE = re.compile(rf"{ARROW}|変更|延期|当初|旧|(?i:moved|postponed|rescheduled|changed|originally|was\b)")
_ARROW = re.compile(ARROW)
_CHANGED_TO = re.compile(
    r"""(?P<before>[にへ]\s?(?:(?:開催日?|日程|日時)?[をが]?(?:変更|延期)))
    |(?P<after>(?:moved|postponed|rescheduled|changed)(?:\ from\ .{4,40}?)?\ (?:to|until|for)\ |変更後|新日程
      |new\ dates?)""",
    re.VERBOSE | re.IGNORECASE,
)
_END_OF_OLD = re.compile(
    rf"{ARROW}|から(?!\s*\d+\s*日(?!.*月))|より|を|予定|[:：](?!\d\d)|\n|[(（](?=\s*\d+\s*[年月/])"
)
_OLD = re.compile(
    r"""[(（※\n][^(（※\n]*?(?:当初|変更前|旧|originally|was\b|from\b).*
    |[(（※\n]\s*\d.*(?:から|より)\s?(?:変更|延期).*""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_RANGE = 4  # days; an arrow with no word of a change may join the ends of a range

_OFF = r"(?:(?P<cancelled>中止|取り?[やり止]め|見送り|(?i:cancell?ed|called\ off))|延期|(?i:postponed))"
_TAG = re.compile(
    rf"""(?:(?P<first>^\W*)|[\s(（\[【※＜<*:：→-])(?:開催)?{_OFF}(?:\s*[)）\]】＞>*:：!！-]|\s*$|(?(first)\s|(?!)))""",
    re.VERBOSE,
)
_BRACKETED = re.compile(rf"[(（\[【＜<](?:開催)?{_OFF}[)）\]】＞>]", re.VERBOSE)
_NOTICE = re.compile(
    rf"""{_OFF}(?:[ぁ-ん決定致頂事]{{0,14}}(?:ま[すし]た?|です)(?![がのけ])|と?し[、，,](?=.*(?:日程|追って|後日|あらため|改め))|のお知らせ|(?=\W*$)
    |(?<=[a-z])(?=\ (?:due|because|owing|until|indefinitely)))""",
    re.VERBOSE,
)
_NOT_THE_WHOLE_MEETING = re.compile(
    r"""場合|可能性|懇親|交流会|見学|宿泊|発表(?!会)|講演(?!会)|セッション|現地|対面|申し?込|締め?切|〆|受付|募集|前回|昨年|[日部]目
    |\b(?:if|may|might|case|deadline|talk|keynote|session|banquet|excursion|registration|in-person|on-site|last)\b""",
    re.VERBOSE | re.IGNORECASE,
)
# Right after the meeting's name, or it may be a committee's or a tutorial's.
_CHANGED_FACTS = re.compile(
    r"""(?:研究(?:発表)?会|シンポジウム|ワークショップ|\d回)\W?の?
    (?:(?:開催)?(?:(?P<dates>日[程時]?)|(?P<venue>会場|場所|地|形[式態]))(?:[・と]|および)?){1,2}の?変更(?![はな])""",
    re.VERBOSE,
)
may_give_status = re.compile(
    "中止|延期|取り?[やり止]め|見送り|ancel|ANCEL|ostponed|OSTPONED|called off"
).search


def current_days(text: str) -> tuple[list[Day], bool]:
    """The days that hold now, and whether the text says that they replace others."""
    days = list(written_days(text))
    if not days or not _CHANGE.search(text):
        return days, False
    new = _new_days(text, days)
    return (new, True) if new else (days, False)


def _new_days(text: str, days: list[Day]) -> list[Day]:
    changed = _CHANGED_TO.search(text)
    if changed and changed["after"]:
        return [day for day in days if day.start >= changed.end()]
    if changed:
        before = [day for day in days if day.start < changed.start()]
        if not before or changed.start() - before[-1].end > 16:
            return []
        marks = _END_OF_OLD.finditer(text, 0, before[-1].start + 4)
        start = max((mark.start() for mark in marks if mark.start() < before[-1].end - 1), default=0)
        return [day for day in before if day.end > start + 1]
    if arrows := list(_ARROW.finditer(text, days[0].end, days[-1].end)):
        new = [day for day in days if day.end > arrows[-1].end()]
        old = days[-len(new) - 1]
        is_range = old.month == new[0].month and 0 < new[0].day - old.day <= _LONGEST_RANGE
        return [] if is_range and not re.search("変更|延期", text) else new
    if (old_part := _OLD.search(text, days[0].end)) and days[-1].start >= old_part.start():
        return [day for day in days if day.start < old_part.start()]
    return []


def status_in(sentence: str) -> Status | None:
    """From a tag such as 【中止】, or a sentence that says so of the meeting as a whole."""
    if not may_give_status(sentence):
        return None
    found = _TAG.search(sentence) if len(sentence) < 120 else None
    if not found or sentence[: found.start()].rstrip().endswith((" be", " is", " was", " been")):
        found = _NOTICE.search(sentence)
        if found is None or _NOT_THE_WHOLE_MEETING.search(sentence):
            return None
    elif len(sentence) < 30 and _NOT_THE_WHOLE_MEETING.search(sentence.replace("発表募集", "")):
        return None
    return "cancelled" if found["cancelled"] else "postponed"


def changed_facts(heading: str) -> list[str]:
    """Those that a notice's heading says have changed: "dates", "venue" or both."""
    found = _CHANGED_FACTS.search(heading)
    return [fact for fact, word in found.groupdict().items() if word] if found else []


def without_status(name: str) -> str:
    return _BRACKETED.sub("", name).strip() if may_give_status(name) else name
