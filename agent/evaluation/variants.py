"""The configurations of the agent that are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from agent.dialogue import Mode, System


class Facts(StrEnum):
    """Who picks the facts that the generator sees."""

    RETRIEVED = "retrieved"
    GOLD = "gold"
    """The corpus does: they are those that the person's own reply used."""


@dataclass(frozen=True)
class Variant:
    system: System
    mode: Mode = Mode.MODEL
    filtered: bool = True
    facts: Facts = Facts.RETRIEVED

    @property
    def title(self) -> str:
        grounded = self.system is System.RETRIEVE_REFINE_KG
        return f"{self.system}, {self.mode}" if grounded else self.system

    def __str__(self) -> str:
        return f"{self.title}, filter {'on' if self.filtered else 'off'}, {self.facts} facts"


def combinations(
    systems: Sequence[System] = tuple(System),
    modes: Sequence[Mode] = tuple(Mode),
    filters: Sequence[bool] = (False, True),
    facts: Sequence[Facts] = tuple(Facts),
) -> list[Variant]:
    """Only the knowledge-grounded system has modes, and facts that gold ones could replace."""
    variants = (
        Variant(system, mode, filtered, source)
        for source in facts
        for filtered in filters
        for system in systems
        for mode in (modes if system is System.RETRIEVE_REFINE_KG else [Mode.MODEL])
        if source is Facts.RETRIEVED or system is System.RETRIEVE_REFINE_KG
    )
    return list(dict.fromkeys(variants))
