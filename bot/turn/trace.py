"""Makes a turn's trace from the agent's outcome, and shows it to people and to programs."""

from collections.abc import Sequence
from datetime import tzinfo
from textwrap import shorten
from typing import Any

from agent.dialogue import Fact, Kind, NewFact, Outcome, Retraction
from bot.translation import gettext as _
from bot.turn.media import Medium
from memory.tables.chats import StoredTurn
from memory.trace import AddedFact, KnownFact, RejectedDraft, RestoredFact, Trace, UsedFact

_SHOWN = 280
"""Characters of a recalled message or reply."""


def trace_of(
    outcome: Outcome,
    avoided: Sequence[str] = (),
    *,
    safeguard: str | None = None,
    arm: str | None = None,
    medium: str | None = None,
    cue: str | None = None,
    reminders: str | None = None,
    quoted: bool = False,
    is_reply: bool = False,
) -> Trace:
    retraction = outcome.retraction or Retraction()
    undoable = Retraction() if retraction.erases else retraction
    return Trace(
        safeguard=safeguard,
        used=[UsedFact(**_fields(it.fact), score=it.score) for it in outcome.used],
        episodes=[it.id for it in outcome.episodes if it.id is not None],
        added=_added(outcome.added),
        unnoted=outcome.unnoted,
        taken_back=[KnownFact(**_fields(fact)) for fact in undoable.facts],
        restored=[RestoredFact(**_fields(it), ended_by=it.ended_by) for it in retraction.restored],
        retracts=sorted(undoable.turn_ids),
        asks_to_forget=retraction.erases,
        erased=retraction.erases and bool(retraction.facts or retraction.turn_ids),
        rejected=[
            RejectedDraft(text=it.text, against=it.against, score=it.score)
            for it in outcome.rejected
        ],
        avoided=list(avoided),
        bank_score=outcome.bank_score,
        contradiction=outcome.contradiction,
        models=outcome.models,
        seed=outcome.seed,
        timings={stage: round(ms, 1) for stage, ms in outcome.timings.items()},
        arm=arm,
        medium=medium,
        cue=cue,
        reminders=reminders,
        quoted=quoted,
        is_reply=is_reply,
        reviewable=safeguard is None,
    )


def with_notes(trace: Trace, notes: Sequence[NewFact]) -> Trace:
    """Completes a trace that was `unnoted`."""
    return trace.model_copy(update={"added": trace.added + _added(notes), "unnoted": False})


def summary(turn: StoredTurn) -> dict[str, Any]:
    """Returns what `chat --jsonl` prints.

    All facts are in the first person, so the user's are listed apart from the persona's.
    """
    trace = turn.trace

    def texts(facts: Sequence[UsedFact | AddedFact], *, of_user: bool) -> list[str]:
        return [fact.text for fact in facts if (fact.kind == Kind.USER) == of_user]

    return {
        "reply": turn.reply,
        "route": turn.route,
        "mode": turn.mode,
        "facts_used": texts(trace.used, of_user=False),
        "facts_added": texts(trace.added, of_user=False),
        "user_facts_used": texts(trace.used, of_user=True),
        "user_facts_added": texts(trace.added, of_user=True),
        "rejected": [draft.model_dump() for draft in trace.rejected],
        "safeguard": trace.safeguard,
        "ms": turn.ms,
    }


def explain(
    turn: StoredTurn, recalled: Sequence[StoredTurn] = (), zone: tzinfo | None = None
) -> str:
    """Returns the trace as a few lines, in the current language. `recalled` are its episodes."""
    trace = turn.trace
    head = _("route: {route} · mode: {mode} · {ms} ms")
    lines = [head.format(route=turn.route, mode=turn.mode, ms=turn.ms)]
    if trace.medium == Medium.VOICE:
        lines.append(_("heard: {message}").format(message=turn.message))
    if trace.cue:
        lines.append(_("wrote first: {cue}").format_map(dict(trace)))
    if not trace.in_character:
        lines.append(_("answered out of character: {safeguard}").format_map(dict(trace)))
    if trace.bank_score is not None:
        lines.append(_("best line of the bank: {score:.1f}").format(score=trace.bank_score))
    lines += [_("used ({kind}, {score:.1f}): {text}").format_map(dict(it)) for it in trace.used]
    for earlier in recalled:
        message, reply = (
            shorten(it, _SHOWN, placeholder="…") for it in (earlier.message, earlier.reply)
        )
        said = {"date": earlier.sent_at.astimezone(zone).date(), "message": message, "reply": reply}
        lines.append(_("recalled ({date}): {message} → {reply}").format_map(said))
    lines += [_("taken back: {text}").format_map(dict(it)) for it in trace.taken_back]
    lines += [_("restored: {text}").format_map(dict(it)) for it in trace.restored]
    for fact in trace.added:
        lines.append(_("added ({kind}): {text}").format_map(dict(fact)))
        lines += [_("retired ({kind}): {text}").format_map(dict(old)) for old in fact.replaces]
    rejected = _("rejected ({score:.2f}): {text} ✗ {against}")
    return "\n".join([*lines, *(rejected.format_map(dict(it)) for it in trace.rejected)])


def _added(facts: Sequence[NewFact]) -> list[AddedFact]:
    return [
        AddedFact(
            kind=new.fact.kind.value,
            text=str(new.fact),
            replaces=[KnownFact(**_fields(old)) for old in new.replaces],
        )
        for new in facts
    ]


def _fields(fact: Fact) -> dict[str, Any]:
    return {"id": fact.id, "kind": fact.kind.value, "text": str(fact)}
