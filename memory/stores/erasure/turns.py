"""Taking erased words out of the turns that stay.

A trace quotes the facts that its turn used, and the reply can repeat them. So can the facts that
the turn made up, and later replies, which see the earlier ones. What people typed is never changed.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    SQLColumnExpression,
    Text,
    and_,
    any_,
    cast,
    exists,
    literal,
    true,
)
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH
from sqlmodel import col, func, or_, select
from sqlmodel.ext.asyncio.session import AsyncSession

from memory.stores.facts import ACTIVE, WITHOUT_VECTOR
from memory.stores.passages import Passages
from memory.stores.store import Store
from memory.stores.vocabulary import Vocabulary, names_in
from memory.tables.chats import StoredConversation, StoredTurn, trace_field
from memory.tables.facts import FactKind, StoredFact
from memory.trace import Quote, Words

_HISTORY = 32
"""For how many of a speaker's turns a reply's words are followed. No prompt reaches further."""
_QUOTABLE = 20
"""How many of the person's latest messages in a group an unknown quotation may be."""
_FEW_TEXTS = 8


class TurnCopies(Store):
    """Without a `person_id`, it removes facts from traces and leaves replies as they are."""

    def __init__(
        self, session: AsyncSession, person_id: int | None, conversations: Collection[int]
    ) -> None:
        super().__init__(session)
        self.vocabulary = Vocabulary(session)
        self.redacted: dict[int, set[str]] = {}
        """The stems that were taken out of each turn's reply, by the turn's id."""
        self._person_id = person_id
        self._conversations = conversations
        self._searched: ColumnElement[bool] = true()
        self._stems: set[str] | None = None
        """The stems of the person's own facts. A fact that was made of them also has others."""

    def search_only_last(self, period: timedelta) -> None:
        self._searched = col(StoredTurn.created_at) > func.now() - period

    async def remove(self, facts: Sequence[StoredFact]) -> list[StoredFact]:
        """Removes the facts and their words from turns, and returns the facts made of those."""
        await self.vocabulary.learn(map(str, facts))
        if self._stems is None:
            self._stems = self.vocabulary.stems(*map(str, facts))
        own = {*self._conversations, *filter(None, (fact.conversation_id for fact in facts))}
        in_own = col(StoredConversation.id).in_(own)
        made = await self._remove(facts, in_own)
        # A persona's other conversations have seen its canon, and none of the other facts.
        if canon := [fact for fact in facts if fact.persona_id]:
            playing = col(StoredConversation.persona_id).in_({fact.persona_id for fact in canon})
            made += await self._remove(canon, playing & ~in_own)
        return made

    async def _remove(
        self, facts: Sequence[StoredFact], hearing: ColumnElement[bool]
    ) -> list[StoredFact]:
        """Does the same in the conversations that pass the test `hearing`."""
        names, erased = await self._names(facts, hearing), _Erased(facts)
        made = []
        for conversation_id, first_id in await self._first_affected(facts, names, hearing):
            made += await self._clean(conversation_id, first_id, erased, names)
        return made

    async def _names(self, facts: Sequence[StoredFact], hearing: ColumnElement[bool]) -> set[str]:
        """Returns the names in shared facts that canon doesn't have otherwise.

        A reply that has one of these is taken to repeat the fact, whatever its trace says.
        """
        shared = [fact for fact in facts if fact.kind != FactKind.USER]
        names = {name for fact in shared for name in names_in(str(fact))}
        if not names or self._person_id is None:
            return set()
        playing = select(StoredConversation.persona_id).where(hearing)
        canon = select(StoredFact.text).where(ACTIVE, col(StoredFact.persona_id).in_(playing))
        texts = (await self._session.exec(canon.where(_has(col(StoredFact.text), names)))).all()
        await self.vocabulary.learn(texts)
        usual = self.vocabulary.stems(*texts) | await self.vocabulary.small_talk()
        return {
            name for name in names if (self.vocabulary.stems(name) - usual) & (self._stems or set())
        }

    async def _first_affected(
        self, facts: Sequence[StoredFact], names: Collection[str], hearing: ColumnElement[bool]
    ) -> Sequence[tuple[int, int]]:
        """Returns each conversation that may hold a copy, with the first turn that may."""
        tests = [_quotes_any({str(fact) for fact in facts})]
        if self._person_id is not None:
            in_their_groups = col(StoredTurn.conversation_id).in_(self._conversations)
            tests.append(and_(in_their_groups, trace_field("quoted").as_boolean()))
        if names:
            written = col(StoredTurn.reply).concat(" ").concat(cast(StoredTurn.trace, Text))
            since = min(fact.created_at for fact in facts)
            tests.append(and_(col(StoredTurn.created_at) >= since, _has(written, names)))
        query = select(StoredTurn.conversation_id, func.min(StoredTurn.id)).join(StoredConversation)
        query = query.where(hearing, self._stays(), self._searched, or_(*tests))
        return (await self._session.exec(query.group_by(col(StoredTurn.conversation_id)))).all()

    def _stays(self) -> ColumnElement[bool]:
        if self._person_id is None:
            return true()
        return col(StoredTurn.speaker_id).is_distinct_from(self._person_id)

    async def _clean(
        self, conversation_id: int, first_id: int, erased: "_Erased", names: Collection[str]
    ) -> list[StoredFact]:
        """Goes through a conversation in order, following the words that each reply took up."""
        query = (
            select(StoredTurn)
            .filter_by(conversation_id=conversation_id)
            .where(StoredTurn.id >= first_id, self._stays())
        )
        turns = (await self._session.exec(query.order_by(col(StoredTurn.id)))).all()
        if self._person_id is None:
            for turn in turns:
                erased.unquote(turn)
            return []
        stems, theirs = self.vocabulary.stems, await self._their_turns(conversation_id)
        await self.vocabulary.learn(text for turn in (*turns, *theirs) for text in _texts(turn))
        harmless, named = set(await self.vocabulary.small_talk()), stems(*names)
        in_history: defaultdict[int | None, dict[str, int]] = defaultdict(dict)
        made = []
        for turn in turns:
            harmless |= stems(turn.message)
            history = in_history[turn.speaker_id]
            suspect = (stems(*erased.unquote(turn)) | named) & (self._stems or set())
            suspect |= stems(*_quoted(turn, theirs))
            for shown_id in (turn.quoted_turn_id or 0, *turn.trace.episodes):
                suspect |= self.redacted.get(shown_id, set())
            suspect |= {stem for stem, at in history.items() if turn.position - at <= _HISTORY}
            given = stems(*(quote.text for quote in turn.trace.quotes() if quote.fact_id))
            if repeated := (suspect & stems(*_texts(turn))) - harmless - given:
                history.update(dict.fromkeys(repeated, turn.position))
                made += await self._redact(turn, repeated)
        return made

    async def _their_turns(self, conversation_id: int) -> Sequence[StoredTurn]:
        """Returns the person's turns in a conversation, which others may have quoted."""
        query = select(StoredTurn).filter_by(
            conversation_id=conversation_id, speaker_id=self._person_id
        )
        return (await self._session.exec(query.order_by(col(StoredTurn.id)))).all()

    async def _redact(self, turn: StoredTurn, stems: set[str]) -> list[StoredFact]:
        """Takes words out of a turn, and returns the facts that it made of them."""
        vocabulary = self.vocabulary

        def unwanted(quote: Quote) -> bool:
            if quote.words is Words.EARLIER_REPLY:
                return False
            return quote.words is Words.DRAFT or bool(stems & vocabulary.stems(quote.text))

        made = [
            it.text for it in turn.trace.quotes() if it.words is Words.NEW_FACT and unwanted(it)
        ]
        trace = turn.trace.without(unwanted).rewritten(
            lambda it: vocabulary.redacted(it.text, stems)
        )
        turn.trace = trace.model_copy(update={"used_erased": True})
        turn.reply = vocabulary.redacted(turn.reply, stems)
        turn.encoder = ""  # The scheduled job indexes what is left of it.
        await Passages(self._session).drop([turn.id])
        self.redacted.setdefault(turn.id, set()).update(stems)
        self._stems = stems | (self._stems or set())
        added = select(StoredFact).filter_by(turn_id=turn.id).options(WITHOUT_VECTOR)
        return (
            [fact for fact in await self._session.exec(added) if str(fact) in made] if made else []
        )


class _Erased:
    """Recognises some facts in a trace."""

    def __init__(self, facts: Sequence[StoredFact]) -> None:
        self._ids = {fact.id for fact in facts}
        self._texts = set(map(str, facts))
        self._added = {(fact.turn_id, str(fact)) for fact in facts}

    def unquote(self, turn: StoredTurn) -> list[str]:
        """Takes the facts out of a trace, with drafts that may repeat them. Returns those found."""

        def erased(quote: Quote) -> bool:
            if quote.words is Words.NEW_FACT:
                return (turn.id, quote.text) in self._added
            if quote.words is Words.KNOWN_FACT:
                return quote.fact_id in self._ids if quote.fact_id else quote.text in self._texts
            return False

        trace = turn.trace
        if found := [quote.text for quote in trace.quotes() if erased(quote)]:
            shared = any(it.id in self._ids and it.kind != FactKind.USER for it in trace.used)
            trace = trace.without(lambda quote: erased(quote) or quote.words is Words.DRAFT)
            turn.trace = trace.model_copy(update={"used_erased": trace.used_erased or shared})
        return found


def _quoted(turn: StoredTurn, theirs: Sequence[StoredTurn]) -> list[str]:
    """Returns the person's texts that a turn's message may have replied to."""
    if turn.quoted_turn_id:
        return [
            text for it in theirs if it.id == turn.quoted_turn_id for text in (it.message, it.reply)
        ]
    return (
        [it.message for it in theirs if it.id < turn.id][-_QUOTABLE:] if turn.trace.quoted else []
    )


def _texts(turn: StoredTurn) -> list[str]:
    return [turn.message, turn.reply, *(quote.text for quote in turn.trace.quotes())]


def _quotes_any(texts: Collection[str]) -> ColumnElement[bool]:
    """Tests whether a turn's trace holds any of the texts.

    A JSON path compares each value with each text. With many texts, it is quicker to take the
    values out and look them up, which Postgres does by hash.
    """
    if len(texts) <= _FEW_TEXTS:
        path = cast("strict $.** ? (@ == $texts[*])", JSONPATH)
        return func.jsonb_path_exists(StoredTurn.trace, path, literal({"texts": [*texts]}, JSONB))
    strings = cast('strict $.** ? (@.type() == "string")', JSONPATH)
    value = func.jsonb_path_query(StoredTurn.trace, strings, type_=JSONB).column_valued()
    return exists().where(value == any_(literal([*texts], ARRAY(JSONB))))


def _has(text: SQLColumnExpression[str], names: Iterable[str]) -> ColumnElement[bool]:
    """Tests for any of the names, with any Russian ending."""
    openings = {re.sub("(?<=...)[аяйьо]$", "", name) for name in names}
    return text.regexp_match("|".join(sorted(openings)), flags="i")
