"""Leaving a failing provider alone for a while, so that customers do not each wait out the deadline."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


class Breaker:
    def __init__(
        self,
        failures: int,
        rest_s: float,
        clock: Callable[[], float] = time.monotonic,
        called: str = "The language model",
    ) -> None:
        self._called = called
        self._limit = failures
        self._rest_s = rest_s
        self._clock = clock
        self._failures = 0
        self._rests_until = 0.0

    @property
    def open(self) -> bool:
        return self._failures >= self._limit and self._clock() < self._rests_until

    def admit(self) -> bool:
        """After a rest one call goes through, and the others wait for how it ends."""
        if self.open:
            return False
        if self._failures >= self._limit:
            self._rests_until = self._clock() + self._rest_s
        return True

    def succeeded(self) -> None:
        if self._failures >= self._limit:
            log.info("%s answers again", self._called)
        self._failures = 0

    def failed(self) -> None:
        self._failures += 1
        self._rests_until = self._clock() + self._rest_s
        if self._failures == self._limit:
            log.warning("%s failed %d times in a row, and rests for %g s", self._called, self._limit, self._rest_s)
