"""Scenes: written chats with a persona, each message with its notes and its reply's plan.

docs/training.md describes the layout.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zlib import crc32

from agent.character import Character, Length
from agent.corpora.records import blocks, each, numbered_lines
from agent.dates import as_of
from agent.dialogue import Episode, Fact, Kind, Line, Turn
from agent.errors import CorpusError
from agent.generation.tuned.plans import Intent, Plan
from agent.languages import reply_language
from agent.profile import TUNED
from agent.protocols import Draft, Prompt
from agent.text import sentences

_FIRST_DAY = datetime(2026, 1, 1, 12, tzinfo=UTC)
_DAYS = 1000
"""A scene without a date is set on one of so many days."""


@dataclass(frozen=True)
class SceneTurn:
    prompt: Prompt
    told: tuple[str, ...]
    """What the message newly says of the user."""
    intent: Intent | None = None
    replies: tuple[Draft, ...] = ()
    """Each with what it newly says of the persona. The chat goes on from the first."""
    untold: tuple[str, ...] = ()
    """Notes on the message that are tempting and false. Only the checker learns from them."""


Scene = list[SceneTurn]


def read_scenes(path: Path) -> list[Scene]:
    scenes = []
    for block in blocks(numbered_lines(path)):
        reader = _Reader(_FIRST_DAY + timedelta(crc32(block[0][1].encode()) % _DAYS))
        each(path, block, reader.take)
        if not reader.turns:
            raise CorpusError(f"{path}, line {block[0][0]}: the scene has no U: line")
        scenes.append(reader.turns)
    return scenes


class _Reader:
    def __init__(self, now: datetime) -> None:
        self.turns: Scene = []
        self._now = now
        self._chat = Prompt(())
        """The persona, and the lines that the next message follows."""

    def take(self, line: str) -> None:
        key, _, value = (part.strip() for part in line.partition(":"))
        text, *rest = (part.strip() for part in value.split(" | "))
        chat = self._chat
        match kind := key.lower():
            case "facts":
                self._chat = replace(chat, opening=[*chat.opening, *map(Fact, sentences(value))])
            case "speaker":
                self._chat = replace(chat, speaker=value)
            case "date":
                self._now = datetime.fromisoformat(value).replace(hour=12, tzinfo=UTC)
            case "later":  # What came before is only history, since the prompt has a new date.
                self._now, self.turns = self._now + timedelta(int(value)), []
            case "u" | "or" | "forwarded" | "picture":
                self._message(kind, text, tuple(rest))
            case "not":
                self._amend(untold=(text, *rest))
            case "own" | "told" | "ended":
                whose = Kind.IMPROVISED if kind == "own" else Kind.USER
                facts = [Fact(it, whose, past=kind == "ended") for it in [text, *rest]]
                asked = self._last.prompt
                self._amend(prompt=replace(asked, facts=[*asked.facts, *self._shown(facts)]))
            case "ago":
                (message, reply), asked = rest, self._last.prompt
                episode = Episode(message, reply, self._now - timedelta(int(text)))
                self._amend(prompt=replace(asked, episodes=[*asked.episodes, episode]))
            case "b" | "or b":
                self._reply(Draft(text, claims=tuple(rest)), goes_on=kind == "b")
            case _ if kind in list(Plan):
                if self._last.intent:
                    raise ValueError("the message has a plan already")
                self._amend(intent=Intent(Plan(kind), value))
            case _:
                self._chat = replace(chat, character=_with_trait(chat.character, kind, value))

    def _message(self, kind: str, text: str, told: tuple[str, ...]) -> None:
        chat, unseen = self._chat, kind if kind == "picture" else ""
        said = Line(text, at=self._now, forwarded=kind == "forwarded", unseen=unseen)
        language = reply_language(Turn(text, chat.lines, chat.character), TUNED)
        asked = replace(chat, lines=[*chat.lines, said], now=self._now, language=language)
        self.turns.append(SceneTurn(asked, told))
        if kind != "or":
            self._chat = replace(chat, lines=asked.lines)

    def _reply(self, draft: Draft, *, goes_on: bool) -> None:
        lines = self._chat.lines
        if lines:
            answered = self._last.prompt.lines[-1]
            if not any(answered is line for line in lines[-2:]):
                raise ValueError("a reply must follow its U: line, with no or: line between")
            self._amend(replies=(*self._last.replies, draft))
        if goes_on:
            said = Line(draft.reply, by_bot=True, at=self._now)
            self._chat = replace(self._chat, lines=[*lines, said])

    def _shown(self, facts: list[Fact]) -> list[Fact]:
        return [as_of(fact, self._now) for fact in facts]

    @property
    def _last(self) -> SceneTurn:
        if not self.turns:
            raise ValueError("this line must follow a message")
        return self.turns[-1]

    def _amend(self, **parts: object) -> None:
        self.turns[-1] = replace(self._last, **parts)  # type: ignore[arg-type]


def _with_trait(character: Character, trait: str, value: str) -> Character:
    match trait:
        case "name" | "style" | "scenario" | "language":
            return replace(character, **{trait: value})  # type: ignore[arg-type]
        case "length":
            return replace(character, reply_length=Length(value.lower()))
        case "fixed":
            return replace(character, fixed_language=value.lower() == "yes")
        case "example":
            said, _, reply = (part.strip() for part in value.rpartition("=>"))
            return replace(character, examples=[*character.examples, (said, reply)])
    raise ValueError(f"a line can't open with “{trait[:30]}”")
