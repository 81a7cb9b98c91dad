"""What any program may put around a title or an author line: bullets, numbers, times, tags and field names.

What is particular to one page is learned from it, in `repeats.py`.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.characters import CLOSE, COLON, DASH, OPEN
from sigcrawl.talks.layout.field_names import field_at
from sigcrawl.talks.meeting.dates import TIME

_KIND = r"""
    (?: (?: 若手|事例|会長|就任|最終|学生|海外|企業|受賞|記念|特別|招待|基調|一般|依頼|通常|口頭|研究|技術
          | 企画|教育|奨励|チュートリアル|ポスター|ショート|ロング|デモ|プロジェクト|オンライン ) \s? ){1,3}
    (?:講演|発表|報告|トーク|演題|セミナー|論文)
    | (?:第\s?[\d一二三四五]\s?)? (?:講演|発表|報告)
    | チュートリアル | キーノート | ポスター | 話題提供 | 事例紹介 | ライトニングトーク
    | (?:Invited|Keynote|Plenary|Special|Contributed|Tutorial|Short|Long|Full|Regular|Poster|Guest) \s
      (?:Talk|Lecture|Speech|Address|Paper|Presentation) s?
    | Keynote | Tutorial | Talk | Lecture | (?:Presentation|Demonstration|LT) (?=\ ?\d)
"""
_COUNT = rf"(?:\s?(?:{OPEN}?[\d①-⑳ⅠⅡⅢⅣ]{{1,2}}(?![\d:：]\d|\d?\s?(?:min|分)){CLOSE}?|[A-D]\b|I+\b))?"
_REMARK = rf"""
    (?:{_KIND}){_COUNT} | \w{{1,6}} (?:発表|講演)
    | 仮題? | 予定 | 招待 | 一般 | 学生 | (?:ショート|ロング|フル)(?:ペーパー)? | デモ
    | オンライン | 現地 | 遠隔 | 英語
    | LT | spotlight | oral | short | long | regular | invited | contributed | poster | demo | online | remote
    | tentative | (?:non-)?archival | work\ in\ progress | in\ (?:English|Japanese)
    | [^()（）]{{0,16}} \d\ ?[kKM]B                                  # a file's size
    | (?:slides|video) [a-z ]{{0,16}}
    | \d+\s?\+\s?\d+ | [^()（）,，]{{0,8}} \d+\s*(?:分|件|min) [^()（）]{{0,16}}   # its length
    | [^()（）]{{0,12}} 賞 (?:候補|対象|受賞)?
    | pp?\.\s?\d+ (?:\s?[{DASH}]+\s?\d+)?
"""
LINK_WORD = r"""(?x:
    (?:講演|発表)? (?:スライド|資料|要旨|梗概|概要|動画|予稿|原稿|論文)
    | アブスト(?:ラクト)? | ビデオ | ハンドアウト | レジュメ | ポスター | 詳細 | こちら
    | pdf | pptx? | ps | slides? | abstract | abst\.? | paper | video | movie | youtube | doi | arxiv | link
    | bib(?:tex)? | code | details? | handout | [\w-]{1,30}\.(?:pdf|pptx?|ps|key) | [¶†#§]
)"""
_PAPER_CODE = r"(?-i:[A-Z]{2,8}(?:-[A-Z]{2,8})?-?\d{2,4}(?:-\d{1,3})+|\d{4}-[A-Z]{2,6}-\d{1,3}-\d{1,3})"
_BRACKETED_REMARK = rf"[(（<＜〈《]\s*(?:{_REMARK}|{LINK_WORD})\s*[)）>＞〉》]"
_POLITE = "(?:ます|ました|です|ください)[。．]?"
_ZONE = r"(?:\s?\(?(?-i:[JKB]ST|CES?T|[ECMP][SD]T|GMT|UTC)(?:[+-]\d+)?\b\)?)?"
_PREFIX = re.compile(
    rf"""
    (?: (?P<time> [(（\[［【]? \s* {TIME} {_ZONE} \s* [)）\]］】]? (?:\s*[:：,，|](?=\s))? )
      | (?P<serial>
          No\.\s?\d+[.:]?
          | [(（\[［【] \s*
            (?: [A-Z]{{0,4}}-?\d{{1,3}}[A-Za-z]?(?:[-.]\d{{1,3}})* | \d{{4}}(?:-\d\d?)+ | [a-z]
              | (?!19[5-9]|20[0-4]) \d{{4}} )                                # no year
            \s* [)）\]］】]
          | \d{{1,3}} (?:-\d{{1,2}})? (?: [)）] | \ ?[.．](?=\D|$|{TIME}) | {COLON}(?!\d) )
          | [①-⑳] | [一二三四五六七八九十]{{1,2}}[、．] | [A-Z][.．](?=\s?[^\x00-\x7f])
          | {_PAPER_CODE} (?=\s|$)
          | \d{{4}} (?:-[A-Z\d]{{1,6}}){{1,2}} -? {OPEN}\d\d?{CLOSE}            # 2019-3-(1)
          | \d? [A-Z]{{1,4}} \d{{0,2}} (?:-\d{{1,2}})+ (?:[.．:：)]|(?=\s|$))
          | \d{{1,3}} (?: ,?(?=\s+{TIME}) | (?=\s*[「『]|$) ) )
      | (?P<kind>
          (?:{_KIND}){_COUNT} (?: \s*{COLON} | \W*$ | \s*(?=[「『(（]) | (?<![a-z])\s+ | \s+(?=[{DASH}\d]) )
          | {_BRACKETED_REMARK} )
      | (?P<bullet>
          [/／\U0001f300-\U0001faff・･•‣∙■□◆◇▼▽▶▷►★☆※†#=＝_|:：,，、{DASH}]+
          | [*＊+]+(?=\s|[*＊]) | [<＜]{{2,}}
          | [○◯〇●◎] (?=\s*(?:[「『｢【\[]|\d|$|{_KIND})) )    # elsewhere it marks the speaker
    ) \s*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ENCLOSED = re.compile(r"[\[［【][^\]］】]+[^\d\s][\]］】]").fullmatch  # as [10:00 休憩] is
_NAMES_A_KIND = re.compile(_KIND, re.VERBOSE).search
_TAG = re.compile(r"(?:[\[［][^\]］]{1,24}[\]］]|【[^】]{1,24}】)\s*").match
_SUFFIX = re.compile(
    rf"""
    (?= [^\w ] | [\d_ロシフ午] | (?-i:\b[A-Z]{{2}}|pp\.) )                   # for speed
    (?: {_BRACKETED_REMARK}
      | [\[［【] \s* (?:{_REMARK}|{LINK_WORD}) [^\[\]［］【】]{{0,12}} [\]］】]
      | (?<=.) 【[^】]{{1,12}}】
      | (?<=.) ※[^※]* {_POLITE} | [(（][^()（）]* {_POLITE} [)）]      # a note, which would make it prose
      | (?P<chair> [(（\[［] (?:座長|司会) [)）\]］] )
      | (?<=\s) (?:{_PAPER_CODE}|ロング|ショート|フル)
      | \b pp\.\s?\d+ (?:\s?[{DASH}]+\s?\d+)?
      | [(（\[［] \s*[,/|]*\s* [)）\]］]                         # it held only links
      | (?P<time> [(（\[［]\s*{TIME}\s*[)）\]］] | (?<=[\s>＞」])(?<![{DASH}]\s){TIME} )
      | (?<=\s)[{DASH}]{{2,}} | [=＝_¶]+ | [>＞]{{2,}} | (?<=\))> | (?<=(?:発表|講演)[)）])[)）]
      | [\U0001f300-\U0001faff☀-➿]\ufe0f?
    )$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MAY_END_IN_SUFFIX = re.compile(
    rf"""
    [\d)）\]］】>＞〉》=＝_¶}}{DASH}分時\ufe0f\U0001f300-\U0001faff☀-➿]
    | (?<=[まで])す | (?<=まし)た | (?<=ださ)い | (?<=[すたい])[。．]
    | (?<=[AaPp.])[mM] | (?<=\ ロン)グ | (?<=\ ショー)ト | (?<=\ フ)ル
    """,
    re.VERBOSE,
).match
_LAST_BRACKET = re.compile(r"[(（][^()（）]*+(?<!\d)[)）]$").search
_SEVERAL = re.compile("[,，、]").search
_SUFFIX_LENGTH = 40
_MOST_AFFIXES = 8


@dataclass(slots=True)
class Affixed:
    """Where a text's body lies, and what was found around it."""

    start: int
    end: int
    time: str = ""
    time_follows: bool = False
    serial: bool = False
    bullet: str = ""
    kind: str = ""  # such as 招待講演
    field: str = ""  # such as "title"; see `field_names.py`


@lru_cache(maxsize=4096)  # titles and names are read again when normalised, and menus and times recur
def find_affixes(text: str) -> Affixed:
    """The result is shared: callers only read it."""
    found = Affixed(0, len(text))
    taken = 0
    while found.start < found.end and taken < _MOST_AFFIXES and _take_prefix(text, found):
        taken += 1
    taken = 0
    while found.start < found.end and _MAY_END_IN_SUFFIX(text, found.end - 1) and taken < _MOST_AFFIXES:
        start = max(found.start, found.end - _SUFFIX_LENGTH)
        bracket = _LAST_BRACKET(text, start, found.end)
        if bracket and not _is_suffix(bracket[0]):
            break
        suffix = _SUFFIX.search(text, start, found.end)
        if suffix is None or (suffix[0][0] == "【" and affiliation_score(suffix[0][1:-1]) > 1):
            break
        if suffix["time"] and not found.time:
            found.time, found.time_follows = suffix["time"], True
        if suffix["chair"] and not (found.field or _SEVERAL(text)):
            found.field = "officials"
        found.end = max(len(text[: suffix.start()].rstrip()), found.start)
        taken += 1
    return found


@lru_cache(maxsize=4096)  # most are affiliations, which recur
def _is_suffix(bracket: str) -> bool:
    return _SUFFIX.match(bracket) is not None


def without_affixes(text: str) -> str:
    found = find_affixes(text)
    return text[found.start : found.end]


def _take_prefix(text: str, found: Affixed) -> bool:
    at = found.start
    if prefix := _PREFIX.match(text, at):
        found.time = found.time or prefix["time"] or ""
        found.serial |= bool(prefix["serial"])
        found.kind = found.kind or (prefix["kind"] or "").strip(" \u3000:：")
        found.bullet = found.bullet or (prefix["bullet"] or "")[:1]
        found.start = prefix.end()
        if prefix["time"] and found.start < found.end and _ENCLOSED(text, at):
            found.end -= 1
    elif not found.field and (named := field_at(text, at)):
        found.field, found.start = named
    elif text[at] in "[［【" and (tag := _TAG(text, at)) and (tag.end() < len(text) or _NAMES_A_KIND(tag[0])):
        found.kind = found.kind or tag[0].strip()[1:-1]
        found.start = tag.end()
    else:
        return False
    return True
