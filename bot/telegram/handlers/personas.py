"""Admins' commands for personas and their canon."""

import re

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.types import Message
from aiogram.utils.i18n import gettext as _

from bot.personas import PersonaError, parse_text
from bot.startup import save_persona
from bot.telegram.answers import Answer
from bot.telegram.commands import command
from bot.turns import Seat, TurnService
from memory.stores import Stores
from memory.tables.personas import Persona

_CHAT_ID = re.compile(r"-?[1-9][0-9]{0,17}")


def router() -> Router:
    router = Router(name="personas")
    router.message.register(create, command("newpersona"))
    router.message.register(show_all, command("personas"))
    router.message.register(assign, command("assign"), named_persona)
    router.message.register(show_canon, command("facts"), named_persona)
    router.message.register(add_fact, command("addfact"), named_persona)
    router.message.register(no_such_persona, command("assign", "facts", "addfact"))
    return router


async def named_persona(
    message: Message, command: CommandObject, stores: Stores
) -> dict[str, object] | bool:
    """Gives handlers the `persona` that a command's arguments open with, and the `rest`."""
    found = await stores.personas.named_first_in(command.args or "")
    return found is not None and {"persona": found[0], "rest": found[1].strip()}


async def no_such_persona(message: Message, command: CommandObject, answer: Answer) -> None:
    if command.args:
        await answer(_("I have no persona of that name. /personas lists them."))
    else:
        await answer(_("Put a persona's name after the command. /personas lists them."))


async def create(
    message: Message, command: CommandObject, answer: Answer, stores: Stores, turns: TurnService
) -> None:
    name, _newline, text = (command.args or "").partition("\n")
    if not text.strip():
        await answer(
            _(
                "Send the name, and under it one fact a line:\n\n"
                "/newpersona Mira\nI am a nurse.\nI have a cat called Pepper.\nage: 34"
            )
        )
        return
    try:
        sheet = parse_text(name, text)
    except PersonaError as error:
        await answer(str(error))
        return
    if taken := await stores.personas.named(sheet.name):
        text = _("{name} already exists. Add to it with /addfact, or choose another name.")
        await answer(text.format(name=taken.name))
        return
    persona, _new = await save_persona(stores, sheet)
    text = _("Created {name}. Facts: {count}. To talk to them here: /assign {name}")
    count = len(sheet.facts) + len(sheet.profile)
    await answer(text.format(name=persona.name, count=count) + language_advice(persona, turns))


async def show_all(message: Message, answer: Answer, stores: Stores, seat: Seat) -> None:
    lines = []
    for persona, size in await stores.personas.listing():
        notes = [persona.language, _("facts: {count}").format(count=size)]
        notes += [_("default")] if persona.is_default else []
        notes += [_("plays here")] if persona.id == seat.persona.id else []
        lines.append(f"{persona.name} ({', '.join(notes)})")
    await answer("\n".join(lines))


async def assign(
    message: Message,
    persona: Persona,
    rest: str,
    answer: Answer,
    stores: Stores,
    seat: Seat,
    turns: TurnService,
) -> None:
    if persona.archived_at:
        await answer(_("{name} is archived.").format(name=persona.name))
        return
    if not rest:
        await stores.chats.assign(persona, seat.chat, seat.conversation.topic_id)
        text = _("{name} now plays here.")
    elif rest.lower() == "default":
        await stores.personas.make_default(persona)
        text = _("{name} now plays in every chat that has no persona of its own.")
    elif _CHAT_ID.fullmatch(rest):
        await stores.chats.assign(persona, await stores.chats.in_telegram(int(rest)))
        text = _("{name} now plays in chat {chat}.")
    else:
        await answer(_("After the name, put a chat's numeric id, the word default, or nothing."))
        return
    await answer(text.format(name=persona.name, chat=rest) + language_advice(persona, turns))


async def show_canon(message: Message, persona: Persona, answer: Answer, stores: Stores) -> None:
    canon = await stores.personas.canon(persona)
    lines = [f"{number}. {fact}" for number, fact in enumerate(canon, 1)]
    await answer("\n".join([f"{persona.name}:", *(lines or [_("No facts yet.")])]))


async def add_fact(
    message: Message, persona: Persona, rest: str, answer: Answer, stores: Stores
) -> None:
    if not rest:
        await answer(_("Put the fact after the name: /addfact Mira I play the cello."))
        return
    try:
        sheet = parse_text(persona.name, rest)
    except PersonaError as error:
        await answer(str(error))
        return
    if added := await stores.personas.add_canon(persona, sheet.facts, sheet.profile):
        heading = _("Added to {name}:").format(name=persona.name)
        await answer("\n".join([heading, *map(str, added)]))
    else:
        await answer(_("That adds nothing to what {name} knows.").format(name=persona.name))


def language_advice(persona: Persona, turns: TurnService) -> str:
    """A paragraph to end an answer with; empty if the generator writes the persona's language."""
    if turns.agent.writes(persona.language):
        return ""
    return "\n\n" + _(
        "{name}'s language is “{language}”, which the current generator doesn't write, so most "
        "replies will be poor or in English. Set INCHARACTER_GENERATOR_URL to a server with a "
        "model that writes it, or train one with “incharacter train generator” and set "
        "INCHARACTER_GENERATOR to its folder. Then restart the bot."
    ).format(name=persona.name, language=persona.language)
