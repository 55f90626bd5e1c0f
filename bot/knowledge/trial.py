"""Try a shop's own knowledge base on questions whose entries are known."""

from datetime import datetime
from pathlib import Path

from bot.knowledge import store
from bot.knowledge.embedder import open_embedder
from bot.knowledge.vectors import Progress, StoredEmbedder
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.database import Database
from kb.embedding import EmbeddingUnavailable
from kb.entry import Entry
from kb.evaluation import MatchedQuestion, leave_out, read_cases
from kb.files.table import FileRefused
from kb.matcher import Matcher
from kb.visibility import Holding

_AT_ONCE = 256


def run_trial(
    db: Database, settings: Settings, questions: Path | None, progress: Progress
) -> tuple[list[MatchedQuestion], list[Entry]]:
    """The outcomes, and the entries in force. With no file, similar questions are left out and asked."""
    contents, today = db.read_now(store.contents), datetime.now(settings.timezone).date()
    entries = [entry for entry in contents.entries if entry.is_valid(today)]
    if not questions and not any(entry.similar for entry in entries):
        raise Refusal("nothing_to_score", "no entry has similar questions to leave out; give a file of questions")
    try:
        rounds = [(entries, read_cases(questions, entries))] if questions else list(leave_out(entries))
    except FileRefused as error:
        raise Refusal("bad_file", str(error)) from error
    model = open_embedder(settings.knowledge)
    stored = model and StoredEmbedder(db, model)
    total = sum(len(cases) for _, cases in rounds)
    outcomes: list[MatchedQuestion] = []
    # A question is asked where its entry holds.
    places: dict[str | None, Holding] = {entry.id: frozenset(entry.where[:1]) for entry in entries if entry.where}
    matcher = None
    for kept, cases in rounds:
        matcher = Matcher(
            kept,
            # A phrasing that was left out has its vector in the store; a customer's text does not belong there.
            model if questions else stored,
            words=contents.words,
            boldness=settings.knowledge.boldness,
            entry_embedder=stored,
            previous=matcher,
        )
        for at in range(0, len(cases), _AT_ONCE):
            batch = cases[at : at + _AT_ONCE]
            try:
                for holding in dict.fromkeys(places.get(case.entry_id) for case in batch):
                    alike = [case for case in batch if places.get(case.entry_id) == holding]
                    matches = matcher.match_all([case.text for case in alike], today, holding or frozenset())
                    outcomes += map(MatchedQuestion, alike, matches)
            except EmbeddingUnavailable as error:
                raise Refusal("embedding_failed", str(error)) from error
            progress(len(outcomes), total)
    return outcomes, entries
