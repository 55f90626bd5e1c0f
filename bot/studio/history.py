"""What went live, by whom, and taking it back. An undo is one more change, so it can be undone too."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection, select

from bot.flows import sides
from bot.knowledge import store
from bot.knowledge.edits import check_edited_word
from bot.refusal import Refusal
from bot.staff import canned
from bot.store.paging import below, next_number, page_of
from bot.store.tables.studio import canned_changes
from bot.studio import draft, releases
from bot.studio.differences import difference
from bot.studio.publishing import check_questions_differ
from bot.studio.releases import Release
from bot.studio.side_flows import check_count
from bot.wire.draft import DiffList, HistoryItem, HistoryList, HistoryQuery
from bot.wire.paging import PageQuery
from bot.wire.staff import Canned
from kb.entry import Entry
from kb.words import Word

_Side = draft.Body | Canned | None


def listed(conn: Connection, query: HistoryQuery) -> HistoryList:
    flows: Callable[[Connection, int, int], list[HistoryItem]] = partial(_flow_releases, of_sides=query.side_flows)
    read = {"knowledge": _knowledge_versions, "flow": flows, "canned": _canned_changes}[query.subject]
    found = read(conn, below(query), query.limit + 1)
    return HistoryList(items=found[: query.limit], next=next_number([item.number for item in found], query))


def differences(conn: Connection, subject: str, number: int, query: PageQuery) -> DiffList:
    pairs: list[tuple[_Side, _Side]]
    match subject:
        case "knowledge":
            pairs = [*_knowledge_changes(conn, number)]
        case "flow":
            earlier, release = _release(conn, number)
            pairs = [(earlier.body if earlier else None, release.body)]
        case "canned":
            pairs = [canned.recorded(conn, number)[1:]]
        case _:
            raise _unknown()
    page, more = page_of(pairs, query)
    return DiffList(items=[difference(*pair) for pair in page], next=more)


def undo(conn: Connection, subject: str, number: int, author: str) -> None:
    """Refused where it would overwrite a later change."""
    draft.lock(conn)
    match subject:
        case "knowledge":
            _undo_knowledge(conn, number, author)
        case "flow":
            _undo_release(conn, number, author)
        case "canned":
            canned.undo(conn, number, author)
        case _:
            raise _unknown()


def _undo_knowledge(conn: Connection, number: int, author: str) -> None:
    contents = store.contents(conn)
    items: list[store.Item] = [*contents.entries, *contents.words]
    live = {draft.key_of(item): item for item in items}
    undone = [store.Change(change.after, change.before) for change in _knowledge_changes(conn, number)]
    for change in undone:
        key = draft.key_of(change.item)
        if live.pop(key, None) != change.before:
            name = change.item.question if isinstance(change.item, Entry) else change.item.text
            raise Refusal("changed_since", f'"{name}" has been changed since; undo the later change first')
        if change.after:
            live[key] = change.after
    check_questions_differ((e for e in live.values() if isinstance(e, Entry)), (change.after for change in undone))
    for word in (change.after for change in undone if isinstance(change.after, Word)):
        check_edited_word(word, [other for other in live.values() if isinstance(other, Word)])
    store.commit(conn, undone, contents.version, author, f"undo #{number}")


def _undo_release(conn: Connection, number: int, author: str) -> None:
    earlier, release = _release(conn, number)
    if release.side_name:
        return _undo_side_release(conn, release.side_name, earlier, release, author)
    if earlier is None:
        raise Refusal("nothing_earlier", "this is the first flow, so there is none to go back to")
    if (live := releases.live(conn)).source != release.source or live.version != release.version:
        raise Refusal("changed_since", "the flow has been changed since; undo the later change first")
    releases.release(conn, earlier.version, earlier.source, author, f"undo #{number}")
    return None


def _undo_side_release(conn: Connection, name: str, earlier: Release | None, release: Release, author: str) -> None:
    """Undoing a side flow's first release removes it."""
    live, back = sides.find(conn, name), earlier.body if earlier else None
    if (live.side if live else None) != release.body or (live and live.version != release.version):
        raise Refusal("changed_since", f'"{name}" has been changed since; undo the later change first')
    assert not isinstance(back, str)
    check_count(len(sides.live(conn)) + (live is None))
    releases.release_side(conn, name, back, (earlier or release).version, author, f"undo #{release.number}")


def _knowledge_changes(conn: Connection, number: int) -> list[store.Change]:
    if not 0 < number <= store.current_version(conn):
        raise _unknown()
    return store.difference(conn, number - 1, number)


def _release(conn: Connection, number: int) -> tuple[Release | None, Release]:
    found = releases.of_any_flow(conn, number + 1, 1)
    if not found or found[0].number != number:
        raise _unknown()
    return next(iter(releases.before(conn, number, 1, found[0].side_name)), None), found[0]


def _knowledge_versions(conn: Connection, before: int, limit: int) -> list[HistoryItem]:
    return [HistoryItem(subject="knowledge", at=v.created_at, **vars(v)) for v in store.versions(conn, limit, before)]


def _flow_releases(conn: Connection, before: int, limit: int, of_sides: bool) -> list[HistoryItem]:
    read = releases.of_any_flow if of_sides else releases.before
    return [
        HistoryItem(
            subject="flow",
            flow_version=release.version,
            flow=release.side_name,
            removed=int(release.body is None),
            **release._asdict(),
        )
        for release in read(conn, before, limit)
    ]


def _canned_changes(conn: Connection, before: int, limit: int) -> list[HistoryItem]:
    c = canned_changes.c
    return [
        HistoryItem.model_validate(
            {
                "subject": "canned",
                "number": row.number,
                "author": row.author,
                "note": "/" + Canned.model_validate_json(row.after or row.before).shortcut,
                "at": row.created_at,
                draft.action_of(row.before, row.after): 1,
            }
        )
        for row in conn.execute(select(canned_changes).where(c.number < before).order_by(c.number.desc()).limit(limit))
    ]


def _unknown() -> Refusal:
    return Refusal("not_found", "there is no such change")
