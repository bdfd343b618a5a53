"""/memory: the facts that came of a person's messages in this conversation."""

import re

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.filters.callback_data import CallbackData
from aiogram.methods import EditMessageText
from aiogram.types import CallbackQuery, InlineKeyboardMarkup, Message
from pydantic import Field

from bot.telegram.handlers.privacy import sender
from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.pages import button, in_rows, keyboard
from bot.translation import gettext as _
from bot.turn.notes import MemoryCommand, deleted
from bot.turn.participant import Participant
from bot.turn.service import TurnService
from memory.database import Database
from memory.stores import Stores
from memory.tables.queues import Incoming


class Delete(CallbackData, prefix="memory"):
    fact_id: int = Field(gt=0, lt=2**63)


def router() -> Router:
    router = Router(name="memory")
    router.message.register(memory, command("memory"), sender)
    router.callback_query.register(press_delete, Delete.filter())
    return router


async def memory(
    message: Message,
    command: CommandObject,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
    database: Database,
) -> None:
    now = message.date.astimezone(await turns.zone(stores, participant))
    asked = MemoryCommand(database, turns.agent, stores, participant, now)
    for page in await asked.run(command.args or ""):
        bins = [button(f"🗑 {it}", Delete(fact_id=it)) for it in page.fact_ids]
        await answer(page.text, buttons=keyboard(in_rows(bins)) if bins else None)


async def press_delete(
    press: CallbackQuery,
    callback_data: Delete,
    answer: Responder,
    stores: Stores,
    incoming: Incoming,
) -> None:
    if not await stores.people.erase_fact(press.from_user.id, callback_data.fact_id, incoming):
        await answer.call(press.answer(_("That fact is gone already, or isn't yours.")))
        return
    await answer.call(press.answer(deleted()))
    if isinstance(shown := press.message, Message) and shown.text and shown.reply_markup:
        struck = rf"(?m)^({callback_data.fact_id}\.) .*"
        rows = [
            [it for it in row if it.callback_data != press.data]
            for row in shown.reply_markup.inline_keyboard
        ]
        buttons = InlineKeyboardMarkup(inline_keyboard=[row for row in rows if row])
        text = re.sub(struck, r"\1 —", shown.text)
        await answer.call(
            EditMessageText(
                chat_id=shown.chat.id, message_id=shown.message_id, text=text, reply_markup=buttons
            )
        )
