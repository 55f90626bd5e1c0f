"""What limits and side flows cost. usage: python -m tests.bench.places [FAQ QUESTIONS]

With files, as for `kefu kb eval`: the FAQ alone, and then beside a copy of itself that is limited to another site,
the worst case. Without: loading one more flow, once its classifier is on disk. Times are the process's CPU time.
"""

import sys
import time
import tracemalloc
from datetime import date
from pathlib import Path

from bot.dialogue.examples import training_examples
from graph.flow.load import load_flow
from graph.interpret.reader import Reader
from graph.interpret.settings import UnderstandingSettings
from kb.embedding import load_embedder
from kb.evaluation import MatchedQuestion, read_cases
from kb.files.read import read_files
from kb.matcher import Matcher
from kb.where import Location

TODAY = date(2030, 1, 1)


def limits(faq, questions):
    entries = list(read_files([faq]).entries.values())
    cases = read_cases(questions, entries)
    here = [entry.model_copy(update={"where": ("a.example",)}) for entry in entries]
    there = [entry.model_copy(update={"where": ("b.example",), "id": f"b{entry.id}"}) for entry in entries]
    for name, known in (("alone", entries), ("one entry hidden", entries + there[:1]), ("two sites", here + there)):
        matcher = Matcher(known, load_embedder())
        matcher.prepare(TODAY)
        began = time.process_time()
        matches = matcher.match_all([case.text for case in cases], TODAY, matcher.holding(Location(url="a.example")))
        ms = (time.process_time() - began) * 1000 / len(cases)
        outcomes = list(map(MatchedQuestion, cases, matches))
        right = sum(one.answered and one.ranked[0] == one.case.entry_id for one in outcomes)
        wrong = sum(one.answered for one in outcomes) - right
        print(f"{name}: {right / len(cases):.1%} right, {wrong / len(cases):.1%} wrong, {ms:.1f} ms a question")


def flows():
    embedder = load_embedder()
    own = "extends: shop\nrequests: {engraving: {intent: consult, title: 刻字, examples: [帮我在杯子上刻字]}}"

    def reader():
        return Reader(embedder, *training_examples(load_flow(own), UnderstandingSettings()))

    reader()
    for name, load in (("the same examples", lambda: load_flow("extends: shop")), ("its own examples", reader)):
        began = time.process_time()
        load()
        seconds = time.process_time() - began
        tracemalloc.start()
        kept = load()
        print(f"a flow with {name}: {seconds:.2f} s, {tracemalloc.get_traced_memory()[0] / 1e6:.1f} MB")
        tracemalloc.stop()
        del kept


if __name__ == "__main__":
    limits(*map(Path, sys.argv[1:])) if sys.argv[1:] else flows()
