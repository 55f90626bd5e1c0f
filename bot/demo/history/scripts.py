"""What the history's customers and agents do. The bot's part is written nowhere: it is whatever the graph says."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from random import Random

from bot.demo.history.playback import Played
from graph.shop import OrderState
from graph.values import Holder, Language, Value, Verdict


class DemoEvent(Value):
    """One of these is set. Of a list, one is drawn."""

    # `{order}` stands for the customer's order, and `{faq}` for one of the FAQ's phrasings.
    say: tuple[str, ...] = ()
    pick: int | None = None
    vote: bool | None = None
    leave_queue: bool = False
    agent: tuple[str, ...] = ()
    decide: Verdict | None = None
    rate: tuple[int, ...] = ()

    # With a decision or a rating.
    note: str = ""
    # Seconds before it, on top of the usual.
    late: int = 0


class Script(Value):
    times: int
    # The state of the customer's order, if they have one.
    order: OrderState | None = None
    moves: tuple[DemoEvent, ...]


def scripts_in(language: Language) -> list[Script]:
    written = tomllib.loads((files(__package__) / f"{language}.toml").read_text(encoding="utf-8"))
    return [Script.model_validate(one) for one in written["script"]]


async def act_out(script: Script, played: Played, agent: str, order: str, faq: Sequence[str], chance: Random) -> None:
    for move in script.moves:
        played.after(move.late + chance.uniform(4, 40))
        if move.say:
            await played.says(chance.choice(move.say).format(order=order, faq=chance.choice(faq)))
        elif move.pick is not None:
            await played.picks(move.pick)
        elif move.vote is not None:
            await played.votes(move.vote)
        elif move.leave_queue:
            await played.presses_button()
            await played.after(chance.uniform(200, 500)).leaves_queue()
        elif move.agent:
            if played.holder is not Holder.AGENT:
                await played.presses_button()
                await played.after(chance.lognormvariate(3.4, 0.9)).is_claimed(agent)
            await played.after(chance.uniform(3, 20)).is_told(agent, chance.choice(move.agent))
        elif move.decide:
            await played.after(chance.uniform(120, 1500)).is_decided(agent, move.decide, move.note)
        elif move.rate:
            if played.holder is Holder.AGENT:
                await played.is_closed(agent)
            await played.after(8).rates(chance.choice(move.rate), move.note)
    if played.holder in (Holder.QUEUED, Holder.AGENT):
        await played.after(60).is_closed(agent)
    await played.goes_idle()
