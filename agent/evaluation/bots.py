"""How an evaluation talks to a bot, be it the product or a baseline."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any, Protocol, TypedDict, TypeVar, Unpack

from agent.evaluation.transcripts import Said

Persona = Mapping[str, Any]
"""As a persona file has it."""
Item = TypeVar("Item")

_CHATS_AT_ONCE = 12


class Sending(TypedDict, total=False):
    """How a message was sent, unless the user has just typed it."""

    sent_at: datetime | None
    """By the user's clock, with no time zone."""
    forwarded: bool


class Bot(Protocol):
    def answer(
        self, persona: Persona, chat: str, message: str, **how: Unpack[Sending]
    ) -> Mapping[str, Any]:
        """Returns the turn with its `reply`. A chat that was named before goes on."""


Phase = Callable[[Bot], list[Said]]
Run = Callable[[Phase], tuple[str, list[Said]]]
"""Starts a bot, plays a phase and stops it. Gives the bot's name too."""


def ask(
    bot: Bot,
    persona: Persona,
    chat: str,
    message: str,
    group: str,
    check: str | None = None,
    **how: Unpack[Sending],
) -> Said:
    """The exchange is graded if it has a `check`, even an empty one."""
    turn = dict(bot.answer(persona, chat, message, **how))
    reply = turn.pop("reply")
    return Said(group, chat, persona["name"], message, reply, check or "", check is not None, turn)


def side_by_side(play: Callable[[Item], Iterable[Said]], chats: Iterable[Item]) -> list[Said]:
    """Plays many chats at once, since a step of a large model costs little more for ten."""
    with ThreadPoolExecutor(_CHATS_AT_ONCE) as pool:
        return [said for chat in pool.map(lambda it: list(play(it)), chats) for said in chat]
