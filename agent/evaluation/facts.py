"""Whether what the bot stores of a user is true, current and dated, and whether it invents a past.

The chats are played here. A grader judges the answers on one sheet, and the facts on another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

from pydantic import BaseModel, NaiveDatetime, model_validator

from agent.corpora import Dialogue
from agent.errors import CorpusError
from agent.evaluation import Figures, read_script, talk
from agent.evaluation.bots import Bot, Persona, ask, side_by_side
from agent.evaluation.transcripts import Said, by_group
from agent.history import MAX_EXCHANGES

_PAUSE = timedelta(minutes=1)


class Message(talk.Message, extra="forbid"):
    states: Sequence[str] = ()
    """The lasting facts that it states of the user."""
    case: str = ""
    """Joins a question to the messages that it asks about."""
    at: NaiveDatetime | None = None
    """By the user's clock. By default it is a minute after the one before, or else now."""
    forwarded: bool = False


class Scene(BaseModel):
    persona: str
    messages: list[Message]

    @model_validator(mode="after")
    def _asks_of_memory(self) -> Self:
        """An answer that is still in the prompt's history would say nothing about memory."""
        told: dict[str, int] = {}
        for number, message in enumerate(self.messages):
            if not (case := message.case):
                continue
            if not message.check:
                told[case] = number
            elif number - told.get(case, number) <= MAX_EXCHANGES:
                raise ValueError(
                    f"“{case}” must be asked about over {MAX_EXCHANGES} messages after it is told"
                )
        return self

    @model_validator(mode="after")
    def _fill_in_times(self) -> Self:
        before: datetime | None = None
        for number, message in enumerate(self.messages):
            if message.at and number and (before is None or message.at < before):
                raise ValueError("times must begin with the first message, and run forwards")
            message.at = before = message.at or (before + _PAUSE if before else None)
        return self


@dataclass(frozen=True)
class Chat:
    part: str
    persona: Persona
    messages: Sequence[Message]


class Script(BaseModel):
    """The layout of `cases/facts.yaml`."""

    personas: list[Persona]
    parts: dict[str, list[Scene]]

    @classmethod
    def read(cls, path: Path) -> "Script":
        return read_script(cls, path)

    def chats(self, parts: Sequence[str] = ()) -> Iterator[Chat]:
        """Yields the chats of the parts that are named, or else of all."""
        personas = {persona["name"]: persona for persona in self.personas}
        for part in dict.fromkeys(parts or self.parts):
            if part not in self.parts:
                raise CorpusError(f"There is no part “{part}”. Try: {', '.join(self.parts)}")
            for scene in self.parts[part]:
                if scene.persona not in personas:
                    raise CorpusError(f"A chat names {scene.persona}, who isn't among the personas")
                yield Chat(part, personas[scene.persona], scene.messages)

    def corpus_chats(self, part: str, dialogues: Sequence[Dialogue], turns: int) -> Iterator[Chat]:
        """Nobody has listed what these messages state, so only what is stored can be graded."""
        cast = talk.Script(personas=self.personas, scenes=[])
        for chat in talk.corpus_chats(cast, part, dialogues, turns):
            yield Chat(part, chat.persona, [Message(say=it.say) for it in chat.messages])


def play(chats: Sequence[Chat], bot: Bot) -> list[Said]:
    """Starts the longest chats first, so that none is left to run alone at the end."""

    def one(number: int) -> Iterator[Said]:
        chat = chats[number]
        name = f"{chat.part} {number}"
        for it in chat.messages:
            said = ask(
                bot,
                chat.persona,
                name,
                it.say,
                chat.part,
                it.check or None,
                sent_at=it.at,
                forwarded=it.forwarded,
            )
            script = it.model_dump(mode="json", include={"states", "case", "at", "forwarded"})
            yield replace(said, turn={**said.turn, **script})

    return side_by_side(one, sorted(range(len(chats)), key=lambda n: -len(chats[n].messages)))


def figures(said: Sequence[Said]) -> dict[str, Figures]:
    """Returns, by part, how much there is to grade."""
    return {
        part: {
            "turns": len(rows),
            "questions": sum(each.graded for each in rows),
            "facts stated": sum(len(each.turn["states"]) for each in rows),
            "facts stored": sum(len(each.turn["user_facts_stored"]) for each in rows),
            "facts ended": sum(len(each.turn["user_facts_ended"]) for each in rows),
        }
        for part, rows in by_group(said).items()
    }
