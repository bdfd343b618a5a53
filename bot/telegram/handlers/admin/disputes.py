"""A new fact beside the canon that it contradicts, and the admin's decision."""

from collections.abc import Sequence
from contextvars import copy_context
from dataclasses import replace

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.filters.callback_data import CallbackData
from aiogram.types import CallbackQuery, Message

from agent.dialogue import Fact
from bot.jobs.schedule import Schedule
from bot.personas.canon import Canon, Change, Decision
from bot.personas.conflicts import Addition, conflict_report
from bot.telegram.handlers.admin.arguments import first_word, number, usage
from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.pages import RowId, button, keyboard
from bot.translation import gettext as _
from bot.turn.participant import Participant
from bot.turn.service import TurnService
from memory.database import Database
from memory.stores import Stores
from memory.tables.facts import Proposal
from memory.tables.personas import Persona

_SHOWN_AT_ONCE = 10


class Decide(CallbackData, prefix="decide"):
    proposal_id: RowId
    decision: Decision


def router() -> Router:
    router = Router(name="disputes")
    router.message.register(typed, command("decide"))
    router.callback_query.register(decide, Decide.filter())
    return router


async def tell(answer: Responder, stores: Stores, persona: Persona, change: Change) -> None:
    """Reports what went into canon, what left it, and what waits for a decision."""
    lists: dict[str, Sequence[object]]
    lists = {_("Added to {name}:"): change.added, _("In place of:"): change.removed}
    if not change.added:
        lists = {_("Removed from {name}:"): change.removed}
    paragraphs = [
        "\n".join([heading.format(name=persona.name), *map(str, facts)])
        for heading, facts in lists.items()
        if facts
    ]
    if paragraphs:
        await answer("\n\n".join(paragraphs))
    elif not change.held:
        await answer(_("That adds nothing to what {name} knows.").format(name=persona.name))
    for proposal in change.held:
        await _ask(answer, stores, proposal)


def tell_conflicts_later(
    additions: Sequence[Addition],
    answer: Responder,
    database: Database,
    turns: TurnService,
    schedule: Schedule,
) -> None:
    """Checks new canon in the background, once it is stored, and writes only if any conflicts."""

    async def check() -> None:
        if report := await conflict_report(turns.agent.filter, additions):
            advice = _("/facts NAME numbers them, for /editfact and /delfact.")
            async with database.transaction() as stores:
                await replace(answer, stores=stores)(f"{report}\n\n{advice}")

    context = copy_context()
    answer.stores.after_commit(lambda: schedule.in_background(check, context))


async def typed(
    message: Message,
    command: CommandObject,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    database: Database,
    turns: TurnService,
) -> None:
    which, rest = first_word(command.args)
    if not which:
        waiting = await stores.reviews.proposals(participant.chat if participant.in_group else None)
        for proposal in waiting[-_SHOWN_AT_ONCE:]:
            await _ask(answer, stores, proposal)
        if not waiting:
            await answer(_("No contradiction waits for a decision."))
    elif (proposal_id := number(which)) and rest.lower() in list(Decision):
        asked = Decide(proposal_id=proposal_id, decision=Decision(rest.lower()))
        await decide(message, asked, answer, stores, participant, database, turns)
    else:
        await answer(usage(command))


async def decide(
    event: Message | CallbackQuery,
    callback_data: Decide,
    answer: Responder,
    stores: Stores,
    participant: Participant,
    database: Database,
    turns: TurnService,
) -> None:
    within = participant.chat if participant.in_group else None
    if (proposal := await stores.reviews.lock_proposal(callback_data.proposal_id, within)) is None:
        await answer(_("That is no longer open. /decide shows what is."))
        return
    persona = await stores.personas.get(proposal.persona_id)
    decision = callback_data.decision
    change = await Canon(stores, persona).decide(proposal, decision, database, turns.agent)
    if decision is Decision.OLD:
        await answer(_("{name}'s canon stays as it was.").format(name=persona.name))
    else:
        await tell(answer, stores, persona, change)


async def _ask(answer: Responder, stores: Stores, proposal: Proposal) -> None:
    persona = await stores.personas.get(proposal.persona_id)
    old = [str(f) for f in await stores.personas.canon(persona) if f.id in proposal.against]
    text = _(
        "This contradicts {name}'s canon, so I haven't added it yet.\n\n"
        "New: {new}\nOld: {old}\n\n"
        "/decide {id} new — replace the old\n"
        "/decide {id} old — drop the new\n"
        "/decide {id} both — they don't conflict"
    ).format(
        name=persona.name,
        new=Fact(proposal.text, key=proposal.key),
        old="\n".join(old) or "—",
        id=proposal.id,
    )
    labels = {
        Decision.NEW: _("Use the new"),
        Decision.OLD: _("Keep the old"),
        Decision.BOTH: _("Keep both"),
    }
    row = [
        button(label, Decide(proposal_id=proposal.id, decision=decision))
        for decision, label in labels.items()
    ]
    await answer(text, buttons=keyboard([row]))
