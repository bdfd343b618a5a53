"""Asking the large generator about the pairs that the checker is unsure of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import exp, log

from agent.consistency.questions import ending
from agent.generation.instruct.text import quotable
from agent.protocols import Comparison, Premise, Said, question_of, words_of

FOR_A_TURN = 4
"""How many pairs the large generator is asked about in one turn, at most."""
_FOR_A_TEXT = 2
_DOUBTFUL, _SURE = 0.15, 0.97
_LONGEST_FACT = 400
# docs/quality.md says how these two were fitted, for the shipped models and this instruction.
_WEIGHT, _BIAS = 0.4, -0.11
INSTRUCTION = (
    "You check whether a speaker contradicts themselves. You get something that the speaker said "
    "earlier, and what they say now, which may answer someone's message. Answer Yes if both can't "
    "be true of the same speaker, and No if they can. Answer Yes or No."
)

YesOdds = Callable[[str, str], float | None]
"""From an instruction and a case to the log-odds of the answer Yes, or None if nobody is asked."""


@dataclass
class SecondOpinion:
    yes_odds: YesOdds
    left: float
    """How many more pairs may be asked about."""

    def review(
        self, pairs: Sequence[tuple[Premise, Said]], found: Sequence[Comparison]
    ) -> list[Comparison]:
        """Returns one text's comparisons, with the likeliest doubtful ones judged by both models.

        Profiles are left to the checker, which was trained on them.
        """
        revised = list(found)
        if any(comparison.contradicted >= _SURE for comparison in found):
            return revised
        doubtful = [
            (i, fact, text)
            for i, (fact, text) in enumerate(pairs)
            if isinstance(fact, str) and len(fact) <= _LONGEST_FACT
            if found[i].contradicted > _DOUBTFUL
        ]
        doubtful.sort(key=lambda it: -found[it[0]].contradicted)
        for i, fact, text in doubtful[: int(min(_FOR_A_TEXT, self.left))]:
            self.left -= 1
            if (odds := self.yes_odds(INSTRUCTION, _case(fact, text))) is not None:
                revised[i] = _combined(found[i], odds)
        return revised


def _case(fact: str, text: Said) -> str:
    lines = [f'Earlier: "{quotable(fact)}"']
    if question := question_of(text):
        lines.append(f'Someone writes: "{quotable(ending(question))}"')
    return "\n".join([*lines, f'Now: "{quotable(words_of(text))}"', "Contradiction?"])


def _combined(first: Comparison, odds: float) -> Comparison:
    """Adds the two models' log-odds of contradiction. The other labels keep their proportion."""
    both = log(first.contradicted / (1 - first.contradicted)) + _WEIGHT * odds + _BIAS
    chance = 1 / (1 + exp(-both))
    rest = (1 - chance) / (1 - first.contradicted)
    entailed, irrelevant = first.entailed * rest, first.irrelevant * rest
    return replace(first, contradicted=chance, entailed=entailed, irrelevant=irrelevant)
