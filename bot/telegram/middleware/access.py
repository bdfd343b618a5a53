"""Decides who gets through to the handlers: admins always, the rest by standing and quota."""

import math
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from aiogram import BaseMiddleware
from aiogram.types import TelegramObject

from bot.settings import Settings
from bot.telegram.messages import Received
from bot.telegram.outbound.responder import Responder
from bot.telegram.withdrawals import withdrawal_in
from bot.translation import gettext as _
from memory.database import Database
from memory.stores import Stores
from memory.stores.access import ALLOWLIST_OPTION
from memory.tables.chats import Standing
from memory.tables.queues import Incoming

_RIGHTS = frozenset({"privacy", "consent", "mydata", "forgetme", "forget", "claim"})
"""Commands, and the prefixes of their buttons, that no ban or spent quota takes away."""
_RIGHTS_PER_HOUR = 60
_READ_A_MINUTE, _HEARD_A_MINUTE = 20, 1
"""How many texts and voice messages over the allowance still come before the safeguards."""
_MINUTE, _HOUR = 60, 3600


class Quota:
    """Allows so many uses in a period that starts with the first. It lives in this process, so
    that it costs a message no write and leaves nothing to erase.
    """

    def __init__(self, uses: int, seconds: float, clock: Callable[[], float] = monotonic) -> None:
        self._uses = uses
        self._seconds = seconds
        self._clock = clock
        self._periods: OrderedDict[int, tuple[float, int]] = OrderedDict()
        """Each holder's end of period and uses so far, soonest end first."""

    def spend(self, holder: int) -> float:
        """Counts a use. Returns 0 if a use was left, or else the seconds until there is one."""
        now = self._clock()
        while self._periods and next(iter(self._periods.values()))[0] <= now:
            self._periods.popitem(last=False)
        end, used = self._periods.get(holder, (now + self._seconds, 0))
        self._periods[holder] = end, used + 1
        return 0 if used < self._uses else end - now


async def admins(stores: Stores, settings: Settings) -> frozenset[int]:
    """Returns the admins in the settings or, with none there, whoever has claimed the bot."""
    if settings.admins:
        return settings.admins
    return frozenset(holder for holder, _name in await stores.standings.holders(Standing.ADMIN))


async def allowlist_is_on(stores: Stores, settings: Settings) -> bool:
    chosen = await stores.options.get(ALLOWLIST_OPTION)
    return settings.allowlist if chosen is None else bool(chosen)


async def refusal_for(stores: Stores, settings: Settings, incoming: Incoming) -> str | None:
    """Returns what to tell someone who is banned or not allowed in, and None for anyone else."""
    sender = incoming.sender
    standings = (await stores.standings.of([sender, incoming.telegram_chat_id])).values()
    if Standing.BANNED in standings:
        return _("An admin has closed this bot to you. /mydata and /forgetme still work.")
    if Standing.ALLOWED not in standings and await allowlist_is_on(stores, settings):
        return _("This bot is private. Its admin can let you in with /allow {id}").format(id=sender)
    return None


class AccessControl(BaseMiddleware):
    """Gives handlers `is_admin`. Nothing is stored of an update that it turns away."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._messages = Quota(settings.messages_per_hour, _HOUR)
        self._rights = Quota(_RIGHTS_PER_HOUR, _HOUR)
        self._withdrawals = Quota(_RIGHTS_PER_HOUR, _HOUR)
        """Past this one a request is still carried out, but answered only once a minute."""
        self._notices = Quota(1, _MINUTE)
        self._read_anyway = Quota(_READ_A_MINUTE, _MINUTE)
        self._heard_anyway = Quota(_HEARD_A_MINUTE, _MINUTE)

    async def __call__(
        self,
        handler: Callable[[TelegramObject, dict[str, Any]], Awaitable[Any]],
        event: TelegramObject,
        data: dict[str, Any],
    ) -> Any:
        incoming: Incoming = data["incoming"]
        received: Received = data["received"]
        answer: Responder = data["answer"]
        sender, refusal = incoming.sender, None
        async with self._database.autocommit() as stores:
            data["is_admin"] = incoming.person_id in await admins(stores, self._settings)
            if data["is_admin"]:
                pass
            elif withdrawal_in(received):
                if self._withdrawals.spend(sender) and self._notices.spend(sender):
                    data["answer"] = replace(answer, muted=True)
            elif (received.command or received.button.partition(":")[0]) in _RIGHTS:
                refusal = _too_many(self._rights.spend(sender))
            elif not (refusal := await refusal_for(stores, self._settings, incoming)):
                refusal = self._spend(incoming)
                if refusal and self._may_need_a_safeguard(received, sender):
                    data["turn_away"] = partial(self._turn_away, refusal, received, answer, sender)
                    refusal = None
        if refusal is None:
            return await handler(event, data)
        return await self._turn_away(refusal, received, answer, sender)

    async def _turn_away(
        self, refusal: str, received: Received, answer: Responder, sender: int
    ) -> None:
        if press := received.update.callback_query:
            await answer.call(press.answer(refusal))
        elif received.message and not self._notices.spend(sender):  # A flood gets no flood back.
            await answer(refusal)

    def _may_need_a_safeguard(self, received: Received, sender: int) -> bool:
        """Tells whether a message over the allowance is read. A flood can't cost without bound."""
        if received.command or not received.message:
            return False
        return not (self._read_anyway if received.text else self._heard_anyway).spend(sender)

    def _spend(self, incoming: Incoming) -> str | None:
        # A message that waits out an outage comes past here at every try.
        if incoming.delayed or not self._settings.messages_per_hour:
            return None
        return _too_many(self._messages.spend(incoming.sender))


def _too_many(wait: float) -> str | None:
    text = _("That's too many messages for one hour. Please send it again in {minutes} min.")
    return text.format(minutes=math.ceil(wait / _MINUTE)) if wait else None
