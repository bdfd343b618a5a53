"""/reminders and /checkins."""

import re
from collections.abc import Sequence

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.filters.callback_data import CallbackData
from aiogram.types import CallbackQuery, Message
from pydantic import Field

from bot.telegram.handlers.privacy import sender
from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.pages import button, in_rows, keyboard
from bot.translation import gettext as _
from bot.turn.check_ins import CLOSES, OPENS
from bot.turn.participant import Participant
from bot.turn.reminders.texts import line_for, listing
from bot.turn.service import TurnService
from memory.stores import Stores
from memory.tables.reminders import Reminder

_CANCEL = re.compile(
    r"(?:cancel|delete|отменить|удалить)\s+(?:#?(?P<id>[0-9]{1,18})|all|вс[её])\.?", re.IGNORECASE
)
_SWITCH = {"on": True, "yes": True, "вкл": True, "да": True}
_SWITCH |= {"off": False, "no": False, "выкл": False, "нет": False}


class Cancel(CallbackData, prefix="reminder"):
    reminder_id: int = Field(gt=0, lt=2**63)


def router() -> Router:
    router = Router(name="reminders")
    router.message.register(reminders, command("reminders"), sender)
    router.message.register(check_ins, command("checkins"), sender)
    router.callback_query.register(press_cancel, Cancel.filter())
    return router


async def reminders(
    message: Message,
    command: CommandObject,
    person_id: int,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
) -> None:
    """A group is shown only what was set in it. In private, a person sees all of theirs."""
    now = message.date.astimezone(await turns.zone(stores, participant))
    own = await stores.reminders.standing(
        person_id, participant.chat if participant.in_group else None
    )
    if not (wanted := _CANCEL.fullmatch((command.args or "").strip())):
        await _show(own, listing(own, now), answer)
        return
    named = [it for it in own if not wanted["id"] or it.id == int(wanted["id"])]
    if await stores.reminders.remove(person_id, [it.id for it in named]):
        await answer("\n".join([_("Okay, I've cancelled:"), *(line_for(it, now) for it in named)]))
    else:
        await answer(_("You have no such reminder. /reminders lists them."))


async def press_cancel(
    press: CallbackQuery, callback_data: Cancel, answer: Responder, stores: Stores
) -> None:
    if await stores.reminders.remove(press.from_user.id, [callback_data.reminder_id]):
        note = _("I've cancelled reminder {number}.").format(number=callback_data.reminder_id)
        await answer.call(press.answer())
        await answer(note)
    else:
        await answer.call(press.answer(_("That reminder is gone already, or isn't yours.")))


async def check_ins(
    message: Message,
    command: CommandObject,
    person_id: int,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    turns: TurnService,
) -> None:
    wanted = _SWITCH.get((command.args or "").strip(" .!").lower())
    if wanted is False:
        await stores.check_ins.turn_off(person_id)
    elif participant.in_group:
        await answer(_("I never check in on a group. Send me /checkins on in a private chat."))
        return
    elif wanted:
        await stores.check_ins.turn_on(person_id)
    plan = await stores.check_ins.plan(person_id)
    if not (plan and plan.enabled):
        await answer(
            _(
                "Check-ins are off. With /checkins on, I'll write first the day after something "
                "that you've told me is coming up, to ask how it went."
            )
        )
        return
    text = _(
        "Check-ins are on. The day after something that you've told me is coming up, I'll ask how "
        "it went: at most once a day, between {opens:%H:%M} and {closes:%H:%M} ({zone}; /timezone "
        "changes that). /checkins off stops them."
    )
    await answer(
        text.format(opens=OPENS, closes=CLOSES, zone=await turns.zone(stores, participant))
    )


async def _show(own: Sequence[Reminder], text: str, answer: Responder) -> None:
    rows = in_rows([button(f"🗑 {it.id}", Cancel(reminder_id=it.id)) for it in own])
    await answer(text, buttons=keyboard(rows) if rows else None)
