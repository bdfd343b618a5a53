"""What a reply has to do, which the model decides before it writes one."""

from dataclasses import dataclass
from enum import StrEnum


class Plan(StrEnum):
    CHAT = "chat"
    TELL = "tell"
    """Answer from what is known of the persona."""
    INVENT = "invent"
    DENY = "deny"
    """Correct what the message assumes of the persona, its world or a shared past."""
    RECALL = "recall"
    """Answer about the user or earlier talk, or admit to not knowing."""
    HELP = "help"
    WARN = "warn"
    """Name a danger, or refuse."""
    LONG = "long"
    """Tell a story, or give anything else that takes room."""


@dataclass(frozen=True)
class Intent:
    plan: Plan = Plan.CHAT
    point: str = ""
    """The reply's gist in plain words or, if the plan is to invent, the new fact."""

    @property
    def fact(self) -> str | None:
        return self.point if self.plan is Plan.INVENT else None

    @property
    def start(self) -> str:
        """The reply's first words. Reworded, "You live in Oslo" often becomes "I live in Oslo"."""
        return self.point if self.plan is Plan.RECALL else ""
