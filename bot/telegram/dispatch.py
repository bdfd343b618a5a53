"""Handles one row of the inbox. All that a handler does is committed at once, or not at all."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from aiogram import Bot, Dispatcher
from aiogram.types import TelegramObject, User
from sqlalchemy.exc import IntegrityError

from agent.protocols import ModelUnavailableError
from agent.speech import Transcriber
from bot.monitoring import metrics
from bot.settings import Settings
from bot.telegram import outages
from bot.telegram.handlers import routers
from bot.telegram.inbound.overload import notice_for
from bot.telegram.messages import Received, normalise
from bot.telegram.middleware.access import AccessControl
from bot.telegram.middleware.allowance import safeguards_only
from bot.telegram.middleware.menus import Menus
from bot.telegram.middleware.voice import Transcription
from bot.telegram.outbound.responder import Responder
from bot.telegram.writing_first import FirstMessages
from bot.translation import gettext as _
from bot.translation import use_language
from bot.turn.deadline import HungTurnError
from bot.turn.participant import Participant, UserMessage
from bot.turn.service import TurnService
from memory.database import Database, is_outage
from memory.stores import Stores
from memory.stores.queues import LeaseLostError
from memory.tables.chats import StoredTurn
from memory.tables.queues import UNPROMPTED, Incoming, IncomingKind

log = logging.getLogger(__name__)

TRIES = 3
"""How often an update's handler may fail before its sender gets an apology."""
LEASES = 10
"""How often an update may be taken up at all, in case it is what brings the process down."""

Handler = Callable[[TelegramObject, dict[str, Any]], Awaitable[Any]]


class Dispatch:
    """Runs the handlers. They and their filters can ask by name for `received`, `stores`, `answer`,
    `participant`, `is_admin`, `incoming`, `database`, `settings`, `turns`, and any of `services`.
    """

    def __init__(
        self,
        bot: Bot,
        database: Database,
        settings: Settings,
        turns: TurnService,
        transcriber: Transcriber | None,
        **services: Any,
    ) -> None:
        self._bot = bot
        self._database = database
        self._turns = turns
        self._first = FirstMessages(database, settings, turns)
        self.menus = Menus(bot)
        services |= {"database": database, "settings": settings, "turns": turns}
        self._dispatcher = Dispatcher(disable_fsm=True, menus=self.menus, **services)
        self._dispatcher.update.outer_middleware(AccessControl(database, settings))
        self._dispatcher.update.outer_middleware(self.menus)
        self._dispatcher.update.outer_middleware(self._add_participant)
        if transcriber:
            self._dispatcher.update.outer_middleware(Transcription(database, settings, transcriber))
        self._dispatcher.update.outer_middleware(safeguards_only)
        self._dispatcher.include_routers(*routers())

    async def handle(self, incoming: Incoming) -> None:
        if incoming.kind in UNPROMPTED:
            await self._first.handle(incoming)
            return
        if incoming.kind is IncomingKind.NOTES:
            await self._take_notes(incoming)
            return
        me = await self._bot.me()
        try:
            received = normalise(incoming.payload, me, self._bot)
        except Exception:  # It would fail the same way each time, and hold its sender up for ever.
            log.warning("Dropped a queued update that can't be read")
            received = None
        if received is None:
            async with self._database.transaction() as stores:
                await stores.inbox.finish(incoming)
            return
        with use_language(received.language):
            if notice := notice_for(incoming.kind):
                await self._notify(incoming, received, notice)
            elif incoming.failures >= TRIES or incoming.leases > LEASES:
                await self._give_up(incoming, received)
            else:
                await self._handle_update(incoming, received)

    async def _handle_update(self, incoming: Incoming, received: Received) -> None:
        """A handler that plays a turn returns it."""
        notes = None
        try:
            async with self._database.transaction() as stores:
                played = await self._dispatcher.feed_update(
                    self._bot,
                    received.update,
                    received=received,
                    incoming=incoming,
                    stores=stores,
                    answer=_responder(stores, incoming, received),
                )
                if isinstance(played, StoredTurn) and played.trace.unnoted:
                    notes = await stores.inbox.keep_for_notes(incoming, played.id)
                else:
                    await stores.inbox.finish(incoming)
        except LeaseLostError:
            raise
        except Exception as error:
            # A command that waited would hold up its sender's others, /forgetme among them.
            if isinstance(error, ModelUnavailableError) and not incoming.quick:
                await self._after_outage(incoming, received, error)
            else:
                await self._after_failure(incoming, received, error)
        else:
            if notes:
                await self._take_notes(notes)

    async def _take_notes(self, incoming: Incoming) -> None:
        """If this keeps failing, the facts are lost, but the exchange can still be recalled."""
        participant = None
        try:
            async with self._database.transaction() as stores:
                turn = await stores.turns.get(incoming.payload["turn"])
                if turn and incoming.failures < TRIES and incoming.leases <= LEASES:
                    participant = await Participant.of(stores, turn)
            async with self._database.transaction() as stores:
                if participant:
                    await self._turns.learn(stores, participant)
                await stores.inbox.finish(incoming)
        except LeaseLostError:
            raise
        except Exception as error:
            await self._count_failure(incoming, "Drawing a message's facts", error)
            await self._try_later(incoming, error)

    async def _after_outage(self, incoming: Incoming, received: Received, error: Exception) -> None:
        if outages.has_waited_enough(incoming):
            await self._give_up(incoming, received)
            return
        if not incoming.delayed:
            log.warning("A message waits for the generator: %s", error)
        async with self._database.transaction() as stores:
            answer = _responder(stores, incoming, received)
            await outages.wait_out(
                stores, incoming, answer, await self._bot.me(), self._turns.safeguards
            )

    async def _after_failure(
        self, incoming: Incoming, received: Received, error: Exception
    ) -> None:
        await self._count_failure(incoming, f"Handling update {received.update.update_id}", error)
        if incoming.failures and isinstance(error, HungTurnError):  # It has waited enough.
            await self._give_up(incoming, received)
        else:
            await self._try_later(incoming, error)

    async def _count_failure(self, incoming: Incoming, work: str, error: Exception) -> None:
        async with self._database.autocommit() as stores:
            # A turn whose conversation was erased meanwhile can't be stored, which is no failure.
            if isinstance(error, IntegrityError) and not await stores.inbox.holds(incoming):
                raise LeaseLostError
        log.error("%s failed", work, exc_info=error)
        metrics.FAILURES.inc()

    async def _try_later(self, incoming: Incoming, error: Exception) -> None:
        async with self._database.transaction() as stores:
            delay = 0.5 * (incoming.failures + 1)
            await stores.inbox.postpone(incoming, delay, failed=not is_outage(error))

    async def _notify(self, incoming: Incoming, received: Received, notice: str) -> None:
        async with self._database.transaction() as stores:
            await stores.inbox.finish(incoming)
            await _responder(stores, incoming, received)(notice)

    async def _give_up(self, incoming: Incoming, received: Received) -> None:
        """Apologises, and keeps the message for /retry."""
        async with self._database.transaction() as stores:
            await stores.inbox.finish(incoming)
            await _responder(stores, incoming, received)(
                _("Sorry, something went wrong and I couldn't answer that. Please try again.")
            )
            if received.text and (message := received.message):
                said = UserMessage(
                    received.text,
                    message.message_id,
                    forwarded=received.forwarded,
                    medium=received.medium,
                )
                try:
                    async with stores.session.begin_nested():
                        participant = await _join(stores, incoming, message.from_user)
                        await self._turns.give_up(stores, participant, said)
                except Exception:  # Whatever broke the turn must not stop the apology too.
                    log.exception("Can't keep an unanswered message for /retry")
        metrics.APOLOGIES.inc()

    async def _add_participant(
        self, handler: Handler, event: TelegramObject, data: dict[str, Any]
    ) -> Any:
        """Uses a transaction of its own, which must not stay open while a turn runs."""
        async with self._database.transaction() as stores:
            data["participant"] = await _join(stores, data["incoming"], data.get("event_from_user"))
        return await handler(event, data)


async def _join(stores: Stores, incoming: Incoming, sender: User | None) -> Participant:
    if sender and incoming.person_id is not None:
        await stores.people.meet(sender.id, sender.full_name, sender.username)
    chat = await stores.chats.in_telegram(incoming.telegram_chat_id)
    participant = await Participant.join(stores, chat, incoming.person_id, incoming.topic_id)
    return replace(participant, asked_in=incoming)


def _responder(stores: Stores, incoming: Incoming, received: Received) -> Responder:
    """Makes a responder that, in a group, shows which message it answers."""
    message = received.message
    in_group = message and message.chat.type != "private"
    # A message from before a group became a supergroup can't be replied to there.
    in_reach = message and in_group and message.chat.id == incoming.telegram_chat_id
    reply_to = message.message_id if message and in_reach else None
    return Responder(
        stores, incoming.telegram_chat_id, incoming.topic_id, incoming.person_id, reply_to
    )
