"""Where the models run: off the event loop, and for no longer than a turn is allowed."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future

from agent.deadline import DeadlineError, within
from agent.dialogue import Outcome
from agent.protocols import ModelError
from agent.sharing import in_own_thread
from bot.monitoring import metrics


class HungTurnError(ModelError):
    pass


class TurnThreads:
    """Runs each turn in a thread of its own, whose models stop at the deadline.

    One that hangs all the same is left behind. In a pool it would keep its place for ever, and
    keep the process from ending.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._hung: set[Future[Outcome]] = set()
        metrics.HUNG_TURNS.set_function(self._hung.__len__)

    @property
    def hung(self) -> int:
        """How many turns ran out of time and are running still."""
        return len(self._hung)

    async def run(self, respond: Callable[[], Outcome]) -> Outcome:
        future = in_own_thread(within(self._seconds)(respond))
        try:
            async with asyncio.timeout(self._seconds) as limit:
                return await asyncio.wrap_future(future)
        except (TimeoutError, DeadlineError) as error:
            if isinstance(error, TimeoutError) and not limit.expired():
                raise
            self._hung.add(future)
            future.add_done_callback(self._hung.discard)
            raise HungTurnError(
                f"The models gave no reply within {self._seconds:g} s (INCHARACTER_TURN_SECONDS)."
            ) from None
