"""What a program lists that is no talk: ceremonies, breaks, business, and the page's own headings."""

import re

from sigcrawl.talks.characters import has_japanese

_JAPANESE = (
    "休憩|休み|昼食|夕食|朝食|ランチ|ブレ[イー]ク|自由時間|受付|開場|解散|写真撮影|見学会?|エクスカーション"
    "|[開閉](?:会|講|校)(?:式|宣言|にあたって|の(?:辞|言葉|ことば))?|挨拶|あいさつ|祝辞|御礼のことば"
    "|オープニング|クロージング"
    "|懇親会|交流会|意見交換会?|祝賀会|乾杯|総会|委員会|表彰式?|授賞式|授与式|贈呈式?|事業報告|決算報告"
    "|会計報告"
    "|(?:総合|全体|自由)(?:討[論議]|議論)|質疑(?:応答)?|パネル(?:討論|ディスカッション)?|講評|総括"
    "|(?:^|からの)コメント"
    "|趣旨(?:説明)?|概要説明|諸連絡|諸注意|事務連絡|連絡事項|自己紹介|講師紹介"
    "|スケジュール|タイムテーブル|お知らせ|ご案内|募集|申し?込み?|締め?切り?|〆切|参加者(?:一覧)?|謝辞"
    "|はじめに|おわりに|以上"
    "|(?:講演|発表)者(?:一覧|リスト|紹介)?|アブストラクト|(?:講演|発表)(?:一覧|内容|概要|要旨)"
)
_ENDS_JAPANESE = re.compile(
    rf"(?:{_JAPANESE})(?:$|[\s「(（)）】>＞*＊・/／、，:：&＆＋]|および|及び|ならびに|と(?!し))"
)
_WHOLE_JAPANESE = re.compile(r"\W{0,8}(?:プログラム|概要|目次|討論|議論)(?:\W*$|[\s:：])")
_LEAD = 16  # a word further into the text is part of a title

_ENGLISH_CORE = frozenset(
    """
    adjourn agenda announcements award awards banquet barbecue break breakfast ceremony closing coffee
    dinner discussion discussions doors excursion farewell housekeeping introductions lunch meeting mixer
    opening panel participants photo program programme q&a reception registration remarks schedule summary
    welcome welcoming wrap-up
    """.split()
)
_ENGLISH = _ENGLISH_CORE.union(
    """
    address and best business by chair chairs concluding conference election executive final floor free from
    general group introduction of officers open organisers organizers paper poster session short speech tea
    thanks the up wine with wrap
    """.split()
)
_WORDS = re.compile(r"[^\W\d][\w&-]*").findall
_BEFORE_DETAIL = re.compile(r"[(:：]| [-–—@] | at ")

OFFICIAL_ROLE = re.compile(
    r"(?:担当|代表|引率|司会|座長|討論者|会長|委員|コーディネーター?|コメンテーター?|ファシリテーター?"
    r"|\b(?i:hosted|led|facilitated|moderated|chaired|organi[sz]ed|edited|sponsored|presiding|leader"
    r"|proposers?))$"
)


def is_event(text: str) -> bool:
    if not text.isascii():
        found = _ENDS_JAPANESE.search(text, 0, 2 * _LEAD)
        if found and found.start() < _LEAD and (found.end() < 2 * _LEAD or len(text) <= 2 * _LEAD):
            return True
        if _WHOLE_JAPANESE.match(text):
            return True
        if has_japanese(text[:2]):
            return False
    words = _WORDS(_BEFORE_DETAIL.split(text.lstrip("([").lower(), 1)[0])
    return not _ENGLISH_CORE.isdisjoint(words) and _ENGLISH.issuperset(words)
