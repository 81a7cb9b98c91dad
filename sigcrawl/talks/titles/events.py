"""What a program lists that is no talk: sessions, ceremonies, breaks, business and headings."""

import re

from sigcrawl.talks.characters import any_of, has_japanese

SESSION = re.compile(
    r"""
    ^ .{0,14} (?:セッション|Session(?<![A-Za-z].......)|SESSION) s?
      (?! [ァ-ヺ一-鿿ぁ-ん] | \s[a-z] | \s[A-Z][a-z]{2} | -[A-Za-z]{2} )     # not "Session Types"
    | ^ \W*+ (?: 第\s*\w{1,2}\s*部 | 午[前後]の部 | 小?特集 | Part\s[\dIVX]+\b | Track\s\w\b )
    """,
    re.VERBOSE,
)
_OFFICES = tuple(
    """担当 代表 代表者 引率 司会 座長 討論者 会長 委員 幹事 世話人 広報 会計 顧問 コーディネータ
    コーディネーター コメンテータ コメンテーター ファシリテータ ファシリテーター""".split()
)
_ENGLISH_OFFICES = frozenset(
    """hosted led facilitated moderated chaired organised organized edited sponsored powered designed
    maintained presiding leader proposer proposers chair chairs committee organisers organizers
    arrangements""".split()
)

WORDS = """
    休憩 休み 昼食 夕食 朝食 ランチ ブレイク ブレーク 自由時間 受付 受付開始 開場 解散 写真撮影 見学 見学会
    エクスカーション 懇親会 交流会 意見交換 意見交換会 祝賀会 乾杯 オープニング クロージング
    開会 閉会 開講 閉講 開校 閉校 挨拶 あいさつ 祝辞 表彰 授賞 授与 贈呈
    総会 委員会 事業報告 決算報告 会計報告 諸連絡 諸注意 事務連絡 連絡事項
    総合討論 総合討議 全体討論 全体討議 全体議論 自由討論 質疑 質疑応答 パネル パネル討論
    パネルディスカッション 講評 総括 からのコメント 趣旨 趣旨説明 概要説明 自己紹介 講師紹介
    スケジュール タイムテーブル お知らせ ご案内 募集 申込 申込み 申し込み 締切 締切り 締め切り 〆切
    参加者 参加登録 講演者 発表者 講演者紹介 謝辞 はじめに おわりに 問合せ 問い合わせ 問合わせ 略歴
    アブストラクト 講演一覧 発表一覧 講演内容 発表内容 講演概要 発表概要 講演要旨 発表要旨 タイトルと概要
"""
_JAPANESE = re.compile(
    rf"""
    {any_of(WORDS)} (?: 式 | 先 | 一覧 | リスト | 宣言 | にあたって | の(?:辞|言葉|ことば) )?
    (?: $ | [\s「(（)）】>＞*＊・/／、，:：&＆＋-] | および | 及び | ならびに | と(?![しの]) )
    """,
    re.VERBOSE,
)
_JAPANESE_HEADING = re.compile(
    r"""
    \W{0,8}+
    (?: プログラム | 概要 | 目次 | 討論 | 議論 | コメント | 以上 | まとめ$ | 午[前後]
      | 次回 (?:の?研究会)? (?:について|の?予定)? | (?:アブストラクト|概要)未定 | 詳細は?こちら )
    (?: \W*$ | [\s:：] )
    """,
    re.VERBOSE,
)
_LEAD = 16  # a word further into the text is part of a title

_ENGLISH_CORE = frozenset(
    """
    adjourn agenda announcements award awards banquet break breakfast ceremony closing coffee dinner
    discussion discussions doors excursion farewell housekeeping introductions lunch meeting opening panel
    participants photo prizes program programme q&a reception registration remarks schedule summary welcome
    welcoming wrap-up
    """.split()
)
_ENGLISH = _ENGLISH_CORE.union(
    """
    address and best business by chair chairs concluding conference election executive final floor free from
    general group introduction of officers open organisers organizers paper poster session short speech tea
    thanks the to up wine with workshop wrap
    """.split()
)
_FEW_WORDS = 6
_OPENING = 32
_WORDS = re.compile(r"[^\W\d][\w&-]*").findall
_BEFORE_DETAIL = re.compile(r"[(:：]| [-–—@] | at ")


def is_event(text: str) -> bool:
    if not text.isascii():
        found = _JAPANESE.search(text, 0, 2 * _LEAD)
        if found and found.start() < _LEAD and (found.end() < 2 * _LEAD or len(text) <= 2 * _LEAD):
            return True
        if _JAPANESE_HEADING.match(text):
            return True
        if has_japanese(text[:2]):
            return False
    if _ENGLISH.isdisjoint(_WORDS(text[:_OPENING].lower())):
        return False
    words = _WORDS(_BEFORE_DETAIL.split(text.lstrip("([").lower(), 1)[0])
    # A long one may name the meeting.
    return not _ENGLISH_CORE.isdisjoint(words) and len(set(words) - _ENGLISH) <= (len(words) > _FEW_WORDS)


def ends_in_office(text: str) -> bool:
    """As the words before a chair's or a sponsor's name do."""
    if text[-1:] > "z":
        return text.endswith(_OFFICES)
    words = text[-30:].lower().removesuffix(" members").replace("-", " ")
    return words.rpartition(" ")[2] in _ENGLISH_OFFICES
