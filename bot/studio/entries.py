"""Units of work on the draft's entries."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime

from sqlalchemy import Connection

from bot.knowledge.edits import check_edited_entry, rules_or_refuse
from bot.refusal import Refusal
from bot.store.paging import page_of
from bot.studio import draft
from bot.wire.knowledge import EntryEdit, EntryFields, EntryList, EntryQuery, EntryView
from kb.entry import Entry, entry_id
from kb.text import phrasing_key


def search(conn: Connection, query: EntryQuery, today: date) -> EntryList:
    """Drafted entries come first, the latest change on top."""
    whole = draft.load(conn)
    entries = whole.entries()
    words = query.q.casefold().split()

    def wanted(entry: Entry) -> bool:
        searched = (*entry.phrasings, *entry.keywords, entry.answer, entry.answer_en, *entry.where) if words else ()
        text = "\n".join(searched).casefold()
        shown = {
            "all": True,
            "drafted": ("entry", entry.id) in whole.items,
            "stale": entry.is_stale(today),
            "not_in_force": not entry.is_valid(today),
        }
        return shown[query.show] and query.category in ("", entry.category) and all(word in text for word in words)

    edited = {item_id: item.updated_at for (_, item_id), item in whole.items.items()}
    found = sorted(filter(wanted, entries), key=lambda entry: -edited.get(entry.id, 0))
    page, more = page_of(found, query)
    return EntryList(
        items=[_view(conn, entry, today) for entry in page],
        next=more,
        total=len(found),
        categories=sorted({entry.category for entry in entries} - {""}),
    )


def get(conn: Connection, item_id: str, today: date) -> EntryView:
    return _view(conn, existing(conn, item_id), today)


def namesakes(conn: Connection, question: str) -> list[Entry]:
    """Read before a save, which would hold up every chat's writes while it looked. Publishing checks again."""
    key = entry_id(question)
    return [entry for entry in draft.load(conn).entries() if entry_id(entry.question) == key]


def add(conn: Connection, fields: EntryFields, author: str, rivals: Sequence[Entry] = ()) -> str:
    """Gives the new entry's id. `rivals` are its question's `namesakes`."""
    draft.lock(conn)
    new_id = entry_id(fields.question, rules_or_refuse(fields.where))
    # An entry whose question was edited still holds the id that this question would get.
    while isinstance(holder := draft.current(conn, ("entry", new_id)), Entry):
        new_id, rivals = entry_id(new_id), [*rivals, holder]
    _save(conn, None, Entry(id=new_id, **fields.model_dump()), author, rivals)
    return new_id


def edit(conn: Connection, item_id: str, change: EntryEdit, author: str, rivals: Sequence[Entry] = ()) -> None:
    """Saving an entry as it is marks it as checked, so that it is no longer stale."""
    before = _seen(conn, item_id, change.revision)
    # A client that knows nothing of topics or limits must not undo the lead's choice.
    fields = change.model_dump(exclude={"revision"} | ({"topics", "where"} - change.model_fields_set))
    _save(conn, before, Entry(**before.model_dump() | fields), author, rivals)


def add_phrasings(conn: Connection, item_id: str, phrasings: Sequence[str], author: str) -> None:
    """Overwrites nothing, so it needs no revision. Nobody has checked the answer, so a stale entry stays stale."""
    draft.lock(conn)
    before = existing(conn, item_id)
    after = _tidied(before.model_copy(update={"similar": (*before.similar, *phrasings)}), before)
    check_edited_entry(after, before, list)
    draft.stage(conn, [(before, after)], author)


def add_topic(conn: Connection, item_id: str, topic: str, automatic: Sequence[str], author: str) -> None:
    """Like `add_phrasings`, it takes nothing away: the `automatic` links become chosen ones."""
    draft.lock(conn)
    before = existing(conn, item_id)
    linked = automatic if before.topics is None else before.topics
    after = before.model_copy(update={"topics": tuple(dict.fromkeys((*linked, topic)))})
    check_edited_entry(after, before, list)
    draft.stage(conn, [(before, after)], author)


def remove(conn: Connection, item_id: str, revision: str, author: str) -> None:
    draft.stage(conn, [(_seen(conn, item_id, revision), None)], author)


def existing(conn: Connection, item_id: str) -> Entry:
    entry = draft.current(conn, ("entry", item_id))
    if not isinstance(entry, Entry):
        raise Refusal("not_found", "there is no such entry")
    return entry


def _seen(conn: Connection, item_id: str, revision: str) -> Entry:
    draft.lock(conn)
    entry = existing(conn, item_id)
    draft.check_seen(revision, draft.revision_of(entry))
    return entry


def _save(conn: Connection, before: Entry | None, entry: Entry, author: str, rivals: Sequence[Entry]) -> None:
    now = datetime.now(UTC).replace(microsecond=0)
    after = _tidied(entry, before).model_copy(update={"where": rules_or_refuse(entry.where), "updated_at": now})
    check_edited_entry(after, before, lambda: rivals)
    draft.stage(conn, [(before, after)], author)


def _tidied(entry: Entry, before: Entry | None) -> Entry:
    """Whatever phrasing no file has brought is learnt."""
    similar = _distinct([entry.question, *filter(None, entry.similar)])[1:]
    imported = {phrasing_key(text) for text in before.similar if text not in before.learnt} if before else set()
    learnt = tuple(text for text in similar if phrasing_key(text) not in imported)
    keywords = tuple(dict.fromkeys(filter(None, entry.keywords)))
    topics = entry.topics and tuple(dict.fromkeys(entry.topics))
    return entry.model_copy(update={"similar": similar, "learnt": learnt, "keywords": keywords, "topics": topics})


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(phrasing_key(text), text)
    return tuple(first.values())


def _view(conn: Connection, entry: Entry, today: date) -> EntryView:
    return EntryView(
        **entry.model_dump(exclude={"updated_at"}),
        revision=draft.revision_of(entry),
        passage=entry.is_passage,
        updated_at=entry.updated_at.timestamp() if entry.updated_at else None,
        stale=entry.is_stale(today),
        in_force=entry.is_valid(today),
        draft=draft.action_on(conn, ("entry", entry.id)),
    )
