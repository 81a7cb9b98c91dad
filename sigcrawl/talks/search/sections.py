"""The parts of a page that hold no talks, by their headings: committees, prizes, references and the like."""

import re
from collections.abc import Iterator

from sigcrawl.talks.layout.lines import HEADINGS, Piece
from sigcrawl.talks.titles.scoring import title_score

_NOT_TALKS = re.compile(
    r"""
    委員 | 幹事 | 役員 | 世話人 | 主査 | 運営 | 組織 | 会員 | メンバー | 構成員 | スタッフ | 名簿 | 体制
    | 参加者 | 受賞(?!.*講演) | 表彰 | 賞$ | 文献 | 業績 | 謝辞 | 連絡先 | 問い?合 | スポンサー | 協賛
    | 著書 | 図書$ | 書籍$ | 特集号(?!.*企画) | 誌\W*(?:vol|第?\d+巻) | books$ | journal.*vol
    | 新着 | 更新履歴 | リンク | 写真 | 記入例 | の声$ | 挨拶$
    | committee | organi[sz] | participants | members | people | staff | team$ | board$
    | award | sponsors | exhibit
    | references | bibliograph | publications | acknowledg | contact
    | news | what.s\ new | recent\ posts
    """,
    re.VERBOSE,
)
_PLAINLY_NOT_TALKS = re.compile(
    "受賞(?:論文|者|研究)(?!.*講演)|Award Winner|Committee Members$"
    r"|^(?!.*研究会).*特集号$|(?<!研究)会\s?議事録$"
)
_PROGRAM = re.compile(
    r"""
    プログラム(?!委員) | 講演(?!賞) | 発表(?!賞) | セッション | 研究会(?!.{0,4}(?:委員|幹事)|.{0,10}賞)
    | program(?!(?:me)?\ c) | schedule | session | talks
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HEADS_PROGRAM = re.compile(
    r"""
    (?: プログラム | 発表一覧 | 採[択録]論文 | セッション | 講演
      | Program(?:me)? | Schedule | Talks? | Papers | Posters | Session | Keynotes? ) \W*\d*$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BOXES = tuple("■□●◆【＜<[")
_LONGEST_HEADING = 24
_TYPED_HEADING = "h7"  # ranks below every heading tag


def names_no_talks(text: str) -> bool:
    text = text.lower()
    return bool(_NOT_TALKS.search(text)) and not _PROGRAM.search(text)


def with_sections(pieces: list[Piece]) -> Iterator[tuple[Piece, bool, bool]]:
    """Each piece, with whether it stands under such a heading, and whether under a program's."""
    rank = program_rank = None
    are_minutes = False  # whose own date does not end the section
    for piece in pieces:
        tag = piece.line.tag
        if rank and (_ends_section(piece, rank) or (piece.field == "dates" and not are_minutes)):
            rank = None
        if tag in HEADINGS and not (program_rank and tag > program_rank):
            program_rank = tag if _HEADS_PROGRAM.search(piece.whole) else None
        yield piece, rank is not None, program_rank is not None
        if not rank and _is_heading(piece) and _heads_no_talks(piece):
            rank = tag if tag in HEADINGS else _TYPED_HEADING
            are_minutes = piece.whole.endswith("議事録")


def _ends_section(piece: Piece, rank: str) -> bool:
    tag = piece.line.tag
    if piece.time or (tag in HEADINGS and tag <= rank):
        return True
    is_short = len(piece.whole) < _LONGEST_HEADING
    return rank == _TYPED_HEADING and is_short and bool(piece.day or _PROGRAM.search(piece.whole))


def _is_heading(piece: Piece) -> bool:
    if piece.line.tag in HEADINGS:
        return True
    tag = piece.line.path.tag
    return not piece.line.cell and tag != "a" and (piece.whole.startswith(_BOXES) or tag in ("b", "strong"))


def _heads_no_talks(piece: Piece) -> bool:
    if piece.line.tag in HEADINGS and not piece.time and _PLAINLY_NOT_TALKS.search(piece.whole, 0, 80):
        return True
    if len(piece.whole) >= _LONGEST_HEADING:
        return False
    if piece.time or piece.serial or (piece.field and piece.text) or not names_no_talks(piece.whole):
        return False
    return title_score(piece.text) <= 1.2 or piece.whole.endswith("賞")
