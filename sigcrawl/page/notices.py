"""What a page says in place of its content: a challenge, an error, or that there is nothing to show."""

import re

from sigcrawl.page import Page
from sigcrawl.page.runs import text_runs

CHALLENGE = re.compile(
    r"""^(?:just\ a\ moment|attention\ required|security\ check|robot\ check|captcha)\W*(?:$|\|)
    | (?:you\ are|you're|are\ you)\ (?:not\ )?(?:an?\ )?(?:human|robot|bot)\b
    | checking\ your\ browser | unusual\ traffic | too\ many\ requests
    | access\ (?:is\ |has\ been\ |was\ )?(?:denied|blocked) | (?:request|you)\ (?:was|have\ been)\ blocked
    | ロボットでは(?:ない|ありません) | 人間であること
    | アクセス[がを].{0,6}(?:制限|拒否|ブロック)(?:され|して|しま)
    | 不正なアクセスを検[知出] | 画像(?:内|の中)?の文字を入力
    | kein\ roboter | ein\ mensch\ sind | zugriff\ verweigert | acceso\ denegado | accès\ refusé
    | (?:pas|no\ (?:soy|eres|es)|non\ (?:sono|sei))\ un\ robot | (?:êtes|eres)\ (?:un\ )?huma(?:in|no)""",
    re.IGNORECASE | re.VERBOSE,
)
ERROR = re.compile(
    r"""^(?:(?:system|server|database|システム)\ ?)?(?:error|(?:wh)?oops|エラー|fehler|erreur)
      (?:\ 5\d\d)?\W*(?:$|\|)
    | something\ went\ wrong | error\ (?:has\ )?occurred | internal\ server\ error | bad\ gateway
    | (?:service|site)\ unavailable | temporarily\ (?:unavailable|down)
    | (?:under|down\ for)\ maintenance | try\ again\ later
    | (?:could\ ?n[o'’]t|unable\ to|failed\ to)\ load\ (?:(?:this|the)\ page|(?:some\ )?products)
    | (?:ページ|商品)を(?:表示|取得)できません
    | エラーが発生 | メンテナンス中 | アクセスが集中 | 混み合って | 時間を[お置]いて
    | fehler\ (?:ist\ )?aufgetreten | erreur\ (?:est\ survenue|s'est\ produite)
    | (?:ocurrido|producido)\ un\ error""",
    re.IGNORECASE | re.VERBOSE,
)
NOT_FOUND = re.compile(
    r"^404\W*(?:$|not)|^not found|page not found|ページ[がは](?:見つかりません|存在しません)", re.IGNORECASE
)
EMPTY = re.compile(
    r"""
    \b(?:no|0)\ (?:\w+\ )?(?:products?|items?|results?|matches|articles?)\b
    | \b(?:nothing|empty|coming\ soon|sold\ out|no\ longer|discontinued|keine|aucun|geen)\b | n[o'’]t\ find
    | (?:商品|アイテム|該当|製品|在庫|取り?扱い?)[^。]{0,16}(?:ません|なし)
    | (?<![\d,])0\s?[件点] | 完売 | (?:販売|取り?扱い?)を?終了
    | 準備中 | 工事中 | 未定 | 近日 | under\ construction
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Ordinary pages use these too, so they count only where a page's content is missing.
_FAULT_WORDS = re.compile(
    r"""\b(?: error | (?:wh)?oops | try\ again | unavailable | maintenance | denied | forbidden | blocked
        | captcha | robot | human | verif(?:y|ying|ication) | too\ many | javascript | wait(?:ing)? | queue
        | wartung\w* | mantenimiento )\b
    | エラー | メンテナンス(?!用) | 障害 | [混込]み?合 | 混雑 | しばらく | 認証 | ロボット""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_NOTICE = 500  # characters
_MOST_LINKS = 3
FRAME = "header, nav, aside, footer"


def hints_at_fault(text: str) -> bool:
    return any(words.search(text) for words in (_FAULT_WORDS, CHALLENGE, ERROR, NOT_FOUND))


def lone_notice(page: Page) -> str | None:
    """The page's text between its menus, if that is only a few sentences and next to no links."""
    links = (link for link in page.links if not link.element.closest(FRAME))
    if any(count == _MOST_LINKS for count, _ in enumerate(links)):
        return None
    text = " ".join(run.text for run in text_runs(page.root) if not run.element.closest(f"a, {FRAME}"))
    return text.strip() if len(text) < _LONGEST_NOTICE else None
