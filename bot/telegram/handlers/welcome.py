"""/start and /help."""

import re

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.types import Message

from bot.commands import describe, for_admins, for_everyone
from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.consent import NO_CODE, ask_for_consent
from bot.translation import gettext as _
from bot.turn.participant import Participant
from memory.stores import Stores

_CODE = re.compile(r"[A-Za-z0-9_-]{1,64}")
"""What Telegram allows in a link's `start` parameter."""


def router() -> Router:
    router = Router(name="welcome")
    router.message.register(start, command("start"))
    router.message.register(show_help, command("help"))
    return router


async def start(
    message: Message,
    command: CommandObject,
    answer: Responder,
    stores: Stores,
    participant: Participant,
) -> None:
    notice = _(
        "I'm an AI playing a character called {name}, not a real person. "
        "This chat is stored, so that I can remember it. /help lists what I can do."
    )
    await answer(
        f"{notice.format(name=participant.persona.name)}\n\n{participant.greeting}".strip()
    )
    await stores.disclosures.made(participant.chat, participant.speaker_id, message.date)
    if participant.speaker_id is not None and not participant.in_group:
        await _invite(participant.speaker_id, (command.args or "").strip(), answer, stores)


async def _invite(person_id: int, parameter: str, answer: Responder, stores: Stores) -> None:
    """Invites a newcomer to the running study, or someone who has opened its link."""
    if (study := await stores.studies.running()) is None:
        return
    if not parameter and await stores.studies.invitation(study, person_id):
        return
    invitation = await stores.studies.invite(study, person_id)
    if parameter not in ("", NO_CODE) and not (
        _CODE.fullmatch(parameter) and await stores.studies.give_code(invitation, parameter)
    ):
        await answer(
            _(
                "I can't give you that participant code: it is mistyped or someone else's, or you "
                "have another. Please tell the researcher who sent you the link."
            )
        )
    await ask_for_consent(answer, stores, person_id)


async def show_help(message: Message, answer: Responder, is_admin: bool) -> None:
    parts = [_("Write to me as you would to anyone, or use a command."), describe(for_everyone())]
    if is_admin:
        parts.append(_("For admins:") + "\n" + describe(for_admins()))
    await answer("\n\n".join(parts))
