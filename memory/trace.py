"""The stored record of how a reply came about.

Every field that can hold a person's words is marked with a kind of `Words`. Erasure and the export
find text by those marks, so a new field is covered as soon as it is marked.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict


class Words(Enum):
    """The kinds of text in a trace that can repeat what a person said."""

    KNOWN_FACT = auto()
    """A fact that was in memory before the turn. It may have come from anyone's message."""
    NEW_FACT = auto()
    """A fact that this turn added."""
    DRAFT = auto()
    """Text that the generator wrote and that was never sent. It can repeat anything in a prompt."""
    EARLIER_REPLY = auto()
    """A reply that was sent to the same message before."""


@dataclass(frozen=True)
class Quote:
    """One piece of marked text in a trace."""

    words: Words
    text: str
    fact_id: int | None = None
    """The id of the stored fact whose text this is, where the trace has it."""


class Record(BaseModel):
    """A trace or a part of one. A marked field is a string or a list of strings."""

    model_config = ConfigDict(frozen=True)

    def quotes(self) -> Iterator[Quote]:
        """Yields all the marked text in this record and in the records within it."""
        for name, value in self:
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, Record):
                    yield from item.quotes()
                elif quote := self._quote(name, item):
                    yield quote

    def rewritten(self, rewrite: Callable[[Quote], str]) -> Self:
        """Returns a copy in which each piece of marked text is what `rewrite` makes of it."""

        def new(name: str, item: Any) -> Any:
            if isinstance(item, list):
                return [new(name, each) for each in item]
            if isinstance(item, Record):
                return item.rewritten(rewrite)
            return rewrite(quote) if (quote := self._quote(name, item)) else item

        return self.model_copy(update={name: new(name, value) for name, value in self})

    def without(self, unwanted: Callable[[Quote], bool]) -> Self:
        """Returns a copy whose lists lack every entry that holds unwanted text of its own."""

        def kept(name: str, items: list[Any]) -> Iterator[Any]:
            for item in items:
                if isinstance(item, Record):
                    if not any(map(unwanted, (rest := item.without(unwanted)).quotes())):
                        yield rest
                elif not ((quote := self._quote(name, item)) and unwanted(quote)):
                    yield item

        lists = {name: list(kept(name, value)) for name, value in self if isinstance(value, list)}
        return self.model_copy(update=lists)

    def _quote(self, field: str, value: Any) -> Quote | None:
        words = marks(type(self)).get(field)
        return Quote(words, value, getattr(self, "id", None)) if words else None


@cache
def marks(record: type[Record]) -> dict[str, Words]:
    """Returns the kind of words in each marked field of `record`."""
    return {
        name: mark
        for name, field in record.model_fields.items()
        for mark in field.metadata
        if isinstance(mark, Words)
    }


class KnownFact(Record):
    id: int | None = None
    kind: str
    text: Annotated[str, Words.KNOWN_FACT]


class UsedFact(KnownFact):
    score: float


class RestoredFact(KnownFact):
    ended_by: int | None = None
    """The turn that had ended it."""


class AddedFact(Record):
    id: None = None
    """A trace is written before its turn's facts are stored, so they have no ids yet."""
    kind: str
    text: Annotated[str, Words.NEW_FACT]
    replaces: list[KnownFact] = []


class RejectedDraft(Record):
    text: Annotated[str, Words.DRAFT]
    against: Annotated[str, Words.KNOWN_FACT]
    score: float


class Trace(Record):
    """A new field needs a default, so that traces which were stored without it still open."""

    version: Literal[1] = 1
    """Goes up when a field changes its meaning. A trace that was stored without one has 1."""
    safeguard: str | None = None
    """The concern for which a safeguard answered in the persona's place."""
    used: list[UsedFact] = []
    episodes: list[int] = []
    """The ids of the earlier turns that the prompt recalled."""
    added: list[AddedFact] = []
    unnoted: bool = False
    """Whether the facts that the message and the reply tell are still to be drawn."""
    taken_back: list[KnownFact] = []
    """The facts that the message took back, as "just kidding" does."""
    restored: list[RestoredFact] = []
    retracts: list[int] = []
    """The ids of the earlier turns that it took back."""
    retracted: bool = False
    """Whether a later message took this one back."""
    asks_to_forget: bool = False
    erased: bool = False
    """Whether something was deleted at the message's request, which nothing can undo."""
    rejected: list[RejectedDraft] = []
    avoided: Annotated[list[str], Words.EARLIER_REPLY] = []
    """The replies to this message that the person turned down."""
    bank_score: float | None = None
    contradiction: float = 0.0
    models: dict[str, str] = {}
    seed: int = 0
    timings: dict[str, float] = {}
    """Milliseconds by stage."""
    arm: str | None = None
    """The side of the A/B test that the conversation was on."""
    medium: str | None = None
    """What the message came as or with, if it wasn't typed text alone: a voice, a picture…"""
    cue: str | None = None
    """Why the character wrote first, if it did. The turn's message is then empty."""
    reminders: str | None = None
    """What was done about reminders, if the reply is a fixed line about them."""
    quoted: bool = False
    """Whether the prompt held a message that this one replied to."""
    is_reply: bool = False
    """Whether it replied to a message, even to one that the prompt didn't hold."""
    reviewable: bool = False
    """Whether the privacy policy of the time let admins read the exchange when reviewing it."""
    used_erased: bool = False
    """Whether the prompt held a fact that has since been erased, which the reply may repeat."""

    @property
    def in_character(self) -> bool:
        return self.safeguard is None
