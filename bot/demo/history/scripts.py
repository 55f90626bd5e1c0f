"""What the history's customers and agents do. The bot's part is written nowhere: it is whatever the graph says."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from random import Random
from typing import Literal

from bot.demo.history.playback import Played
from graph.rehearsal import Move
from graph.shop import OrderState
from graph.values import Holder, Language, Value


class DemoMove(Move):
    """Of a list, one is drawn. In `say`, `{order}` is the customer's order and `{faq}` one of the FAQ's phrasings."""

    actions = ("say", "pick", "vote", "release", "agent", "decide", "rate")

    # Counted from 1.
    pick: int | None = None
    vote: Literal["up", "down"] | None = None
    agent: tuple[str, ...] = ()
    rate: tuple[int, ...] = ()
    # Seconds before it, on top of the usual.
    late: int = 0


class Script(Value):
    times: int
    # The state of the customer's order, if they have one.
    order: OrderState | None = None
    moves: tuple[DemoMove, ...]


def scripts_in(language: Language) -> list[Script]:
    written = tomllib.loads((files(__package__) / f"{language}.toml").read_text(encoding="utf-8"))
    return [Script.model_validate(one) for one in written["script"]]


async def act_out(script: Script, played: Played, agent: str, order: str, faq: Sequence[str], chance: Random) -> None:
    for move in script.moves:
        played.after(move.late + chance.uniform(4, 40))
        if move.say:
            await played.says(chance.choice(move.say).format(order=order, faq=chance.choice(faq)))
        elif move.pick:
            await played.picks(move.pick - 1)
        elif move.vote:
            await played.votes(move.vote == "up")
        elif move.release == "left_queue":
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
