"""Admins' commands for how the bot works."""

from dataclasses import asdict, replace

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.types import Message
from aiogram.utils.i18n import gettext as _

from agent.dialogue import Mode
from bot.schedule import Schedule
from bot.telegram.answers import Answer
from bot.telegram.commands import command
from bot.telegram.intake import replied_to
from bot.trace import explain
from bot.turns import MODE_OPTION, Seat, TurnService
from memory.database import Database
from memory.stores import Stores


def router() -> Router:
    router = Router(name="operation")
    router.message.register(choose_mode, command("mode"))
    router.message.register(why, command("why"))
    router.message.register(reindex, command("reindex"))
    return router


async def choose_mode(
    message: Message,
    command: CommandObject,
    answer: Answer,
    stores: Stores,
    seat: Seat,
    turns: TurnService,
) -> None:
    meanings = {
        Mode.MODEL: _("answer from what is known"),
        Mode.GMK: _("write a new fact before every reply"),
        Mode.HYBRID: _("write one when the model sees the need"),
    }
    wanted = (command.args or "").strip().lower()
    if wanted in meanings:
        await stores.options.set(MODE_OPTION, wanted)
        text = _("The mode is now {mode}, in every chat: {meaning}.")
        await answer(text.format(mode=wanted, meaning=meanings[Mode(wanted)]))
    else:
        current = _("The mode is {mode}.").format(mode=await turns.mode(stores, seat.conversation))
        choices = [f"/mode {mode} — {meaning}" for mode, meaning in meanings.items()]
        await answer("\n".join([current, *choices]))


async def why(message: Message, answer: Answer, stores: Stores, seat: Seat) -> None:
    if replied := replied_to(message):
        turn = await stores.turns.delivered_as(message.chat.id, replied.message_id)
    else:
        turn = await stores.turns.latest(seat.conversation.id)
    if turn:
        await answer(explain(turn, _), turn=turn)
    else:
        await answer(_("I have no trace to show. Send /why as a reply to one of my replies."))


async def reindex(message: Message, answer: Answer, database: Database, schedule: Schedule) -> None:
    failed = _("Reindexing failed. The log says why.")
    done = _(
        "Reindexed. Texts embedded: {embedded}. Duplicates merged: {merged}. "
        "Contradicted facts retired: {contradicted}. Indexes rebuilt: {indexes}."
    )

    async def say_now(text: str) -> None:
        async with database.transaction() as stores:
            await replace(answer, stores=stores)(text)

    await say_now(_("Reindexing. Chats go on meanwhile, and I'll say when it's done."))
    schedule.reindex(lambda report: say_now(done.format(**asdict(report)) if report else failed))
