"""What stands around a title or an author line: bullets, serial numbers, times, tags and field names."""

import re
from dataclasses import dataclass

from sigcrawl.talks.characters import CLOSE, COLON, DASH, OPEN
from sigcrawl.talks.meeting.dates import TIME

_FIELD_WORDS = {
    "title": r"(?:(?:講演|発表|論文)\d?の?)?(?:題目|タイトル|題名|演題|表題|論題)名?|講演名"
    r"|(?:Talk |Paper )?Title",
    "people": "(?:招待|基調|特別)?(?:講演|発表|登壇|報告|演|著|話題提供)(?:予定)?者名?|講師|氏名|名前|話者"
    "|スピーカー"
    r"|(?:Invited |Keynote )?(?:Speaker|Author|Presenter|Lecturer)(?:s|\(s\))?|Name",
    "coauthors": "共著者?|共同(?:発表|演)者|連名者?|Co-?authors?",
    "affiliation": "ご?所属(?:機関|先)?|Affiliations?|Institution",
    "abstract": r"(?:(?:講演|発表)\d?の?)?(?:概要|要旨|梗概)|あらまし|アブストラクト|Abstra?ct|Summary",
    "time": "(?:講演|発表)(?:時間|日時|時刻)|時間|時刻|Time",
    "dates": "(?:開催)?(?:日時|日程|期日|期間|時期)|開催日|会期|日付|月日|と ?き|Period"
    "|Dates?(?: (?:and|&) Time)?|When",
    "venue": "(?:開催)?(?:場所|会場)名?|開催地|開催(?:形式|形態|方法)|於|ところ|Venue|Place|Location|Where",
    "officials": r"(?:(?:[^\W\d]|・){0,12}(?:座長|司会者?|委員長?|幹事団?|世話人|コーディネーター?"
    r"|ファシリテーター?|発起人|代表者|講評|主査|チェア|担当者?|責任者|コメンテーター?|指導教[員官]"
    r"|オーガナイザー?|モデレーター?|コンビーナー?|世話役"
    r"|連絡先|照会先|問い?合わ?せ先?|受賞者)(?:補佐)?)|パネリスト|パネラー|(?:指定)?討論者|引率|提案者|進行"
    r"|代表|主催|共催|後援|協賛"
    r"|(?:\w+[ -]){0,2}(?:Chair(?:s|man|person|ed by)?|Moderators?|Organi[sz]ers?|Panell?ists?|Discussants?"
    r"|Conven[eo]rs?|Proposers?|Committee|Contact)"
    r"|(?:Organi[sz]ed|Facilitated|Hosted|Chaired|Moderated|Posted) (?:by|on)\s|Chair(?= [A-Z])",
    "aside": "(?:特集)?テーマ|議題|略歴|開催趣旨|趣旨|経歴|プロフィール|キーワード|参加費|備考"
    "|(?:講演|発表)?(?:資料|動画)|主な著書|参考文献|住所|電話|対象|定員|共同研究者"
    r"|Keywords?|Bio(?:graphy)?|Room|E-?mail|URL|Tel|Fax|Twitter|Theme|Note|Last (?:modified|updated?)"
    r"|最終更新日?|地図",
}
# Japanese labels are often spaced out to one width: 題　目.
_SPACED = {name: re.sub(r"(?<=[一-鿿])(?=[一-鿿])", r"\\s*", words) for name, words in _FIELD_WORDS.items()}
_FIELD_NAMES = "|".join(f"(?P<{name}>{words})" for name, words in _SPACED.items())
_FIELD = re.compile(
    r"(?!\w{13})(?P<open>[\[［【<＜〈《(（])?\s*"
    rf"(?:{_FIELD_NAMES})\s?\d?(?:\s*{OPEN}[^()（）]{{1,12}}{CLOSE}(?=\s*(?:{COLON}|$))|・所属"
    r"|\s*[/／]\s*[A-Za-z &]{3,20})?"
    rf"(?:(?(open)\s*[\]］】>＞〉》)）]\s*{COLON}?|(?!))|\s*{COLON}+|\s*$|(?<= by | on )|(?<=Chair )"
    r"|(?<![A-Za-z])(?:\s+|(?=[「『(（])))\s*",
    re.IGNORECASE,
)
INNER_FIELD = re.compile(
    r"(?<=[\s,，、/／)）」』\]】(（])(?=[\[【]?(?:{'|'.join(_SPACED[name] for name in "
    r"('title', 'people', 'abstract', 'venue'))}"
    r"|Chair)\s*[:：】\]]|(?:座\s*長|司\s*会)[\s:：]|Chair [A-Z])"
)

_KIND = (
    r"(?:(?:若手|事例|会長|就任|最終|学生|海外|企業|受賞|記念|特別|招待|基調|一般|依頼|通常|口頭|研究|技術"
    r"|企画|教育|奨励|チュートリアル|ポスター|ショート|ロング|デモ|プロジェクト|オンライン)\s?){1,3}"
    r"(?:講演|発表|報告|トーク|演題|セミナー|論文)|講演|発表|報告|第\s?[\d一二三四五]\s?(?:報告|講演|発表)"
    r"|チュートリアル|キーノート|ポスター|話題提供|ライトニングトーク"
    r"|(?:Invited|Keynote|Plenary|Special|Contributed|Tutorial|Short|Long|Regular|Poster|Guest)\s(?:Talk"
    r"|Lecture|Speech|Address|Paper|Presentation)s?"
    r"|Keynote|Tutorial|Talk|Lecture"
)
_COUNT = rf"(?:\s?(?:{OPEN}?[\d①-⑳ⅠⅡⅢⅣ]{{1,2}}(?![\d:：]\d){CLOSE}?|[A-D]\b|I+\b))?"
_REMARK = (
    rf"(?:{_KIND}){_COUNT}|仮題?|予定|招待|一般|学生|ショート|ロング|フル|[短長]い発表|(?:non-)?archival|デモ"
    r"|オンライン|現地|遠隔|英語|LT|spotlight|oral|short|long|regular|invited|poster|demo"
    r"|online|remote|tentative|in (?:English|Japanese)|[^()（）]{0,16}\d ?[kKM]B|(?:slides|video)[a-z ]{0,16}"
    r"|\d+\s?\+\s?\d+|[^()（）]{0,8}\d+\s*(?:分|件|min)[^()（）]{0,16}|[^()（）]{0,12}賞(?:候補|対象|受賞)?"
)
LINK_WORD = (
    r"(?:講演|発表)?(?:スライド|資料|要旨|梗概|概要|動画|予稿|原稿|論文)|アブスト(?:ラクト)?|ビデオ"
    r"|ハンドアウト|レジュメ|ポスター|詳細|こちら"
    r"|pdf|pptx?|ps|slides?|abstract|abst\.?|paper|video|movie|youtube|doi|arxiv|link|bib(?:tex)?|code"
    r"|details?|handout|[\w-]{1,30}\.(?:pdf|pptx?|ps|key)|[¶†#§]"
)
_PAPER_CODE = r"(?-i:[A-Z]{2,8}(?:-[A-Z]{2,8})?-?\d{2,4}(?:-\d{1,3})+|\d{4}-[A-Z]{2,6}-\d{1,3}-\d{1,3})"
_BRACKETED_REMARK = rf"[(（<＜〈《]\s*(?:{_REMARK}|{LINK_WORD})\s*[)）>＞〉》]"
_PREFIX = re.compile(
    rf"(?:(?P<time>[(（\[［【]?\s*{TIME}\s*[)）\]］】]?(?:\s*[:：,，|](?=\s))?)"
    r"|(?P<serial>(?:No\.\s?\d+[.:]?|[(（\[［【]\s*(?:[A-Z]{0,4}-?\d{1,3}[A-Za-z]?(?:[-.]\d{1,3})*"
    r"|\d{4}(?:-\d\d?)+|[a-z])\s*[)）\]］】]"
    rf"|\d{{1,3}}(?:-\d{{1,2}})?(?:[)）]|[.．](?=\D|$|{TIME})|{COLON}(?!\d))|[①-⑳]"
    r"|[A-Z][.．](?=\s?[^\x00-\x7f])|\d\.\d{1,2}(?=\s)|[一二三四五六七八九十]{1,2}[、．]"
    rf"|{_PAPER_CODE}(?=\s|$)"
    r"|\d?[A-Z]{1,4}\d{0,2}(?:-\d{1,2})+(?:[.．:：)]|(?=\s|$))"
    rf"|\d{{1,3}}(?:,?(?=\s+{TIME})|(?=\s*[「『]|$))))"
    rf"|(?P<kind>(?:{_KIND}){_COUNT}(?:\s*{COLON}|\W*$|\s*(?=[「『(（])|(?<![a-z])\s+|\s+(?=[{DASH}\d]))"
    rf"|{_BRACKETED_REMARK})"
    rf"|(?P<bullet>[/／\U0001f300-\U0001faff・･•‣∙■□◆◇▼▽▶▷►★☆※†#=＝_|:：,，、{DASH}]+|[*＊+]+(?=\s|[*＊])"
    rf"|[<＜]{{2,}}|[○◯〇●◎](?=\s*(?:[「『｢【\[]|\d|$|{_KIND}))))\s*",
    re.IGNORECASE,
)
_TAG = re.compile(r"(?:[\[［][^\]］]{1,24}[\]］]|【[^】]{1,24}】)\s*")
_DISC = re.compile(r"[○◯〇●◎*＊]\s*")
_SUFFIX = re.compile(
    rf"(?=[\W\dA-Z_ロシフ午])(?:{_BRACKETED_REMARK}|[\[［【]\s*(?:{_REMARK}"
    rf"|{LINK_WORD})[^\[\]［］【】]{{0,12}}[\]］】]|(?<=.)【[^】大研社]{{1,12}}】"
    rf"|(?<=\s)(?:{_PAPER_CODE}|ロング|ショート|フル)|[(（\[［]\s*[,/|]*\s*[)）\]］]"
    rf"|(?P<time>[(（\[［]\s*{TIME}\s*[)）\]］]|(?<=[\s>＞」])(?<![{DASH}]\s){TIME})"
    rf"|(?<=\s)[{DASH}]{{2,}}|[=＝_¶]+|[>＞]{{2,}}|(?<=\))>|(?<=(?:発表|講演)[)）])[)）]"
    r"|[\U0001f300-\U0001faff☀-➿]\ufe0f?)$",
    re.IGNORECASE,
)
_MAY_END_IN_SUFFIX = re.compile(
    rf"[\d)）\]］】>＞〉》=＝_¶}}{DASH}分時\ufe0f\U0001f300-\U0001faff☀-➿]|(?<=[AaPp.])[mM]|(?<= ロン)グ"
    r"|(?<= ショー)ト|(?<= フ)ル"
).match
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
    field: str = ""  # a key of _FIELD_WORDS


def find_affixes(text: str) -> Affixed:
    found = Affixed(0, len(text))
    for _ in range(_MOST_AFFIXES):
        if found.start == len(text) or not _take_prefix(text, found):
            break
    for _ in range(_MOST_AFFIXES):
        if found.end <= found.start or not _MAY_END_IN_SUFFIX(text, found.end - 1):
            break
        suffix = _SUFFIX.search(text, max(found.start, found.end - _SUFFIX_LENGTH), found.end)
        if suffix is None:
            break
        if suffix["time"] and not found.time:
            found.time, found.time_follows = suffix["time"], True
        found.end = max(len(text[: suffix.start()].rstrip()), found.start)
    return found


def without_affixes(text: str) -> str:
    found = find_affixes(text)
    return text[found.start : found.end]


def _take_prefix(text: str, found: Affixed) -> bool:
    if prefix := _PREFIX.match(text, found.start):
        if prefix["time"]:
            found.time = found.time or prefix["time"]
        found.serial |= bool(prefix["serial"])
        found.kind = found.kind or (prefix["kind"] or "").strip(" \u3000:：")
        found.bullet = found.bullet or (prefix["bullet"] or "")[:1]
    elif not found.field and (prefix := _field_at(text, found.start)):
        found.field = next(name for name in _FIELD_WORDS if prefix[name])
    elif (prefix := _TAG.match(text, found.start)) and (
        prefix.end() < len(text) or re.search(_KIND, prefix[0])
    ):
        found.kind = found.kind or prefix[0].strip()[1:-1]
    else:
        return False
    found.start = prefix.end()
    return True


def _field_at(text: str, at: int) -> re.Match[str] | None:
    disc = _DISC.match(text, at)
    return _FIELD.match(text, disc.end() if disc else at)
