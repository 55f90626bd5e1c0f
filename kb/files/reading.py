"""What one or more files were found to say."""

from dataclasses import dataclass, field

from kb.entry import Entry, claims
from kb.files.notes import FileNote
from kb.files.table import FileRefused, Place
from kb.notes import Note
from kb.text import phrasing_key


@dataclass
class ParsedFiles:
    # A row that makes no sense is left out and reported, where it would have refused the import.
    skip_bad_rows: bool = False
    # Of `skipped` and `notes`.
    language: str = "en"
    # By id. An entry's `model_fields_set` holds the fields that its file had columns for.
    entries: dict[str, Entry] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    documents: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The id of the limited entry that has each of `claims`.
    _claimed: dict[str, str] = field(default_factory=dict)

    def add(self, entry: Entry, place: Place) -> None:
        """A question that comes again with the same answer is one entry with the phrasings of both."""
        claimed = dict.fromkeys(claims(entry), entry.id) if entry.where else {}
        if rivals := {self._claimed.get(claim, entry.id) for claim in claimed} - {entry.id}:
            self.reject(place, FileNote("overlaps", question=entry.question, other=self.places[min(rivals)]))
        elif (earlier := self.entries.get(entry.id)) is None:
            self._claimed |= claimed
            self.entries[entry.id], self.places[entry.id] = entry, place
        elif entry.answer and entry.answer != earlier.answer:
            self.reject(place, FileNote("other_answer", question=entry.question, other=self.places[entry.id]))
        else:
            self.extend(entry.id, entry)

    def extend(self, entry_id: str, more: Entry) -> None:
        earlier = self.entries[entry_id]
        fields = {name: getattr(earlier, name) or getattr(more, name) for name in more.model_fields_set}
        if "keywords" in fields:
            fields["keywords"] = tuple(dict.fromkeys(earlier.keywords + more.keywords))
        if added := [text for text in more.phrasings if text and text != earlier.question]:
            fields["similar"] = (*earlier.similar, *added)
        self.entries[entry_id] = earlier.model_copy(update=fields)

    def skip(self, place: Place, why: str | Note) -> None:
        self.skipped.append(place.saying(why, self.language))

    def warn(self, place: Place, what: Note) -> None:
        if (note := place.saying(what, self.language)) not in self.notes[-1:]:
            self.notes.append(note)

    def reject(self, place: Place, cause: str | Note) -> None:
        if not self.skip_bad_rows:
            raise FileRefused(place, FileNote("bad_row", cause=cause))
        self.skip(place, cause)

    def finish(self) -> None:
        for entry in self.entries.values():
            if entry.similar:
                distinct: dict[str, str] = {}
                for text in entry.phrasings:
                    distinct.setdefault(phrasing_key(text), text)
                self.entries[entry.id] = entry.model_copy(update={"similar": tuple(distinct.values())[1:]})
