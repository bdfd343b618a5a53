"""Keeping what was deleted or taken back from returning through the turns that told it."""

from collections.abc import Collection, Sequence

from sqlalchemy import any_
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlmodel import cast, col, func, literal_column, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from memory.stores.facts import WITHOUT_VECTOR
from memory.stores.passages import Passages
from memory.stores.store import Store, ids
from memory.stores.vocabulary import Vocabulary, names_in, sentences
from memory.tables.chats import StoredTurn
from memory.tables.facts import FactKind, StoredFact

_HISTORY = 8
"""For how many turns a prompt can hold an earlier one."""


class RecalledCopies(Store):
    def __init__(self, session: AsyncSession) -> None:
        super().__init__(session)
        self._vocabulary = Vocabulary(session)

    async def forget(self, fact: StoredFact) -> list[StoredFact]:
        """Hides from prompts the turns that tell a fact. They stay stored.

        Returns what was made up in those turns and repeats the fact, if it is a user's.
        """
        hidden = [turn.id for turn in await self.telling(fact)]
        await self._hide(hidden)
        if fact.kind is not FactKind.USER:
            return []
        stems, small_talk = self._vocabulary.stems, await self._vocabulary.small_talk()

        def repeats(made: StoredFact) -> bool:
            has_most = _has_most(stems(made.text), stems(fact.text))
            tells = (stems(made.text) & stems(fact.text)) - small_talk
            return bool(has_most and tells) or self._share_a_name(made.text, fact.text)

        return list(filter(repeats, await self._made_up_in(hidden)))

    async def forget_talk(
        self,
        conversation_id: int,
        speaker_id: int,
        turn_ids: Collection[int],
        subjects: Collection[Sequence[str]],
    ) -> list[StoredFact]:
        """Hides these turns of the speaker's, and those that have over half of a subject's words.

        Words in a reply count only if it was shown a hidden turn, since the persona may have a
        brother too. Returns what was made up in those turns around a name that is to be forgotten.
        """
        stems = self._vocabulary.stems
        await self._vocabulary.learn(word for subject in subjects for word in subject)
        mains = [stems(*subject) for subject in subjects]
        given = select(StoredTurn).where(col(StoredTurn.id).in_(turn_ids))
        hidden = {turn.id: turn for turn in await self._session.exec(given)}
        turns = await self._with_any(set().union(*mains), conversation_id, speaker_id)
        await self._vocabulary.learn(map(_said, [*hidden.values(), *turns]))

        def is_meant(text: str) -> bool:
            return any(_has_most(stems(text), main) for main in mains)

        for turn in turns:
            if is_meant(turn.message) or (is_meant(_said(turn)) and _follows(turn, hidden)):
                hidden[turn.id] = turn
        await self._hide(hidden)
        told = [it for turn in hidden.values() for it in sentences(turn.message)]
        told = [*filter(is_meant, told)] if mains else told
        made_up = await self._made_up_in(hidden)
        return [made for made in made_up if any(self._share_a_name(made.text, it) for it in told)]

    async def telling(self, fact: StoredFact) -> list[StoredTurn]:
        """Returns the fact's own turn, and those that say the same.

        Such a turn has over half of the fact's main words, or has any of them and was shown the
        fact or another such turn.
        """
        source = await self._session.get(StoredTurn, fact.turn_id) if fact.turn_id else None
        vocabulary = self._vocabulary
        await vocabulary.learn([fact.text, _said(source) if source else ""])
        main = vocabulary.stems(fact.text)
        if source:  # A date that was written into the fact is in no message.
            main = main & vocabulary.stems(_said(source)) or main
        main = main - await vocabulary.small_talk() or main
        speaker_id = fact.speaker_id if fact.kind is FactKind.USER else None
        turns = await self._with_any(main, fact.conversation_id, speaker_id)
        await vocabulary.learn(map(_said, turns))
        found = {source.id: source} if source else {}
        for turn in turns:
            shared = main & vocabulary.stems(_said(turn))
            used = any(quote.fact_id == fact.id for quote in turn.trace.quotes())
            if _has_most(shared, main) or (shared and (used or _follows(turn, found))):
                found[turn.id] = turn
        return list(found.values())

    async def _hide(self, turn_ids: Collection[int]) -> None:
        await self._session.exec(
            update(StoredTurn)
            .where(col(StoredTurn.id) == any_(ids("turns")))
            .values(forgotten=True),
            params={"turns": list(turn_ids)},
            execution_options={"synchronize_session": "fetch"},
        )
        await Passages(self._session).drop(turn_ids)

    async def _made_up_in(self, turn_ids: Collection[int]) -> Sequence[StoredFact]:
        query = select(StoredFact).filter_by(kind=FactKind.IMPROVISED).options(WITHOUT_VECTOR)
        query = query.where(col(StoredFact.turn_id) == any_(ids("turns")))
        facts = (await self._session.exec(query, params={"turns": list(turn_ids)})).all()
        await self._vocabulary.learn(fact.text for fact in facts)
        return facts

    def _share_a_name(self, one: str, other: str) -> bool:
        stems = self._vocabulary.stems
        return bool(stems(one) & stems(other) & stems(*names_in(one), *names_in(other)))

    async def _with_any(
        self, stems: set[str], conversation_id: int | None, speaker_id: int | None
    ) -> list[StoredTurn]:
        """Returns, in order, the turns that have one of these stems: a speaker's, or anyone's."""
        if not stems:
            return []
        said = func.concat_ws(" ", StoredTurn.message, StoredTurn.reply)
        any_stem = cast(" | ".join(f"'{stem}'" for stem in stems), TSQUERY)
        query = select(StoredTurn).filter_by(conversation_id=conversation_id)
        if speaker_id is not None:
            query = query.filter_by(speaker_id=speaker_id)
        query = query.where(func.to_tsvector(literal_column("'russian'"), said).op("@@")(any_stem))
        return list(await self._session.exec(query.order_by(col(StoredTurn.id))))


def _said(turn: StoredTurn) -> str:
    return f"{turn.message} {turn.reply}"


def _has_most(stems: set[str], of: set[str]) -> bool:
    return 2 * len(stems & of) > len(of)


def _follows(turn: StoredTurn, earlier: dict[int, StoredTurn]) -> bool:
    """Tells whether a turn's prompt may have held one of these, in its history or as an episode."""
    return not earlier.keys().isdisjoint(turn.trace.episodes) or any(
        it.speaker_id == turn.speaker_id and 0 < turn.position - it.position <= _HISTORY
        for it in earlier.values()
    )
