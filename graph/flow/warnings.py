"""What is probably a mistake in a flow that can run. None of it stops a flow from loading."""

from collections.abc import Collection, Iterator, Sequence

from graph.engine.conditions import Comparison, Condition
from graph.engine.definition import Flow
from graph.engine.tables import Tables
from graph.flow.faults import SEPARATOR, Fault, Path, run_together, unknown
from graph.lang.catalogue import KEY, FlowNote, is_blank
from graph.nodes.app import AskApp
from graph.reading import Request
from graph.shop import TRACKING_TOOL

# A sentence has commas too. Among other examples, only one in this many pieces is taken for a list.
_PIECES = 5


def warnings_in(flow: Flow, apps: Collection[str] | None) -> list[Fault]:
    unset = () if apps is None else _unset_apps(flow, apps)
    return [*_unreached(flow), *_lists(flow), *_blank_texts(flow.tables), *_empty_tests(flow), *unset]


def _unset_apps(flow: Flow, apps: Collection[str]) -> Iterator[Fault]:
    known = [name.lower() for name in apps]
    for name, node in flow.nodes.items():
        if isinstance(node, AskApp) and node.app.lower() not in known:
            yield ("nodes", name, "app"), FlowNote("app_not_set", name=name, cause=unknown("app", node.app, known))


def _empty_tests(flow: Flow) -> Iterator[Fault]:
    for path, condition in _conditions(flow):
        where = ".".join(map(str, path))
        if not condition.root:
            yield path, FlowNote("never_holds", where=where)
        # The last dispatch rule may well catch the rest.
        elif not all(condition.root) and path != ("dispatch", len(flow.tables.dispatch) - 1, "when"):
            yield path, FlowNote("always_holds", where=where)
        for fact, test in condition.comparisons():
            if test.one_of == ():
                yield path, FlowNote("no_value_fits", where=where, fact=fact)
            elif _asks_nothing(test):
                yield path, FlowNote("any_value_fits", where=where, fact=fact)


def _asks_nothing(test: Comparison) -> bool:
    """In whole, or in its `contains`: every text contains the empty word."""
    no_words = "contains" in test.model_fields_set and not (test.contains and all(test.contains))
    return no_words or not test.model_dump(exclude_defaults=True)


def _unreached(flow: Flow) -> Iterator[Fault]:
    tables = flow.tables
    # The built-in requests come with examples.
    reached = {*Request, *tables.menu, *(intent.request for intent in tables.intents.values())}
    reached |= {other for row in tables.requests.values() for other in row.instead.values()}
    # These are chosen for what they do, whatever they are called.
    reached |= {flow.chasing, *map(flow.needing, ("return_tracking", "address")), flow.with_tool(TRACKING_TOOL)}
    for name, row in tables.requests.items():
        if name not in reached and not row.remedy and not any(example.strip() for example in row.examples):
            yield ("requests", name, "examples"), FlowNote("no_examples", name=name)


def _blank_texts(tables: Tables) -> Iterator[Fault]:
    for language, texts in tables.texts.items():
        for key, words in texts.items():
            if is_blank(key, words):
                yield ("texts", language, key), FlowNote("blank_text", key=key)


def _lists(flow: Flow) -> Iterator[Fault]:
    """Lists of free words. In a list of names, items that are run together are an unknown name, and so a fault."""
    tables = flow.tables
    for name, request in tables.requests.items():
        yield from _sentences(("requests", name, "examples"), request.examples)
    for name, intent in tables.intents.items():
        yield from _sentences(("intents", name, "examples"), intent.examples)
    yield from _words(("teams",), tables.teams)
    for name, detail in tables.details.items():
        yield from _words(("details", name, "takes"), detail.takes)
        if len(detail.choices) == 1:
            choice = detail.choices[0]
            written = list(choice.values()) if isinstance(choice, dict) else [] if KEY.fullmatch(choice) else [choice]
            yield from _words(("details", name, "choices"), written[:1])
    for path, condition in _conditions(flow):
        for _, test in condition.comparisons():
            for values in (test.one_of or (), test.none_of, test.contains):
                if len(values) == 1 and (cause := run_together(values[0])):
                    yield path, cause


def _conditions(flow: Flow) -> list[tuple[Path, Condition]]:
    tables = flow.tables
    conditions: list[tuple[Path, Condition]] = [
        (("dispatch", index, "when"), rule.when) for index, rule in enumerate(tables.dispatch)
    ]
    conditions += [
        (("requests", name, "approval_unless"), row.approval_unless)
        for name, row in tables.requests.items()
        if row.approval_unless
    ]
    conditions += [
        (("nodes", name, "cases", case), each) for name, node in flow.nodes.items() for case, each in node.conditions()
    ]
    return conditions


def _sentences(path: Path, examples: Sequence[str]) -> Iterator[Fault]:
    written = [(index, example) for index, example in enumerate(examples) if example.strip()]
    for index, example in written:
        pieces = sum(bool(piece.strip()) for piece in SEPARATOR.split(example))
        if pieces >= (2 if len(written) == 1 else _PIECES) and (cause := run_together(example)):
            yield (*path, index), cause


def _words(path: Path, items: Sequence[str]) -> Iterator[Fault]:
    yield from (((*path, index), cause) for index, item in enumerate(items) if (cause := run_together(item)))
