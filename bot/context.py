"""The running server's parts, as handlers get them."""

from dataclasses import dataclass

from bot.alerts.sender import AlertSender
from bot.channels.registry import Channels
from bot.desk.presence import PresenceTracker
from bot.desk.rules import LiveRules
from bot.dialogue.service import DialogueService
from bot.events.rooms import Rooms
from bot.metrics import Metrics
from bot.rates import Rates
from bot.refusal import Refusal
from bot.settings import Settings
from bot.sites import Sites
from bot.store.database import Database
from bot.turns.committer import Committer
from bot.turns.runner import TurnRunner
from bot.webhooks.dispatch import Dispatcher


@dataclass(slots=True)
class AppContext:
    db: Database
    dialogues: DialogueService
    committer: Committer
    runner: TurnRunner
    rooms: Rooms
    presence: PresenceTracker
    rates: Rates
    webhooks: Dispatcher
    channels: Channels
    metrics: Metrics
    rules: LiveRules
    sites: Sites
    alerts: AlertSender
    identity_secret: str
    draining: bool = False

    @property
    def settings(self) -> Settings:
        """With the desk's settings as they were last edited."""
        return self.committer.settings

    def check_running(self) -> None:
        if self.draining:
            raise Refusal("overloaded", "the server is restarting; try again in a moment")

    def check_load(self) -> None:
        """Before taking on work for the graph."""
        self.check_running()
        if len(self.runner.tasks) >= self.settings.limits.turns_in_flight:
            raise Refusal("overloaded", "we are very busy and could not take this; try again in a moment")
