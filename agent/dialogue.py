"""What goes into a turn and what comes out of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from agent.character import Character

Vector = NDArray[np.float32]
"""One unit-length embedding, or a matrix of them, one a row."""


class Mode(StrEnum):
    """Whether the generator answers from what is known, writes a fact first, or chooses."""

    MODEL = "model"
    GMK = "gmk"
    HYBRID = "hybrid"


class System(StrEnum):
    """The five ways to reach a reply that Matveev et al. compare."""

    PLAIN = "plain"
    RETRIEVE_REFINE = "retrieve-refine"
    PERSONIFIER = "personifier"
    GENERATE_RETRIEVE = "generate-retrieve"
    RETRIEVE_REFINE_KG = "retrieve-refine-kg"


class Route(StrEnum):
    RETRIEVED = "retrieved"
    GENERATED = "generated"
    FALLBACK = "fallback"


class Kind(StrEnum):
    """Whose fact it is, and who set it."""

    CANON = "canon"
    IMPROVISED = "improvised"
    USER = "user"


OWN = (Kind.CANON, Kind.IMPROVISED)
"""The kinds of fact that are about the persona."""


@dataclass(frozen=True)
class Fact:
    """A first-person sentence or, with a `key`, the value of one profile entry."""

    text: str
    kind: Kind = Kind.CANON
    key: str | None = None
    id: int | None = None
    at: datetime | None = field(default=None, compare=False)
    """When it was said."""
    turn_id: int | None = field(default=None, compare=False)
    """The turn in which it was said."""
    past: bool = field(default=False, compare=False)
    """Whether it is a user's fact that a newer one has ended."""
    ended_by: int | None = field(default=None, compare=False)
    """The turn in which that one was said."""
    displaced_by: int | None = field(default=None, compare=False)
    """That one's id, if it was written with a command and so has no turn."""

    def __str__(self) -> str:
        """The form that is embedded, prompted with and shown."""
        return f"{self.key}: {self.text}" if self.key else self.text


class Reason(StrEnum):
    """Why the character writes first."""

    REMINDER = "reminder"
    CHECK_IN = "check-in"


@dataclass(frozen=True)
class Cue:
    """What the character writes first about. It stands in a prompt where a message would."""

    reason: Reason
    about: str
    """The user's words for a reminder, or the fact of theirs that a check-in asks after."""


@dataclass(frozen=True)
class Line:
    """One message of a conversation."""

    text: str
    by_bot: bool = False
    at: datetime | None = field(default=None, compare=False)
    forwarded: bool = False
    unseen: str = ""
    """What came with it that the character can't see, such as "picture"."""
    cue: Cue | None = None


@dataclass(frozen=True)
class Episode:
    """An earlier exchange with the same speaker in the same conversation.

    Of a long message or reply, it holds the part that was asked about.
    """

    message: str
    reply: str
    at: datetime | None = None
    """When the message was sent, in the speaker's time zone."""
    id: int | None = None
    """That of the stored turn."""


@dataclass(frozen=True)
class Passage:
    """A short message or reply, or a piece of a long one. Earlier talk is searched by these."""

    turn_id: int
    position: int
    """Counts the speaker's exchanges, from 1."""
    part: int
    """Counts the exchange's passages."""
    by_bot: bool
    text: str
    at: datetime | None = None


@dataclass(frozen=True)
class Referent:
    """What "that" may mean: an exchange or, with no turn, a fact written with a command."""

    turn_id: int | None
    facts: Sequence[Fact] = ()
    """That fact, or those of the speaker's that the reply was given."""
    message: str = ""
    reply: str = ""
    recalled: Sequence[int] = ()
    """The turns that the reply was given as episodes."""


@dataclass(frozen=True)
class Turn:
    """A message to answer, with the conversation that led to it, oldest line first."""

    message: str
    history: Sequence[Line] = ()
    character: Character = field(default_factory=Character)
    mode: Mode = Mode.HYBRID
    system: System = System.RETRIEVE_REFINE_KG
    seed: int = 0
    avoid: Sequence[str] = ()
    """Replies to this message that the user has turned down."""
    forwarded: bool = False
    """Whether the message holds someone else's words, which say nothing about the user."""
    unseen: str = ""
    """What came with the message that the character can't see."""
    now: datetime | None = None
    """When the message was sent, in the speaker's time zone."""
    given_facts: Sequence[Fact] | None = None
    """Facts to ground on in place of retrieved ones, as when a corpus says which a reply used."""
    speaker: str = ""
    """In a group, the name that the speaker goes by. It is their own text."""
    out_of_view: int = 0
    """How many of the speaker's exchanges precede those shown whole. Episodes are among them."""
    quoted: str = ""
    """The line that the message replies to, if that was said before `history` began."""
    cue: Cue | None = None
    """Set when the character writes first. The message is then empty."""
    referents: Sequence[Referent] = ()
    """What a "just kidding" may mean, likeliest first."""
    last_talk: datetime | None = None
    """When the speaker wrote before their latest long pause, if that was within a few turns."""
    staying: Sequence[Line] | None = None
    """What the next turn's history will hold before this exchange, if that is to be prepared."""

    @property
    def lines(self) -> list[Line]:
        said = Line(self.message, False, self.now, self.forwarded, self.unseen, self.cue)
        return [*self.history, said]


@dataclass(frozen=True)
class ScoredFact:
    fact: Fact
    score: float


@dataclass(frozen=True)
class NewFact:
    """A fact to store, and the user facts that it retires in the same transaction."""

    fact: Fact
    vector: Vector = field(repr=False, compare=False)
    replaces: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Retraction:
    """What the speaker takes back or, if it `erases`, has asked to be deleted."""

    erases: bool = False
    facts: tuple[Fact, ...] = ()
    restored: tuple[Fact, ...] = ()
    """The facts that those had ended, and that hold again."""
    turn_ids: frozenset[int] = frozenset()
    """The turns that told of it, which are recalled no more."""
    subjects: tuple[tuple[str, ...], ...] = ()
    """Any other turn whose message has most of the words of one of these tells of it too."""
    is_whole: bool = True
    """Whether all that the message names was found."""


@dataclass(frozen=True)
class Rejection:
    """A reply or a made-up fact that the filter stopped, and the fact that it contradicted."""

    text: str
    against: str
    score: float


@dataclass
class Outcome:
    """The reply, what to store, and how both came about."""

    reply: str
    route: Route
    mode: Mode
    system: System
    seed: int
    used: list[ScoredFact] = field(default_factory=list)
    added: list[NewFact] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    bank_score: float | None = None
    contradiction: float = 0.0
    """The filter's score for the reply that was sent."""
    models: dict[str, str] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)
    """Milliseconds by stage."""
    episodes: list[Episode] = field(default_factory=list)
    """The earlier exchanges that the generator was shown."""
    retraction: Retraction | None = None
    """It is carried out before `added` is stored."""
    unnoted: bool = False
    """Whether the facts that the message and the reply tell are still to be drawn."""
