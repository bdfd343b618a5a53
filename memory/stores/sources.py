"""Whose chat each promoted line of canon came out of, wherever that line has been copied since."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ARRAY, Text, exists, literal
from sqlmodel import col, func, select

from memory.sheet import handle
from memory.stores.store import Store
from memory.stores.vocabulary import Vocabulary, words
from memory.tables.chats import OPERATOR, Person, StoredTurn
from memory.tables.erasure import Source
from memory.tables.facts import FACT_LINE, CanonFact, FactKind, StoredFact

Line = tuple[int, str]
"""A persona's id, and a line of its canon in the form that `handle` gives."""
PROMOTED = exists().where(
    col(Source.persona_id) == StoredFact.persona_id,
    func.lower(Source.line) == func.lower(FACT_LINE),
)
"""Tests whether a fact of canon came out of someone's chat."""


class Origin(NamedTuple):
    person_id: int | None
    fact_id: int | None


def line_of(fact: StoredFact | CanonFact) -> Line:
    assert fact.persona_id is not None
    return fact.persona_id, handle(str(fact))


class Sources(Store):
    async def of_canon(self, fact: StoredFact | CanonFact) -> set[Origin]:
        """Returns where a fact of canon came from. An admin's own fact has no origin."""
        return (await self._origins()).get(line_of(fact), set())

    async def of_improvised(self, fact: StoredFact) -> set[Origin]:
        """Returns whom the fact answered, and whoever else's words in the prompt it repeats."""
        people = {fact.speaker_id}
        if fact.turn_id and (turn := await self._session.get(StoredTurn, fact.turn_id)):
            prompt = await self._others_words(turn)
            vocabulary = Vocabulary(self._session)
            await vocabulary.learn([fact.text, turn.message, *prompt])
            new = vocabulary.stems(fact.text) - await vocabulary.small_talk()
            if not turn.forwarded:
                new -= vocabulary.stems(turn.message)
            people = people.union(
                *(who for text, who in prompt.items() if new & vocabulary.stems(text))
            )
        return {Origin(person_id, fact.id) for person_id in people}

    async def record(self, facts: Sequence[StoredFact], origins: Collection[Origin]) -> None:
        """Gives these origins to new facts of canon, unless the persona has had them as its own."""
        if origins:
            known, own = await self._origins(), await self._admins_own(facts)
            for fact in facts:
                if line_of(fact) not in own:
                    self._add(fact, origins, known)

    async def follow(
        self, facts: Sequence[StoredFact], in_file: Collection[str] = ()
    ) -> list[StoredFact]:
        """Gives new facts of canon the origins of the promoted lines that they repeat.

        A fact repeats a line if it has all of its main words. `in_file` is the canon of the file
        that the facts came in: a promoted line that it lacks may have been reworded there, so most
        of that line's main words are enough. Returns the facts that have an origin.
        """
        if not (facts and (known := await self._origins())):
            return []
        vocabulary = Vocabulary(self._session)
        await vocabulary.learn([*map(str, facts), *(text for _, text in known)])
        index = _LineIndex(known, vocabulary)
        listed = set(map(handle, in_file))
        missing = {line for line in known if in_file and line[1] not in listed}
        repeats = [(fact, lines) for fact in facts if (lines := index.repeated_by(fact, missing))]
        own = {text for _, text in await self._admins_own([fact for fact, _ in repeats])}
        for fact, lines in repeats:
            if line_of(fact)[1] not in own:
                self._add(fact, [origin for line in lines for origin in known[line]], known)
        return [fact for fact in facts if line_of(fact) in known]

    async def lines(self, person_id: int | None, fact_ids: Collection[int] = ()) -> set[Line]:
        """Returns the lines that came from this person, or from any of these improvised facts."""
        return {
            line
            for line, origins in (await self._origins()).items()
            for origin in origins
            if origin.fact_id in fact_ids
            or (person_id is not None and origin.person_id == person_id)
        }

    async def unconsented(self) -> dict[int, set[str]]:
        """Returns, by persona, the lines that no export may hold, as `handle` gives them."""
        query = select(Source.persona_id, Source.line).outerjoin(Person)
        query = query.where(
            col(Person.consented_at).is_(None), col(Source.person_id).is_distinct_from(OPERATOR)
        )
        found: defaultdict[int, set[str]] = defaultdict(set)
        for persona_id, line in await self._session.exec(query):
            found[persona_id].add(handle(line))
        return dict(found)

    async def _origins(self) -> dict[Line, set[Origin]]:
        """Reads them all, as admins promote facts one at a time and so there are few."""
        found: dict[Line, set[Origin]] = {}
        for it in await self._session.exec(select(Source)):
            found.setdefault((it.persona_id, handle(it.line)), set()).add(
                Origin(it.person_id, it.fact_id)
            )
        return found

    def _add(
        self, fact: StoredFact, origins: Iterable[Origin], known: dict[Line, set[Origin]]
    ) -> None:
        recorded = known.setdefault(line_of(fact), set())
        for origin in set(origins) - recorded:
            self._session.add(
                Source(persona_id=line_of(fact)[0], line=str(fact), **origin._asdict())
            )
            recorded.add(origin)

    async def _admins_own(self, facts: Sequence[StoredFact]) -> set[Line]:
        """Returns the lines with these facts' texts that any persona has had without an origin."""
        if not facts:
            return set()
        texts = select(func.lower(func.unnest(literal([it.text for it in facts], ARRAY(Text)))))
        query = select(StoredFact).where(
            StoredFact.kind == FactKind.CANON, func.lower(StoredFact.text).in_(texts)
        )
        found = set(map(line_of, await self._session.exec(query)))
        return found - (await self._origins()).keys()

    async def _others_words(self, turn: StoredTurn) -> dict[str, set[int | None]]:
        """Returns the texts in a turn's prompt that may be other people's, with whose they are."""
        found: dict[str, set[int | None]] = {turn.message: {None}} if turn.forwarded else {}
        if turn.quoted_turn_id:
            quoted = await self._session.get_one(StoredTurn, turn.quoted_turn_id)
            found[quoted.reply] = {quoted.speaker_id}
        used = select(StoredFact).where(col(StoredFact.id).in_([it.id for it in turn.trace.used]))
        for fact in (await self._session.exec(used)).all():
            if fact.kind is FactKind.CANON:
                found[str(fact)] = {origin.person_id for origin in await self.of_canon(fact)}
            else:
                found[str(fact)] = {fact.speaker_id}
        return found


class _LineIndex:
    """Finds promoted lines by their words, without comparing each new fact with each line."""

    def __init__(self, lines: Iterable[Line], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._sizes: dict[Line, int] = {}
        self._by_stem: defaultdict[str, list[Line]] = defaultdict(list)
        self._by_words: defaultdict[tuple[str, ...], list[Line]] = defaultdict(list)
        for line in lines:
            self._by_words[tuple(words(line[1]))].append(line)
            # One main word is too little: "I have a cat" is in many a fact that owes it nothing.
            if len(stems := vocabulary.stems(line[1])) > 1:
                self._sizes[line] = len(stems)
                for stem in stems:
                    self._by_stem[stem].append(line)

    def repeated_by(self, fact: StoredFact, missing: Collection[Line]) -> list[Line]:
        stems = self._vocabulary.stems(str(fact))
        shared = Counter(line for stem in stems for line in self._by_stem.get(stem, ()))
        return self._by_words.get(tuple(words(str(fact))), []) + [
            line
            for line, count in shared.items()
            if count == self._sizes[line]
            or (line in missing and line[0] == fact.persona_id and count > self._sizes[line] / 2)
        ]
