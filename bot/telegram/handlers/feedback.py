"""Rating a reply or a whole conversation, and asking for another reply.

Anyone in a chat may rate a reply there. The other buttons work only for whoever was answered.
"""

import re
from contextlib import suppress
from dataclasses import replace

from aiogram import Bot, Router
from aiogram.exceptions import AiogramError
from aiogram.filters import CommandObject
from aiogram.methods import EditMessageReplyMarkup
from aiogram.types import (
    CallbackQuery,
    InlineKeyboardMarkup,
    Message,
    MessageReactionUpdated,
    ReactionTypeEmoji,
)

from agent.intervals import QUALITIES, SCALE
from bot.settings import Settings
from bot.telegram.handlers.conversation import send_reply
from bot.telegram.outbound.responder import Responder
from bot.telegram.outbound.typing_status import typing
from bot.telegram.payloads import THUMBS
from bot.telegram.ui.buttons import Rate, Retry, under_reply
from bot.telegram.ui.commands import command
from bot.telegram.ui.pages import show
from bot.telegram.ui.rating import Scores, question
from bot.translation import gettext as _
from bot.turn.participant import Participant
from bot.turn.service import TurnService, why_no_retry
from memory.database import Database
from memory.stores import Stores
from memory.tables.chats import StoredTurn


def router() -> Router:
    router = Router(name="feedback")
    router.callback_query.register(rate, Rate.filter(), turn_here)
    router.message_reaction.register(react)
    router.callback_query.register(retry, Retry.filter(), own_turn)
    router.message.register(type_scores, command("rate"))
    router.callback_query.register(press_score, Scores.filter(), own_turn)
    return router


async def own_turn(
    press: CallbackQuery, callback_data: Retry | Scores, database: Database
) -> dict[str, StoredTurn] | bool:
    """Gives handlers the `turn` that the button names, if it answered the presser."""
    if not 0 < callback_data.turn_id < 2**63:
        return False
    async with database.transaction() as stores:
        turn = await stores.turns.get(callback_data.turn_id)
    return turn is not None and turn.speaker_id == press.from_user.id and {"turn": turn}


async def turn_here(
    press: CallbackQuery, callback_data: Rate, database: Database, participant: Participant
) -> dict[str, StoredTurn] | bool:
    """Gives handlers the `turn` that the button names, if it is of this chat."""
    if not 0 < callback_data.turn_id < 2**63:
        return False
    async with database.transaction() as stores:
        turn = await stores.turns.get_in(participant.chat, callback_data.turn_id)
    return turn is not None and {"turn": turn}


async def rate(
    press: CallbackQuery, callback_data: Rate, turn: StoredTurn, answer: Responder, stores: Stores
) -> None:
    """Records a thumb. The tick on the buttons shows that of the person who was answered."""
    before = turn.rating
    await stores.ratings.rate_reply(turn, press.from_user.id, 1 if callback_data.up else -1)
    await answer.call(press.answer(_("Thank you.")))
    if turn.rating != before:
        await _redraw(press, answer, under_reply(turn, retry=not turn.withdrawn))


async def react(reaction: MessageReactionUpdated, stores: Stores) -> None:
    """Takes a reaction of 👍 or 👎 as a rating. With neither, or with both, there is none."""
    turn = await stores.turns.delivered_as(reaction.chat.id, reaction.message_id)
    if turn and turn.trace.in_character and reaction.user:
        emoji = (it.emoji for it in reaction.new_reaction if isinstance(it, ReactionTypeEmoji))
        rating = sum(THUMBS[it] for it in set(emoji))
        await stores.ratings.rate_reply(turn, reaction.user.id, rating or None)


async def retry(
    press: CallbackQuery,
    turn: StoredTurn,
    bot: Bot,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
    settings: Settings,
) -> StoredTurn | None:
    """Answers the last message anew. Intake has made this press wait for the turns before it."""
    last = await turns.last(participant)
    if last is None or last.id != turn.id:
        await answer.call(press.answer(_("Only my latest reply to you can be tried again.")))
        return None
    with suppress(AiogramError):  # Not through the outbox, or the button would spin all turn.
        await bot(press.answer(), request_timeout=3)
    async with typing(bot, answer):
        again = await turns.retry(stores, participant)
    if again:
        reply_to = again.message_id if participant.in_group else None
        await send_reply(replace(answer, reply_to=reply_to), participant, again, settings)
    else:
        await answer(why_no_retry(last))
    await _redraw(press, answer, under_reply(turn, retry=False))
    return again


async def type_scores(
    message: Message,
    command: CommandObject,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
) -> None:
    """Takes all three scores as typed, or else asks for them one by one."""
    if (turn := await turns.last(participant)) is None:
        await answer(_("There's nothing to rate yet. Talk to me first."))
        return
    scores = re.findall(r"[^\s,;/]+", command.args or "")
    whole = len(scores) == len(QUALITIES) and set(scores) <= set(map(str, SCALE))
    await _take_scores(message, turn, "".join(scores) if whole else "", answer, stores)


async def press_score(
    press: CallbackQuery, callback_data: Scores, turn: StoredTurn, answer: Responder, stores: Stores
) -> None:
    await answer.call(press.answer())
    await _take_scores(press, turn, callback_data.given, answer, stores)


async def _take_scores(
    event: Message | CallbackQuery, turn: StoredTurn, given: str, answer: Responder, stores: Stores
) -> None:
    if len(given) < len(QUALITIES):
        await show(event, answer, *question(turn, given))
        return
    scores = dict(zip(QUALITIES, map(int, given), strict=True))
    await stores.ratings.rate_conversation(turn, scores)
    thanks = _("Thank you. Sensible: {sensible}, specific: {specific}, consistent: {consistent}.")
    await show(event, answer, thanks.format_map(scores))


async def _redraw(press: CallbackQuery, answer: Responder, buttons: InlineKeyboardMarkup) -> None:
    if message := press.message:
        await answer.call(
            EditMessageReplyMarkup(
                chat_id=message.chat.id, message_id=message.message_id, reply_markup=buttons
            )
        )
