"""The words with which a program names a field, such as 題目 or Speaker."""

import re

from sigcrawl.talks.characters import CLOSE, COLON, OPEN

# Other words may stand before these: チャット座長.
_OFFICES = """
    座長 | 司会者? | 委員長? | 幹事団? | 世話[人役] | 発起人 | 代表者 | 主査 | 担当者? | 責任者 | 講評
    | チェア | コーディネーター? | コメンテーター? | コンビーナー? | ファシリテーター? | オーガナイザー?
    | モデレーター? | 指導教[員官] | 受賞者 | 賞(?=\\s*[:：])
    | 連絡先 | 照会先 | 送[信付]先 | 申し?込み?先 | 問い?合わ?せ先?
"""
_WORDS = {
    "title": r"""
        (?:(?:講演|発表|論文)\d?の?)? (?:題目|タイトル|題名|演題|表題|論題) 名? | 講演名
        | (?:Talk\ |Paper\ )? Title""",
    "people": r"""
        (?:招待|基調|特別)? (?:講演|発表|登壇|報告|演|著|話題提供) (?:予定)? 者名?
        | 講師 | 氏名 | 名前 | 話者 | スピーカー
        | (?:Invited\ |Keynote\ )? (?:Speaker|Author|Presenter|Lecturer) (?:s|\(s\))? | Name
        | Presented\ by""",
    "coauthors": r"(?:共著者?|共同(?:発表|研究|演|著)者|連名者?) 氏?名? | Co-?authors?",
    "affiliation": r"ご?所属(?:機関|先)? | Affiliations? | Institution",
    "abstract": r"""
        (?:(?:講演|発表)\d?の?)? (?:概要|要旨|梗概) | あらまし | 抄録 | アブストラクト
        | Abstra?ct | Summary""",
    "time": r"(?:講演|発表)(?:時間|日時|時刻) | 時間 | 時刻 | Time",
    "dates": r"""
        (?:開催|実施)? (?:日時|日程|期日|期間|時期) | (?:開催|実施)日 | 会期 | 日付 | 月日 | と\ ?き
        | Period | Dates? (?:\ (?:and|&)\ Time)? | When""",
    "venue": r"""
        (?:開催|実施|研究会)? (?:場所|会場) 名? | 開催地 | 開催(?:形式|形態|方法) | 於 | ところ
        | Venue | Place | Location | Where""",
    "officials": rf"""
        (?![A-Za-z]++(?![^\0-ÿ])) (?:[^\W\d]|・){{0,12}}? (?:{_OFFICES}) (?:補佐)?
        | パネリスト | パネラー | ディスカッサント | (?:指定)?討論者 | 引率 | 提案者 | 進行 | 代表
        | 主催 | 共催 | 後援 | 協賛
        | (?:[a-z]++[ -]){{0,2}}
          (?: Chair(?:s|man|person|ed\ by)? | Moderators? | Organi[sz]ers? | Panell?ists? | Discussants?
            | Conven[eo]rs? | Proposers? | Committee | Contact | Award(?=:) )
        | (?:Organi[sz]ed|Facilitated|Hosted|Chaired|Moderated|Posted)\ (?:by|on)\s
        | Chair(?=\ [A-Z])""",
    "aside": r"""
        (?:特集)?テーマ | 議題 | (?:開催)?趣旨 | 略歴 | 経歴 | プロフィール | キーワード | 参加費 | 備考
        | (?:講演|発表)? (?:資料|動画) | 参考(?:文献)? | (?:主な)?著書
        | 住所 | 電話 | 対象 | 定員 | 地図 | 最終更新日?
        | Keywords? | Bio(?:graphy)? | Room | E-mail | Email | URL | DOI | Tel | Fax | Twitter | Theme | Note
        | Last\ (?:modified|updated?)""",
}
# Japanese names are often spaced out to one width: 題　目.
_SPACED = {name: re.sub(r"(?<=[一-鿿])(?=[一-鿿])", r"\\s*", words) for name, words in _WORDS.items()}
_NAMES = "|".join(f"(?P<{name}>{words})" for name, words in _SPACED.items())
_FIELD = re.compile(
    rf"""
    (?:[○◯〇●◎*＊]\s*)?+ (?!\w{{13}})
    (?P<open>[\[［【<＜〈《(（])? \s*+ (?=[^\W\d]|・) (?:[和英]文|第\d(?=著))?
    (?:{_NAMES}) \s?\d?
    (?: \s*{OPEN}[^()（）]{{1,12}}{CLOSE} (?=\s*(?:{COLON}|$)) | ・所属 | \s*[/／]\s*[A-Za-z &]{{3,20}} )?
    (?: (?(open) \s*[\]］】>＞〉》)）]\s*{COLON}? | (?!))
      | \s*{COLON}+
      | \s*$
      | (?<=\ by\ |\ on\ ) | (?<=Chair\ )
      | (?<![A-Za-z]) (?:\s+|(?=[「『(（]))      # a Japanese name needs no colon
    ) \s*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_WITHIN_A_LINE = "|".join(_SPACED[name] for name in ("title", "people", "affiliation", "abstract", "venue"))
_MAY_NAME_A_FIELD = re.compile(r"[:：】座司C](?:(?<!\d:)(?<!C)|hair)").search
_INNER_FIELD = re.compile(
    rf"""
    (?<=[\s,，、/／)）」』\]】(（]) (?!(?<=[(（])ご?所属)
    (?= [\[【]? (?!Name|Place|Where|Location) (?:{_WITHIN_A_LINE}|Chair|Session\ chair) \s*[:：】\]]
      | (?:座\s*長|司\s*会) [\s:：]
      | Chair\ [A-Z] )
    """,
    re.VERBOSE,
)


def field_at(text: str, at: int) -> tuple[str, int] | None:
    """The field whose name stands at this place, and where its value starts."""
    found = _FIELD.match(text, at)
    return (found.lastgroup or "", found.end()) if found else None


def next_field(text: str, after: int) -> int | None:
    """Where a further field's name starts in a line such as `講演者：… 題目：…`."""
    found = _MAY_NAME_A_FIELD(text, after) and _INNER_FIELD.search(text, after + 1)
    return found.start() if found else None
