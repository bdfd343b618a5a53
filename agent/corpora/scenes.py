"""Scenes: written chats with a persona, each turn with what it recalls, makes up and notes.

docs/training.md describes the layout.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zlib import crc32

from agent.character import Character, Length
from agent.corpora.records import blocks, each, numbered_lines
from agent.dialogue import Cue, Episode, Fact, Kind, Line, Reason, Turn
from agent.errors import CorpusError
from agent.generation.tuned.sequence import Plan
from agent.languages import reply_language
from agent.profile import TUNED
from agent.protocols import Draft, Prompt
from agent.text import sentences

_FIRST_DAY = datetime(2026, 1, 1, 12, tzinfo=UTC)
_DAYS = 1000
"""A scene without a date is set on one of so many days."""
_PLANS = {"or": Plan.ANSWER, "or g": Plan.INVENT, "or n": Plan.DENY}


@dataclass(frozen=True)
class SceneTurn:
    prompt: Prompt
    told: tuple[str, ...]
    """What the message newly says of the user."""
    plan: Plan | None
    """None where it is open, as when a reply makes something up with no fact before it."""
    draft: Draft | None = None
    """None for a message that teaches only those two things, at a fraction of the cost."""


Scene = list[SceneTurn]


def read_scenes(path: Path) -> list[Scene]:
    scenes = []
    for block in blocks(numbered_lines(path)):
        reader = _Reader(_FIRST_DAY + timedelta(crc32(block[0][1].encode()) % _DAYS))
        each(path, block, reader.take)
        if not reader.turns:
            raise CorpusError(f"{path}, line {block[0][0]}: the scene has no U: line with its B:")
        scenes.append(reader.turns)
    return scenes


class _Reader:
    def __init__(self, now: datetime) -> None:
        self.turns: Scene = []
        self._now = now
        self._prompt = Prompt(())
        self._told: tuple[str, ...] = ()
        self._written: str | None = None
        self._denies = False

    def take(self, line: str) -> None:
        key, _, value = (part.strip() for part in line.partition(":"))
        text, *rest = (part.strip() for part in value.split(" | "))
        prompt = self._prompt
        match key.lower():
            case "facts":
                self._set(opening=[*prompt.opening, *map(Fact, sentences(value))])
            case "speaker":
                self._set(speaker=value)
            case "date":
                self._now = datetime.fromisoformat(value).replace(hour=12, tzinfo=UTC)
            case "later":  # What came before is only history, since the prompt has a new date.
                self._now, self.turns = self._now + timedelta(int(value)), []
            case "u" | "forwarded" | "picture" as kind:
                unseen = kind if kind == "picture" else ""
                said = Line(text, at=self._now, forwarded=kind == "forwarded", unseen=unseen)
                self._set(lines=[*prompt.lines, said], now=self._now)
                self._told = tuple(rest)
            case "reminder" | "check-in" as reason:
                said = Line("", at=self._now, cue=Cue(Reason(reason), value))
                self._set(lines=[*prompt.lines, said], now=self._now)
                self._told = ()
            case "unremembered":
                self._set(unremembered=value.lower() == "yes")
            case "false premise":
                self._denies = value.lower() == "yes"
            case "or" | "or g" | "or n" as kind:
                other = replace(prompt, lines=[*prompt.lines, Line(text)], now=self._now)
                self.turns.append(SceneTurn(_with_language(other), tuple(rest), _PLANS[kind]))
                self._set(facts=())
            case "own" | "told":
                whose = Kind.USER if key.lower() == "told" else Kind.IMPROVISED
                self._set(facts=[*prompt.facts, *(Fact(it, whose) for it in [text, *rest])])
            case "ago":
                message, reply = rest
                episode = Episode(message, reply, self._now - timedelta(int(text)))
                self._set(episodes=[*prompt.episodes, episode])
            case "draft":
                self._set(template=value)
            case "g":
                self._written = value
            case "b":
                self._reply(Draft(text, self._written, tuple(rest)))
            case trait:
                self._set(character=_with_trait(prompt.character, trait, value))

    def _reply(self, draft: Draft) -> None:
        prompt = self._prompt
        if prompt.lines and not prompt.lines[-1].by_bot:
            asked = _with_language(prompt)
            self.turns.append(SceneTurn(asked, self._told, self._plan(draft), draft))
        lines = [*prompt.lines, Line(draft.reply, by_bot=True, at=self._now)]
        self._set(lines=lines, facts=(), episodes=(), template=None, unremembered=False)
        self._written, self._denies = None, False

    def _plan(self, draft: Draft) -> Plan | None:
        if self._denies or draft.written:
            return Plan.DENY if self._denies else Plan.INVENT
        return None if draft.claims or self._prompt.lines[-1].cue else Plan.ANSWER

    def _set(self, **parts: object) -> None:
        self._prompt = replace(self._prompt, **parts)  # type: ignore[arg-type]


def _with_language(prompt: Prompt) -> Prompt:
    turn = Turn(prompt.lines[-1].text, prompt.lines[:-1], prompt.character)
    return replace(prompt, language=reply_language(turn, TUNED))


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
