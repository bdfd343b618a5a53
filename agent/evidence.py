"""Holding claims against the words that they were drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.consistency.filter import Filter
from agent.dialogue import Fact
from agent.protocols import answering

CLAIMS_A_PASSAGE = 8
LONGEST_FACT = 240


@dataclass(frozen=True)
class Evidence:
    """What was said, and the line that it answers."""

    filter: Filter
    said: str
    question: str = ""

    def bears_out(
        self, claims: Sequence[str], known: Sequence[Fact] = (), *, surely: bool = False
    ) -> list[str]:
        """Returns those of the claims that follow from it."""
        checker = self.filter.checker
        bar = checker.surely_borne_out if surely else checker.borne_out
        return [claim for claim, chance in self.support(claims, known).items() if chance >= bar]

    def support(self, claims: Sequence[str], known: Sequence[Fact] = ()) -> dict[str, float]:
        """Scores each claim. One may owe a name to what is `known`, and the rest to the words."""
        found = dict.fromkeys([*dict.fromkeys(claims)][:CLAIMS_A_PASSAGE], 0.0)
        for before in [self.question, *filter(None, [" ".join(map(str, known))])]:
            sure = self.filter.checker.surely_borne_out
            if unsure := [it for it in found if found[it] < sure]:
                chances = self.filter.support([(answering(before, self.said), it) for it in unsure])
                found |= {it: max(found[it], new) for it, new in zip(unsure, chances, strict=True)}
        return found
