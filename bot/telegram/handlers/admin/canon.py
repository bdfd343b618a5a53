"""Reading and changing a persona's canon."""

from collections.abc import Sequence

from aiogram import F, Router
from aiogram.filters import CommandObject, MagicData
from aiogram.filters.callback_data import CallbackData
from aiogram.types import CallbackQuery, Message

from agent.dialogue import Fact
from agent.text import words
from bot.personas import parse_text
from bot.personas.canon import Canon
from bot.telegram.handlers.admin.arguments import (
    OnPersona,
    first_word,
    named_persona,
    number,
    only_persona,
    pressed_persona,
    usage,
)
from bot.telegram.handlers.admin.disputes import tell
from bot.telegram.outbound.responder import MESSAGE_UNITS, Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.pages import Page, Row, RowId, button, in_rows, keyboard, show
from bot.translation import gettext as _
from bot.turn.participant import Participant
from bot.turn.service import TurnService
from memory.database import Database
from memory.stores import Stores
from memory.tables.facts import CanonFact
from memory.tables.personas import Persona

_LONGEST_LIST = 5 * MESSAGE_UNITS
"""Characters. Telegram takes a message a second, and the chat's replies would wait behind them."""


class Delete(CallbackData, prefix="delfact"):
    """By id, since the numbers shift as facts go."""

    persona_id: RowId
    fact_id: RowId
    page: int


def router() -> Router:
    router = Router(name="canon")
    router.message.register(show_all, command("facts"), only_persona)
    router.message.register(add, command("addfact"), named_persona)
    router.message.register(edit, command("editfact"), named_persona)
    router.message.register(delete, command("delfact"), named_persona)
    router.message.register(delete_here, command("delfact"), MagicData(~F.command.args))
    router.callback_query.register(leaf, OnPersona.filter(F.action == "facts"), pressed_persona)
    router.callback_query.register(press_delete, Delete.filter(), pressed_persona)
    return router


async def show_all(message: Message, persona: Persona, answer: Responder, stores: Stores) -> None:
    """Sends the whole list, in several messages or else as a file."""
    canon = await stores.personas.canon(persona)
    browse = button(_("Delete some…"), OnPersona(action="facts", persona_id=persona.id, page=0))
    if len(text := _listed(persona, canon)) > _LONGEST_LIST:
        await answer.document("facts.txt", text.encode())
        text = _("{name}'s facts are in that file, with their numbers.").format(name=persona.name)
    await answer(text, buttons=keyboard([[browse] * bool(canon)]))


async def add(
    message: Message,
    persona: Persona,
    rest: str,
    answer: Responder,
    stores: Stores,
    database: Database,
    turns: TurnService,
) -> None:
    if facts := facts_in(persona, rest):
        change = await Canon(stores, persona).offer(facts, database, turns.agent)
        await tell(answer, stores, persona, change)
    else:
        text = _(
            "Put the fact after the name: /addfact Mira I play the cello.\n"
            "The style, scenario, greeting and language are set with /editpersona."
        )
        await answer(text)


async def edit(
    message: Message,
    command: CommandObject,
    persona: Persona,
    rest: str,
    answer: Responder,
    stores: Stores,
    database: Database,
    turns: TurnService,
) -> None:
    which, text = first_word(rest)
    if number(which) is None or not (facts := facts_in(persona, text)):
        await answer(usage(command))
    elif old := _picked(await stores.personas.canon(persona), which):
        change = await Canon(stores, persona).offer(facts, database, turns.agent, instead_of=old[0])
        await tell(answer, stores, persona, change)
    else:
        await answer(_no_such_fact(persona))


async def delete(
    message: Message, persona: Persona, rest: str, answer: Responder, stores: Stores
) -> None:
    canon = await stores.personas.canon(persona)
    if not rest:
        await show(message, answer, *_page(persona, canon, 1))
    elif facts := _picked(canon, rest):
        await _remove(answer, stores, persona, facts)
    else:
        await answer(_no_such_fact(persona))


async def delete_here(
    message: Message, answer: Responder, stores: Stores, participant: Participant
) -> None:
    await delete(message, participant.persona, "", answer, stores)


async def leaf(
    press: CallbackQuery,
    callback_data: OnPersona,
    persona: Persona,
    answer: Responder,
    stores: Stores,
) -> None:
    text, rows = _page(persona, await stores.personas.canon(persona), callback_data.page)
    if callback_data.page:
        await show(press, answer, text, rows)
    else:  # Pressed under the whole list or the card, which stays.
        await answer(text, buttons=keyboard(rows))


async def press_delete(
    press: CallbackQuery, callback_data: Delete, persona: Persona, answer: Responder, stores: Stores
) -> None:
    canon = await stores.personas.canon(persona)
    if facts := [fact for fact in canon if fact.id == callback_data.fact_id]:
        await _remove(answer, stores, persona, facts)
    left = [fact for fact in canon if fact.id != callback_data.fact_id]
    await show(press, answer, *_page(persona, left, callback_data.page))


def facts_in(persona: Persona, text: str) -> list[Fact]:
    sheet = parse_text(persona.name, text)
    entries = [Fact(value, key=key) for key, value in sheet.profile.items()]
    return entries + [Fact(fact) for fact in sheet.facts]


def _picked(canon: Sequence[CanonFact], which: str) -> list[CanonFact]:
    """Returns the facts with these numbers, this text or this key. One wrong number picks none."""
    numbers = [number(word) for word in which.replace(",", " ").split()]
    if None not in numbers:
        valid = all(n and n <= len(canon) for n in numbers)
        return [fact for n, fact in enumerate(canon, 1) if valid and n in numbers]
    wanted = words(which)
    return [
        fact for fact in canon if wanted and wanted in (words(str(fact)), words(fact.key or ""))
    ]


async def _remove(
    answer: Responder, stores: Stores, persona: Persona, facts: Sequence[CanonFact]
) -> None:
    """Removes facts from canon and quotes them, so that a mistake can be put right."""
    await stores.personas.remove_canon(persona, [fact.id for fact in facts])
    await answer("\n".join([_("Removed from {name}:").format(name=persona.name), *map(str, facts)]))


def _page(persona: Persona, canon: Sequence[CanonFact], wanted: int) -> tuple[str, list[Row]]:
    page = Page(wanted, len(canon))
    facts = page.of(canon)
    bins = [
        button(f"🗑 {n}", Delete(persona_id=persona.id, fact_id=fact.id, page=page.number))
        for n, fact in enumerate(facts, page.offset + 1)
    ]
    rows = in_rows(bins)
    rows.append(page.arrows(lambda to: OnPersona(action="facts", persona_id=persona.id, page=to)))
    hint = _("To delete one, press its number or send /delfact {name} NUMBER")
    text = _listed(persona, facts, page.offset + 1)
    return f"{text}\n\n{hint.format(name=persona.name)}" if facts else text, rows


def _listed(persona: Persona, facts: Sequence[CanonFact], start: int = 1) -> str:
    lines = [f"{n}. {fact}" for n, fact in enumerate(facts, start)]
    return "\n".join([f"{persona.name}:", *(lines or [_("No facts yet.")])])


def _no_such_fact(persona: Persona) -> str:
    return _("{name} has no such fact. For the numbers: /facts {name}").format(name=persona.name)
