"""/persona: who is playing, and whom else one may talk to."""

from dataclasses import replace

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.filters.callback_data import CallbackData
from aiogram.types import CallbackQuery, Message

from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.pages import Page, RowId, acknowledge, button, one_line, show
from bot.translation import gettext as _
from bot.turn.participant import Participant
from memory.sheet import handle
from memory.stores import Stores
from memory.tables.personas import Persona

_FIRST_FACTS = 12
_ABOUT = 160


class Choose(CallbackData, prefix="choose"):
    persona_id: RowId = 0
    page: int = 1


def router() -> Router:
    router = Router(name="persona")
    router.callback_query.middleware(acknowledge)
    router.message.register(typed, command("persona"), on_offer)
    router.callback_query.register(pressed, Choose.filter(), on_offer, may_choose)
    return router


async def on_offer(
    event: Message | CallbackQuery, stores: Stores, participant: Participant, is_admin: bool
) -> dict[str, list[Persona]]:
    """Gives handlers the `choices`. In a group a choice binds everyone, so only admins have one."""
    if participant.in_group and not is_admin:
        return {"choices": []}
    assigned = await stores.chats.persona(
        participant.chat, participant.conversation.topic_id, as_assigned=True
    )
    others = [persona for persona in await stores.personas.choosable() if persona.id != assigned.id]
    return {"choices": [assigned, *others] if others else []}


async def may_choose(press: CallbackQuery, callback_data: Choose, choices: list[Persona]) -> bool:
    return any(callback_data.persona_id in (0, persona.id) for persona in choices)


async def typed(
    message: Message,
    command: CommandObject,
    choices: list[Persona],
    answer: Responder,
    stores: Stores,
    participant: Participant,
) -> None:
    wanted = handle(command.args or "")
    if chosen := next((persona for persona in choices if persona.handle == wanted), None):
        await _switch(chosen, answer, stores, participant)
    else:
        refusal = _("That persona isn't yours to choose here.") + "\n\n" if wanted else ""
        await _show_choices(message, choices, 1, answer, stores, participant, refusal)


async def pressed(
    press: CallbackQuery,
    callback_data: Choose,
    choices: list[Persona],
    answer: Responder,
    stores: Stores,
    participant: Participant,
) -> None:
    if callback_data.persona_id:
        await _switch(
            await stores.personas.get(callback_data.persona_id), answer, stores, participant
        )
    else:
        await _show_choices(press, choices, callback_data.page, answer, stores, participant)


async def _switch(
    persona: Persona, answer: Responder, stores: Stores, participant: Participant
) -> None:
    topic_id = participant.conversation.topic_id
    await stores.chats.choose(persona, participant.chat, topic_id)
    conversation = await stores.chats.conversation(participant.chat, persona, topic_id)
    resumed = await stores.turns.latest(conversation.id)
    greeting = replace(participant, persona=persona, conversation=conversation).greeting
    opening = _("Your earlier conversation goes on.") if resumed else greeting
    await answer(f"{_introduce(persona)}\n\n{opening}".strip())


async def _show_choices(
    event: Message | CallbackQuery,
    choices: list[Persona],
    wanted: int,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    preface: str = "",
) -> None:
    others = [persona for persona in choices if persona.id != participant.persona.id]
    page = Page(wanted, len(others))
    text = preface + _introduce(participant.persona)
    if others:
        heading = _("To talk to another, press a name or send:")
        entries = [f"/persona {it.name}\n{await _about(stores, it)}" for it in page.of(others)]
        text = "\n\n".join([text, heading, *map(str.strip, entries)])
    rows = [[button(persona.name, Choose(persona_id=persona.id))] for persona in page.of(others)]
    await show(event, answer, text, [*rows, page.arrows(lambda to: Choose(page=to))])


async def _about(stores: Stores, persona: Persona) -> str:
    """Returns a line made of the persona's first facts, apart from one that only names it."""
    first = await stores.vectors.first_canon(persona.id, _FIRST_FACTS)
    telling = [
        str(fact)
        for fact in sorted(first, key=lambda fact: fact.key is not None)
        if persona.name not in fact.text or len(fact.text.replace(persona.name, "").split()) > 4
    ]
    sentences = (f"{it}." if it[-1].isalnum() else it for it in telling[:2])
    return one_line(" ".join(sentences) or persona.scenario or persona.greeting, _ABOUT)


def _introduce(persona: Persona) -> str:
    return _("You're talking to {name}, a character played by an AI.").format(name=persona.name)
