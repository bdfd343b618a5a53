"""Where the agent meets its memory and its three models.

All calls block. The models may be called from several threads at once.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Protocol, runtime_checkable

from agent.character import Character
from agent.dialogue import Episode, Fact, Kind, Line, Mode, Passage, Turn, Vector
from agent.profile import Profile


class ModelError(Exception):
    """A model won't load or answer. The message is one line, fit to show to an operator."""


class ModelUnavailableError(ModelError):
    """A model's server can't answer now, but may later: it is down, slow or over its quota."""


@dataclass(frozen=True)
class Lookup:
    """A search among a speaker's earlier exchanges."""

    words: Sequence[str]
    """Each is looked for by its stem."""
    vector: Vector
    meaning: float
    """The weight of a cosine, beside the inverse document frequency of each word that matches."""
    among: int
    """Only this many of the first exchanges are searched."""
    period: tuple[datetime, datetime] | None = None
    """What was said from the one time up to the other is likelier to be wanted."""


@dataclass(frozen=True)
class Match:
    passage: Passage
    cosine: float
    words: Collection[int]
    """The places, among the lookup's words, of those that the passage has."""


@dataclass(frozen=True)
class Matches:
    """The passages that may answer a lookup, with those of the exchanges next to them."""

    matches: Sequence[Match] = ()
    total: int = 0
    """How many passages were searched."""
    counts: Sequence[int] = ()
    """How many of those have each of the lookup's words."""


class Recall(Protocol):
    """What one speaker's turn in one conversation may see. Searches give cosines, best first."""

    def facts(self, query: Vector, kinds: Collection[Kind], limit: int) -> list[tuple[Fact, float]]:
        """The nearest active facts of these kinds."""

    def past(self, query: Vector, limit: int) -> list[tuple[Fact, float]]:
        """The nearest of the speaker's facts that newer ones have ended."""

    def opening(self, limit: int) -> list[Fact]:
        """The first facts of canon that an admin wrote, which say who the persona is."""

    def replies(self, query: Vector, limit: int) -> list[tuple[str, float]]:
        """The nearest lines of the reply bank in the conversation's language."""

    def episodes(self, lookup: Lookup) -> Matches:
        """Passages of the speaker's earlier exchanges, in any order."""


class Search(StrEnum):
    """What a query is looking for."""

    REPLY = "reply"
    FACT = "fact"
    """Facts that a reply to the context needs."""
    RELATED = "related"
    """Facts that a statement could repeat or contradict."""


class Encoder(Protocol):
    """The retriever. Its thresholds are on the paper's scale, (cos + 1) x 10."""

    name: str
    """Changes whenever the vectors do."""
    dimensions: int
    reply_threshold: float
    fact_threshold: float

    def candidates(self, texts: Sequence[str]) -> Vector:
        """Vectors to store, for facts (as `str(fact)`) and bank lines."""

    def queries(self, texts: Sequence[str], search: Search) -> Vector:
        """Vectors to search with."""


@dataclass(frozen=True)
class Answer:
    """Someone's words, with the other person's line that they answer."""

    question: str
    words: str


Said = str | Answer
Premise = Said | Mapping[str, str]
"""A sentence, an answer, or a key-value profile."""


def answering(question: str, words: str) -> Said:
    return Answer(question, words) if question.strip() else words


def words_of(said: Said) -> str:
    return said.words if isinstance(said, Answer) else said


def question_of(said: Said) -> str:
    return said.question if isinstance(said, Answer) else ""


@dataclass(frozen=True)
class Comparison:
    """How a text stands to a premise. The first three probabilities sum to one."""

    entailed: float = 0.0
    contradicted: float = 0.0
    irrelevant: float = 1.0
    restated: float = 0.0
    """That the text holds nothing which the premise doesn't."""


class Checker(Protocol):
    name: str
    threshold: float
    """The probability of contradiction from which a text is blocked."""
    borne_out: float
    """The probability of `restated` from which a fact follows from what was said."""
    surely_borne_out: float
    """The same, for a fact from a note-taker that often errs."""

    def compare(self, pairs: Sequence[tuple[Premise, Said]]) -> list[Comparison]: ...


@dataclass(frozen=True)
class Prompt:
    """All that a generator gets. `facts` holds the persona's and the user's, best first."""

    lines: Sequence[Line]
    facts: Sequence[Fact] = ()
    mode: Mode = Mode.HYBRID
    language: str = "en"
    template: str | None = None
    """A retrieved reply to put into the persona's words (Retrieval and Personifier)."""
    character: Character = field(default_factory=Character)
    opening: Sequence[Fact] = ()
    """The facts that are in every prompt of this persona."""
    now: datetime | None = None
    episodes: Sequence[Episode] = ()
    """Exchanges from before `lines` that the message looks back to, best first. Usually none."""
    speaker: str = ""
    """In a group, the name that the speaker goes by. It is their own text."""
    of_user: bool | None = None
    """Whether the message asks about the user's life, if its wording makes that plain."""
    unremembered: bool = False
    """Whether the message asks about the user or earlier talk, and memory has no sure answer."""
    by_the_clock: str = ""
    """The answer, if the message asks only for the date, the time or when the two last talked."""
    age: Sequence[Fact] = ()
    """Facts that may tell either side's age. They are for refusals, and no reply sees them."""
    background: Sequence[Fact] = ()
    """The user's earlier facts on the message's subject, for taking notes on it."""

    @classmethod
    def of(cls, turn: Turn, opening: Sequence[Fact]) -> "Prompt":
        """Returns what is known of a turn before anything is searched for."""
        return cls(
            tuple(turn.lines),
            character=turn.character,
            opening=tuple(opening),
            now=turn.now,
            speaker=turn.speaker,
        )

    @property
    def exchange(self) -> tuple[str, str]:
        """The last line's text, and that of the line which it answers, if there is one."""
        return self.lines[-1].text, "".join(line.text for line in self.lines[-2:-1])

    def saying(self, text: str) -> "Prompt":
        """Returns the prompt with other words in its last line."""
        return replace(self, lines=(*self.lines[:-1], replace(self.lines[-1], text=text)))

    def followed_by(self, reply: str) -> "Prompt":
        return replace(self, lines=(*self.lines, Line(reply, by_bot=True)))


@dataclass(frozen=True)
class Sampling:
    """`count` candidates: sampled, greedy at temperature 0, or the best beams."""

    count: int = 1
    temperature: float = 0.0
    seed: int = 0
    beams: bool = False


@dataclass(frozen=True)
class Draft:
    """An unchecked reply."""

    reply: str
    written: str | None = None
    """The fact that was made up before the reply."""
    claims: tuple[str, ...] = ()
    """What the reply says of the persona beyond the prompt's facts and `written`."""


class NoteTaker(Protocol):
    def claims(self, prompt: Prompt) -> list[str]:
        """The first-person facts that the prompt's last line states of its writer, unchecked."""


@runtime_checkable
class Rereader(NoteTaker, Protocol):
    def claims_again(self, prompt: Prompt) -> list[str]:
        """The same for a user's line, by another method, which makes other mistakes."""


class Generator(NoteTaker, Protocol):
    name: str
    profile: Profile

    def draft(self, prompt: Prompt, sampling: Sampling) -> list[Draft]: ...


@runtime_checkable
class Judge(Protocol):
    """A generator that can also give the filter a second opinion."""

    def yes_odds(self, instruction: str, case: str) -> float: ...


@runtime_checkable
class Preparer(Protocol):
    """A generator that can do some of the next turn's work while its user types."""

    def prepare(self, prompt: Prompt, instructions: Sequence[str]) -> None:
        """Returns at once. A message will follow `prompt`, and may bring questions for a judge."""
