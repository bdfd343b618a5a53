"""Chats on real people's messages and on written scenes, for a grader to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median

from pydantic import BaseModel

from agent.corpora import Dialogue
from agent.errors import CorpusError
from agent.evaluation import Figures, read_script, share
from agent.evaluation.bots import Bot, Persona, ask, side_by_side
from agent.evaluation.transcripts import Said, by_group
from agent.text import language_of


class Message(BaseModel):
    say: str
    check: str = ""


class Scene(BaseModel):
    persona: str
    messages: list[Message]
    group: str = ""
    """What it counts towards, if not the scenes in its persona's language."""


class Script(BaseModel):
    """The layout of `cases/talk.yaml`."""

    personas: list[Persona]
    scenes: list[Scene]

    @classmethod
    def read(cls, path: Path) -> "Script":
        return read_script(cls, path)


@dataclass(frozen=True)
class Chat:
    group: str
    persona: Persona
    messages: Sequence[Message]


def scene_chats(script: Script) -> Iterator[Chat]:
    personas = {persona["name"]: persona for persona in script.personas}
    for scene in script.scenes:
        if (persona := personas.get(scene.persona)) is None:
            raise CorpusError(f"A scene names {scene.persona}, who isn't among the personas")
        group = scene.group or persona.get("language", "en")
        yield Chat(f"scenes, {group}", persona, scene.messages)


def corpus_chats(
    script: Script, group: str, dialogues: Sequence[Dialogue], turns: int
) -> Iterator[Chat]:
    """Gives each dialogue's first speaker to a persona of our own world who shares the language."""
    talks = [[u.text for u in d.utterances if u.speaker == 0][:turns] for d in dialogues]
    language = language_of(" ".join(text for talk in talks for text in talk))
    everyday = [persona for persona in script.personas if not persona.get("scenario")]
    fitting = [it for it in everyday if it.get("language", "en") == language] or script.personas
    for talk, persona in zip(talks, cycle(fitting), strict=False):
        yield Chat(group, persona, [Message(say=text) for text in talk])


def play(chats: Sequence[Chat], bot: Bot) -> list[Said]:
    def one(number: int) -> Iterator[Said]:
        chat = chats[number]
        # Counted within its group, so that runs with and without the scenes can be compared.
        name = f"{chat.group} {sum(it.group == chat.group for it in chats[:number])}"
        for message in chat.messages:
            yield ask(bot, chat.persona, name, message.say, chat.group, message.check)

    return side_by_side(one, range(len(chats)))


def figures(said: Sequence[Said]) -> dict[str, Figures]:
    """Returns, by group, what can be counted without a grader."""
    return {
        group: {
            "replies": len(rows),
            "median words": median(len(each.reply.split()) for each in rows),
            "end in mid-sentence": share(each.reply[-1].isalnum() for each in rows),
            "had a draft blocked": share(bool(each.turn["rejected"]) for each in rows),
            "fell back on a stock line": share(each.turn["route"] == "fallback" for each in rows),
        }
        for group, rows in by_group(said).items()
    }
