"""The running server's parts, as handlers get them."""

from dataclasses import dataclass

from bot.committer import Committer
from bot.desk.presence import Presence
from bot.flows.brain import Brain
from bot.rates import Rates
from bot.settings import Settings
from bot.sockets.rooms import Rooms
from bot.store.database import Database
from bot.turns.runner import TurnRunner


@dataclass(slots=True)
class Hub:
    settings: Settings
    db: Database
    brain: Brain
    committer: Committer
    runner: TurnRunner
    rooms: Rooms
    presence: Presence
    rates: Rates
    identity_secret: str
    draining: bool = False
