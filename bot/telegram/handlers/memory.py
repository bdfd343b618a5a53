"""/memory: the facts that came of a person's messages in this conversation."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo
from itertools import groupby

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
from bot.turn.notes import note
from bot.turn.participant import Participant
from bot.turn.service import TurnService
from memory.database import Database
from memory.stores import Stores
from memory.tables.facts import FactKind, StoredFact
from memory.tables.queues import Incoming

_DELETE = re.compile(r"(?:delete|forget|удалить)\s+#?([0-9]{1,18})\.?", re.IGNORECASE)
_WRITE = re.compile(
    r"(?:add|добавить|(?:edit|correct|исправить)\s+#?(?P<id>[0-9]{1,18})[.:]?):?\s+(?P<text>.*\w.*)",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST_FACT = 300
_FACTS_IN_A_MESSAGE = 30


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
    person_id: int,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    incoming: Incoming,
    turns: TurnService,
    database: Database,
) -> None:
    typed, zone = (command.args or "").strip(), await turns.zone(stores, participant)
    if not typed:
        await _show(await _own_facts(stores, participant), zone, answer)
    elif written := _WRITE.fullmatch(typed):
        now = message.date.astimezone(zone)
        await answer(await _write(database, turns, stores, participant, written, now))
    elif not (wanted := _DELETE.fullmatch(typed)):
        await answer(_usage())
    elif await stores.people.erase_fact(person_id, int(wanted[1]), incoming):
        await answer(_deleted())
    else:
        await answer(_("You have no fact with that number. /memory lists them."))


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
    await answer.call(press.answer(_deleted()))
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


async def _write(
    database: Database,
    turns: TurnService,
    stores: Stores,
    participant: Participant,
    written: re.Match[str],
    now: datetime,
) -> str:
    """Adds a fact about the speaker, or corrects one, and returns what to answer."""
    text, wrong = " ".join(written["text"].split()), None
    if len(text) > _LONGEST_FACT:
        return _("A fact can have up to {limit} characters.").format(limit=_LONGEST_FACT)
    if written["id"]:
        facts = await _own_facts(stores, participant)
        wrong = next((fact for fact in facts if fact.id == int(written["id"])), None)
        if wrong is None:
            return _("You have no fact with that number. /memory lists them.")
        if wrong.kind is not FactKind.USER:
            return _("That one is about me. You can delete it, but not reword it.")
    fact = await note(database, turns.agent, stores, participant, text, now, wrong)
    return "\n".join([_("I will remember this:"), _line(fact, now.tzinfo)])


def _deleted() -> str:
    return _(
        "I've deleted that fact. The messages about it are still stored, but I won't recall them."
    )


def _usage() -> str:
    return _(
        "/memory add TEXT adds a fact about you, such as “I live in Leeds”.\n"
        "/memory edit NUMBER TEXT corrects the fact with that number.\n"
        "/memory delete NUMBER deletes it."
    )


def _line(fact: StoredFact, zone: tzinfo | None) -> str:
    return f"{fact.id}. {' '.join(fact.text.split())} ({fact.said_at.astimezone(zone).date()})"


def _heading(fact: StoredFact) -> str:
    if fact.kind is not FactKind.USER:
        return _("What I've told you about myself:")
    return _("No longer true:") if fact.retired_at else _("What you've told me about yourself:")


async def _own_facts(stores: Stores, participant: Participant) -> list[StoredFact]:
    """Returns the speaker's facts. What was made up in answer to others is theirs to see."""
    place = participant.conversation.id, participant.speaker_id
    facts = [*await stores.facts.of_conversation(*place), *await stores.facts.past(*place)]
    own = [fact for fact in facts if fact.speaker_id == participant.speaker_id]
    return sorted(own, key=lambda fact: fact.kind is not FactKind.USER)


async def _show(facts: Sequence[StoredFact], zone: tzinfo, answer: Responder) -> None:
    """Lists facts by their ids, so that a number from an old list can't delete another one."""
    if not facts:
        nothing = _("I don't know anything about you here yet, and have made nothing up.")
        await answer(f"{nothing}\n\n{_usage()}")
    for start in range(0, len(facts), _FACTS_IN_A_MESSAGE):
        page = facts[start : start + _FACTS_IN_A_MESSAGE]
        parts = [
            "\n".join([heading, *(_line(fact, zone) for fact in run)])
            for heading, run in groupby(page, _heading)
        ]
        if page[-1] is facts[-1]:
            parts.append(_usage())
        bins = [button(f"🗑 {fact.id}", Delete(fact_id=fact.id)) for fact in page]
        await answer("\n\n".join(parts), buttons=keyboard(in_rows(bins)))
