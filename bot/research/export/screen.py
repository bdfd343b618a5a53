"""Keeping other people's words out of a consenting person's turns.

Those words come from a group's other members, in a forwarded message, or in canon that was promoted
from someone's chat. A reply can repeat whatever its prompt held: such a message, a fact that came
of it, or an earlier reply that repeated one of those. In a group, a source counts only if it is
known to be a consenting member's, which also covers members who have since been erased.

What a person has had forgotten is kept out in the same way.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache

from agent.dialogue import Kind, Route
from agent.export_format import FORWARDED, WITHHELD
from agent.history import MAX_EXCHANGES
from agent.text import stems, words
from bot.personas import starter_bank
from bot.research.export.personas import PersonaVersion
from memory.stores.research import LoggedTurn
from memory.trace import KnownFact, Quote, RejectedDraft, Trace, Words


class Screen:
    """Screens one conversation. It must be shown all of its consenting turns, in order."""

    def __init__(self, *, in_group: bool) -> None:
        self._in_group = in_group
        self._exportable: dict[str, bool] = {}
        """For each fact that a turn has added, whether it may be exported."""
        self._withheld: set[int] = set()
        self._seen: set[int] = set()
        self._others_words: defaultdict[int, dict[str, int]] = defaultdict(dict)
        """By speaker: words that may be somebody else's, and the last position to hold each."""
        self._last_withheld: dict[int, int] = {}

    def screened(self, turn: LoggedTurn, persona: PersonaVersion) -> tuple[LoggedTurn, bool]:
        """Returns the turn as it may be exported, and whether its reply was withheld."""
        self._seen.add(turn.id)
        exposed = self._exposed(turn) or any(
            it.words is Words.KNOWN_FACT and persona.hides(it.text) for it in turn.trace.quotes()
        )
        if not (exposed or self._in_group or self._withheld or persona.hidden_names):
            return turn, False
        in_view = self._in_view(turn)
        written = self._new_words(turn, persona)
        suspect = written if exposed else written & (in_view.keys() | _terms(persona.hidden_names))
        in_view.update(dict.fromkeys(suspect, turn.position))
        if exposed or suspect:
            return self._withhold(turn), True
        trace = turn.trace
        self._exportable.update((fact.text, True) for fact in trace.added)
        rejected = [
            draft if self._may_show(draft, turn, persona.canon) else draft.rewritten(_withheld)
            for draft in trace.rejected
        ]
        added = [
            fact.model_copy(update={"replaces": [self._screened(old) for old in fact.replaces]})
            for fact in trace.added
        ]
        trace = trace.model_copy(update={"rejected": rejected, "added": added})
        return replace(turn, trace=trace), False

    def _exposed(self, turn: LoggedTurn) -> bool:
        """Tells whether the prompt held something that may not come from those who consent."""
        trace = turn.trace
        if turn.forwarded or turn.forgotten or trace.used_erased:
            return True
        if trace.quoted and (
            not turn.quotes_a_consenting_turn or turn.quoted_turn_id in self._withheld
        ):
            return True
        # A turn that this hasn't been shown has expired, and may have repeated anyone's words.
        if any(it in self._withheld or it not in self._seen for it in trace.episodes):
            return True
        if trace.avoided and self._last_withheld.get(turn.speaker_id) == turn.position:
            return True
        return not all(map(self._may_export, trace.used))

    def _in_view(self, turn: LoggedTurn) -> dict[str, int]:
        """Returns the other people's words that the history window can still hold."""
        found = self._others_words[turn.speaker_id]
        for word in [word for word, at in found.items() if turn.position - at > MAX_EXCHANGES]:
            del found[word]
        return found

    def _new_words(self, turn: LoggedTurn, persona: PersonaVersion) -> set[str]:
        """Returns the turn's words that neither its speaker nor an exportable fact gave it."""
        texts = [turn.reply, *(q.text for q in turn.trace.quotes() if q.words != Words.KNOWN_FACT)]
        given = [
            fact.text
            for fact in turn.trace.used
            if self._may_export(fact) and not persona.hides(fact.text)
        ]
        (texts if turn.forwarded or turn.forgotten else given).append(turn.message)
        return _terms(texts) - _terms(given) - _small_talk()

    def _withhold(self, turn: LoggedTurn) -> LoggedTurn:
        self._withheld.add(turn.id)
        self._last_withheld[turn.speaker_id] = turn.position
        for fact in turn.trace.added:
            self._exportable.setdefault(fact.text, False)
        message = FORWARDED if turn.forwarded else WITHHELD if turn.forgotten else turn.message
        return replace(turn, message=message, reply=WITHHELD, trace=_blanked(turn.trace))

    def _may_show(self, draft: RejectedDraft, turn: LoggedTurn, canon: Collection[str]) -> bool:
        # Only a generated reply's trace tells which facts its rejected drafts were shown.
        if turn.route != Route.GENERATED:
            return False
        if draft.against in canon:
            return True
        # What isn't a stored fact is a line of the conversation.
        clear = _terms([draft.against]).isdisjoint(self._others_words[turn.speaker_id])
        return self._exportable.get(draft.against, clear and not self._in_group)

    def _may_export(self, fact: KnownFact) -> bool:
        """In a private chat, a fact whose turn has expired is taken to be its owner's."""
        return fact.kind == Kind.CANON or self._exportable.get(fact.text, not self._in_group)

    def _screened(self, fact: KnownFact) -> KnownFact:
        return fact if self._may_export(fact) else fact.rewritten(_withheld)


def _blanked(trace: Trace) -> Trace:
    added = [fact.model_copy(update={"replaces": []}) for fact in trace.added]
    return trace.model_copy(update={"added": added}).rewritten(_withheld)


def _withheld(quote: Quote) -> str:
    return WITHHELD


def _terms(texts: Iterable[str]) -> set[str]:
    """Returns the words and their stems, so that an inflected echo is found too."""
    text = " ".join(texts)
    return {*words(text), *stems(text)}


@cache
def _small_talk() -> frozenset[str]:
    """Returns the starter bank's words, which tell nothing about anyone."""
    return frozenset(_terms(line for bank in starter_bank().values() for line in bank))
