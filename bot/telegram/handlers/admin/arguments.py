"""Finding what a command or a button is about."""

import re
from typing import Literal

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.filters.callback_data import CallbackData
from aiogram.types import CallbackQuery, Message

from bot.commands import describe, for_admins
from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.pages import RowId
from bot.translation import gettext as _
from memory.stores import Stores

CHAT_ID = re.compile(r"-?[1-9][0-9]{0,17}")
_NUMBER = re.compile(r"#?([0-9]{1,18})[.,]?")
_BY_NAME = (
    *("editpersona", "copypersona", "renamepersona", "exportpersona", "archive", "unarchive"),
    *("assign", "choosable", "facts", "addfact", "editfact", "delfact"),
)

Action = Literal[
    "open", "facts", "here", "default", "offer", "withdraw", "export", "archive", "unarchive"
]


class OnPersona(CallbackData, prefix="persona"):
    action: Action
    persona_id: RowId
    page: int = 1


def router() -> Router:
    """Makes the last router, for the commands whose `named_persona` found none."""
    router = Router(name="arguments")
    router.message.register(no_such_persona, command(*_BY_NAME))
    return router


async def named_persona(
    message: Message, command: CommandObject, stores: Stores
) -> dict[str, object] | bool:
    """Gives handlers the `persona` that a command's arguments open with, and the `rest`."""
    found = await stores.personas.named_first_in(command.args or "")
    return found is not None and {"persona": found[0], "rest": found[1].strip()}


async def only_persona(
    message: Message, command: CommandObject, stores: Stores
) -> dict[str, object] | bool:
    """Gives handlers the `persona` of exactly that name, so "Mara Lee" can't act on Mara."""
    persona = await stores.personas.named(command.args or "")
    return persona is not None and {"persona": persona}


async def pressed_persona(
    press: CallbackQuery, callback_data: OnPersona, stores: Stores
) -> dict[str, object] | bool:
    persona = await stores.personas.find(callback_data.persona_id)
    return persona is not None and {"persona": persona}


async def no_such_persona(message: Message, command: CommandObject, answer: Responder) -> None:
    if command.args:
        await answer(_("I have no persona of that name. /personas lists them."))
    else:
        advice = _("Put a persona's name after the command. /personas lists them.")
        await answer(f"{advice}\n\n{usage(command)}")


def usage(command: CommandObject) -> str:
    """Returns the command's line from /help."""
    name = command.command.lower()
    return describe({form: does for form, does in for_admins().items() if form.split()[0] == name})


def number(word: str) -> int | None:
    """Reads a number, also as it is copied from a list: "#3", "3." or "3,"."""
    found = _NUMBER.fullmatch(word)
    return int(found[1]) if found else None


def first_word(text: str | None) -> tuple[str, str]:
    """Returns the first word in lower case, and the rest as typed."""
    word, rest, *_none = [*(text or "").split(maxsplit=1), "", ""]
    return word.lower(), rest.strip()
