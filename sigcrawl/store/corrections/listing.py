"""The user's corrections in words, with what has happened to each since."""

from dataclasses import dataclass

from sqlalchemy import Connection

from sigcrawl.store.corrections import rows
from sigcrawl.store.corrections.rows import Correction
from sigcrawl.store.money import from_millionths
from sigcrawl.store.sql import Row


@dataclass(frozen=True, slots=True)
class Listed:
    number: int
    made_at: str
    action: str
    record: str
    record_id: int | None  # a page or a site has only its name
    name: str
    summary: str
    note: str | None  # why the user may want to look at it again


def list_corrections(connection: Connection) -> list[Listed]:
    return [listed(fix) for fix in rows.load(connection) if fix.correction_id > 0]


def listed(fix: Correction) -> Listed:
    record_id = None if fix.record in ("page", "site") else fix.record_id
    return Listed(
        fix.correction_id, fix.made_at, fix.action, fix.record, record_id, fix.name, _summary(fix), _note(fix)
    )


def _summary(fix: Correction) -> str:
    arguments, subject = fix.arguments, f"{fix.record} {fix.record_id}"
    match fix.action:
        case "set":
            fields = (f"{name}={written(name, value)}" for name, value in arguments["values"].items())
            return f"set {subject} {'; '.join(fields)}"
        case "merge":
            return f"merge {subject} and {arguments['other']}"
        case "split":
            new = f" into meeting {arguments['new']}" if "new" in arguments else ""
            return f"split talks {', '.join(map(str, arguments['talks']))} of {subject}{new}"
        case "page":
            return f"read the page {fix.name} as corrected"
    return f"{fix.action} {fix.record} {fix.name if fix.record in ('page', 'site') else fix.record_id}"


def _note(fix: Correction) -> str | None:
    said, says = fix.said or {}, fix.says
    if says is None:
        return "the record is gone, or the correction no longer fits it" if fix.said is not None else None
    if fix.action == "page":
        return "the page has changed since" if says != said else None
    notes = [
        f"the page now says {name}={written(name, says[name])}"
        if says[name] is not None
        else f"the page now gives no {name}"
        for name in fix.arguments.get("values", ())
        if says[name] != said.get(name)
    ]
    if said.get("is_listed") and not says["is_listed"] and "status" not in says:
        notes.append(f"the {fix.record} is gone from its page")
    return "; ".join(notes) or None


def written(name: str, value: object) -> str:
    """A stored value as it would be typed."""
    if isinstance(value, int) and name in ("price", "list_price"):
        return format(from_millionths(value), "f")
    if isinstance(value, list):
        items = [_written_author(each) if isinstance(each, dict) else each for each in value]
        has_commas = any(mark in item for item in items for mark in ",，、")
        return "; ".join(items) + ";" * (len(items) == 1) if has_commas else ", ".join(items)
    if name == "tax_included" and value is not None:
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _written_author(author: Row) -> str:
    place = f" ({author['affiliation']})" if author["affiliation"] else ""
    return f"{'○' * bool(author['speaker'])}{author['name']}{place}"
