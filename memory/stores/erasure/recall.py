"""Keeping a deleted fact from coming back through the turns that told it."""

from collections.abc import Collection

from sqlalchemy import any_
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlmodel import cast, col, func, literal_column, select, update

from memory.stores.passages import Passages
from memory.stores.store import Store, ids
from memory.stores.vocabulary import Vocabulary
from memory.tables.chats import StoredTurn
from memory.tables.facts import FactKind, StoredFact

_HISTORY = 8
"""For how many turns a prompt can hold an earlier one."""


class RecalledCopies(Store):
    async def forget(self, fact: StoredFact) -> None:
        """Hides from prompts the fact's own turn, and those that say the same.

        Such a turn has over half of the fact's main words, or has any of them and was shown the
        fact or a hidden turn. The turns stay stored.
        """
        source = await self._session.get(StoredTurn, fact.turn_id) if fact.turn_id else None
        vocabulary = Vocabulary(self._session)
        await vocabulary.learn([fact.text, _said(source) if source else ""])
        main = vocabulary.stems(fact.text)
        if source:  # A date that was written into the fact is in no message.
            main = main & vocabulary.stems(_said(source)) or main
        main = main - await vocabulary.small_talk() or main
        speaker_id = fact.speaker_id if fact.kind is FactKind.USER else None
        turns = await self._with_any(main, fact.conversation_id, speaker_id)
        await vocabulary.learn(map(_said, turns))
        hidden = {source.id: source} if source else {}
        for turn in turns:
            shared = main & vocabulary.stems(_said(turn))
            if 2 * len(shared) > len(main) or (shared and _was_shown(turn, fact, hidden)):
                hidden[turn.id] = turn
        await self.hide(hidden)

    async def forget_subject(
        self, conversation_id: int, speaker_id: int, subject: Collection[str]
    ) -> None:
        """Hides the speaker's turns whose message has over half of these words."""
        vocabulary = Vocabulary(self._session)
        await vocabulary.learn(subject)
        main = vocabulary.stems(*subject)
        turns = await self._with_any(main, conversation_id, speaker_id)
        await vocabulary.learn(turn.message for turn in turns)
        await self.hide(
            [it.id for it in turns if 2 * len(main & vocabulary.stems(it.message)) > len(main)]
        )

    async def hide(self, turn_ids: Collection[int]) -> None:
        await self._session.exec(
            update(StoredTurn)
            .where(col(StoredTurn.id) == any_(ids("turns")))
            .values(forgotten=True),
            params={"turns": list(turn_ids)},
            execution_options={"synchronize_session": "fetch"},
        )
        await Passages(self._session).drop(turn_ids)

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


def _was_shown(turn: StoredTurn, fact: StoredFact, hidden: dict[int, StoredTurn]) -> bool:
    return (
        any(quote.fact_id == fact.id for quote in turn.trace.quotes())
        or not hidden.keys().isdisjoint(turn.trace.episodes)
        or any(
            it.speaker_id == turn.speaker_id and 0 < turn.position - it.position <= _HISTORY
            for it in hidden.values()
        )
    )
