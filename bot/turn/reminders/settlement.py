"""What a turn says and changes about reminders."""

from dataclasses import dataclass, field
from enum import StrEnum

from agent.dialogue import Turn
from memory.stores import Stores
from memory.tables.chats import StoredTurn
from memory.tables.reminders import Reminder


class Step(StrEnum):
    """What a turn did about reminders, which tells how to read the message after it."""

    ASKED = "asked"
    SET = "set"
    CANCELLED = "cancelled"
    TOLD = "told"
    """It listed them, or refused."""


@dataclass
class Settlement:
    """The reply to a message about reminders, and the changes to store with it."""

    lines: list[str] = field(default_factory=list)
    step: Step = Step.TOLD
    added: list[Reminder] = field(default_factory=list)
    cancelled: list[Reminder] = field(default_factory=list)
    aside: Turn | None = None
    """What else the message says, which may tell a fact or take one back."""

    @property
    def reply(self) -> str:
        return "\n\n".join(dict.fromkeys(self.lines))

    def say(self, line: str, step: Step | None = None) -> None:
        self.lines.append(line)
        if step and self.step is not Step.ASKED:
            self.step = step

    async def store(self, stores: Stores, turn: StoredTurn) -> None:
        if self.cancelled:
            await stores.reminders.cancel([it.id for it in self.cancelled], turn)
        for reminder in self.added:
            await stores.reminders.set(reminder, turn)
