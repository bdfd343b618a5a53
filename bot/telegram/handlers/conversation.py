"""Turns, and taking them back."""

from collections.abc import Sequence
from contextlib import nullcontext

from aiogram import Bot, Router
from aiogram.types import Message

from agent.dialogue import Line
from bot.settings import Settings
from bot.telegram.bursts import gather
from bot.telegram.messages import MOST_SAID, Received
from bot.telegram.outbound.responder import Responder
from bot.telegram.outbound.typing_status import typing
from bot.telegram.ui.buttons import under_reply
from bot.telegram.ui.commands import command
from bot.telegram.ui.rating import ask_when_due
from bot.translation import gettext as _
from bot.turn.media import is_uncaptioned, unseen, with_disclaimer
from bot.turn.participant import Participant, UserMessage
from bot.turn.service import TurnService, why_no_retry
from memory.database import Database
from memory.stores import Stores
from memory.tables.chats import StoredTurn
from memory.tables.queues import Incoming


def router() -> Router:
    router = Router(name="conversation")
    router.message.register(retry, command("retry"))
    router.message.register(undo, command("undo"))
    router.message.register(reset, command("reset"))
    router.message.register(talk, read)
    router.edited_message.register(edit, read)
    return router


async def read(
    message: Message, received: Received, bot: Bot, participant: Participant, database: Database
) -> dict[str, UserMessage] | bool:
    """Gives handlers `said`, with the message that it replies to, if this is text for a turn."""
    if not received.text:
        return False
    line = quoted_turn_id = None
    if replied := message.reply_to_message:
        async with database.transaction() as stores:
            line, quoted_turn_id = await _quoted(stores, participant, replied, bot)
    said = UserMessage(
        received.text,
        message.message_id,
        line,
        quoted_turn_id,
        forwarded=received.forwarded,
        sent_at=message.date,
        medium=received.medium,
        is_reply=replied is not None,
    )
    return {"said": said}


async def _quoted(
    stores: Stores, participant: Participant, replied: Message, bot: Bot
) -> tuple[Line | None, int | None]:
    """Returns a message that is replied to, and its turn if it is the bot's or the speaker's."""
    conversation_id, speaker_id = participant.conversation.id, participant.speaker_id
    turn = await stores.turns.delivered_as(replied.chat.id, replied.message_id)
    if turn and turn.conversation_id == conversation_id and not turn.withdrawn:
        shown = turn.trace.in_character
        return (Line(turn.reply, by_bot=True), turn.id) if shown else (None, None)
    author_id = replied.from_user.id if replied.from_user else None
    text, turn_id = (replied.text or replied.caption or "")[:MOST_SAID], None
    if is_own := author_id == speaker_id:
        own = await stores.turns.up_to_message(conversation_id, speaker_id, replied.message_id)
        # A burst's turn holds more than the one message.
        if own and own[-1].trace.in_character and not own[-1].message_start:
            text, turn_id = text or own[-1].message, own[-1].id
    if not text or author_id == bot.id:
        return None, None
    return Line(text, forwarded=not is_own or replied.forward_origin is not None), turn_id


async def talk(
    message: Message,
    said: UserMessage,
    bot: Bot,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
    settings: Settings,
    database: Database,
    incoming: Incoming,
    received: Received,
) -> StoredTurn:
    # During an outage, every try would show the character typing.
    async with nullcontext() if incoming.delayed else typing(bot, answer):
        burst = await gather(database, await bot.me(), participant, incoming, received, said, turns)
        turn = await turns.answer(stores, participant, burst.said)
    await stores.inbox.take(burst.taken)
    await send_reply(answer, participant, turn, settings)
    await ask_when_due(answer, stores, turn)
    return turn


async def edit(
    message: Message,
    said: UserMessage,
    bot: Bot,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
    settings: Settings,
) -> StoredTurn | None:
    async with typing(bot, answer):
        turn = await turns.edit(stores, participant, said)
    if turn:
        await send_reply(answer, participant, turn, settings)
    return turn


async def retry(
    message: Message,
    bot: Bot,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
    settings: Settings,
) -> StoredTurn | None:
    async with typing(bot, answer):
        turn = await turns.retry(stores, participant)
    if turn:
        await send_reply(answer, participant, turn, settings)
    else:
        await answer(why_no_retry(await turns.last(participant)))
    return turn


async def undo(
    message: Message,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
) -> None:
    last = await turns.last(participant)
    if not await turns.undo(stores, participant):
        await answer(_("There's nothing to take back."))
    elif last and last.trace.cue:
        await answer(_("I've taken back the message that I wrote first."))
    elif last and last.trace.erased:
        await answer(
            _("I've taken back your last message and my reply. What was deleted stays deleted.")
        )
    else:
        await answer(_("I've taken back your last message and my reply, and what came of them."))


async def reset(
    message: Message,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
) -> None:
    await turns.reset(stores, participant)
    if participant.in_group:
        text = _("We're starting over: I won't use what you've told me here.")
    else:
        text = _("We're starting over: I won't use what either of us has said so far.")
    speaker_id = participant.speaker_id
    if speaker_id and await stores.reminders.standing(speaker_id, participant.chat):
        text += " " + _("Your reminders still stand. /reminders lists them.")
    await answer(text)


async def send_reply(
    answer: Responder,
    participant: Participant,
    turn: StoredTurn,
    settings: Settings,
    notes: Sequence[str] = (),
) -> None:
    ratable = settings.reply_buttons and turn.speaker_id is not None and turn.trace.in_character
    text, medium = "\n\n".join([turn.reply, *notes]), unseen(turn.trace.medium)
    if is_uncaptioned(medium, turn.message) or turn.trace.reminders:
        ratable = False
    elif medium and turn.trace.in_character:
        text = with_disclaimer(text, medium)
    due = await answer.stores.disclosures.due_with_reply(
        participant.chat, turn.speaker_id, turn.sent_at
    )
    if due and turn.trace.in_character:  # A safeguard's answer says so itself.
        text += "\n\n" + _("(I'm an AI playing a character, not a real person.)")
    await answer(text, buttons=under_reply(turn) if ratable else None, turn=turn)
