"""Whether one statement ends another. Turns, `/memory` and the scheduled job all decide it here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log

from agent.consistency.filter import Filter, Verdict
from agent.dialogue import Fact
from agent.generation.instruct.text import quotable
from agent.sharing import give_way
from agent.text import is_named_in

QUESTIONS = 6
"""How many pairs one arbiter puts to the large generator. The checker decides the rest alone."""
_FOR_A_STATEMENT = 3
_SOME_CHANCE = 0.05
"""The probability of contradiction from which a pair is asked about, if it shares no name."""
_LONGEST = 400
_CERTAIN = 0.999
_CHECKER, _JUDGE, _BIAS = 0.7, 1.77, -3.64
"""The weights of the two models' log-odds. docs/memory.md says how they were fitted."""
INSTRUCTION = """\
You keep notes on a person. You get a note in their own words, and something that they say later. \
Answer Yes if the note is now out of date: it was corrected or replaced, or the person, pet, job \
or thing in it is no longer in their life. Answer No if both can be true today, as when they add a \
detail, tell of a second one, or speak of someone else.

"I have a ferret called Ziggy." Later: "Ziggy died in the week of 8 March 2027." Yes
"I have a ferret called Ziggy." Later: "Ziggy bit the postman on Monday 8 March 2027." No
"I am a vet." Later: "I work at the zoo." No
"I have a moped." Later: "I sold my moped on Friday 2 April 2027." Yes
"I am a vet." Later: "I am a baker these days." Yes
"У меня есть жених Глеб." Later: "Мы с Глебом разошлись в мае 2027 года." Yes
"У меня есть брат Глеб." Later: "У меня есть брат Артём." No

Answer Yes or No."""
"""Stored facts have calendar dates. Without such examples, the model takes those for the future."""


@dataclass(frozen=True)
class Rivals:
    """A fact, and a statement that may end it."""

    old: str
    new: str
    chance: float
    """The checker's probability that they contradict each other."""

    @property
    def named(self) -> bool:
        return is_named_in(self.old, self.new) or is_named_in(self.new, self.old)

    @property
    def case(self) -> str:
        """What the large generator is asked."""
        old, new = quotable(self.old), quotable(self.new)
        return f'Note: "{old}"\nLater: "{new}"\nIs the note out of date?'

    def ends(self, odds: float) -> bool:
        """Decides by both models, given the large generator's log-odds of Yes."""
        chance = min(max(self.chance, 1 - _CERTAIN), _CERTAIN)
        return _CHECKER * log(chance / (1 - chance)) + _JUDGE * odds + _BIAS > 0


class Arbiter:
    """Serves one message, or one fact of the scheduled job.

    The checker takes a job and a workplace for a contradiction, and a sold horse for none. So
    where the generator is a judge, it is asked too.
    """

    def __init__(self, filter_: Filter) -> None:
        self._filter = filter_
        self._left = QUESTIONS

    def ended(self, statement: str, verdicts: Sequence[Verdict]) -> list[Fact]:
        """Returns the facts that a statement ends, of those that its verdicts compared it with."""
        rivals = {
            fact: Rivals(str(fact), statement, chance)
            for verdict in verdicts
            for fact, chance in verdict.chances.items()
            if fact != verdict.restates or fact in verdict.conflicts
        }
        sure = [fact for verdict in verdicts for fact in self._filter.retiring(statement, verdict)]
        return self._decided(rivals, sure)

    def is_refuted(self, fact: str, verdict: Verdict) -> bool:
        """Whether a fact is ended by one of those that its verdict has it conflict with."""
        rivals = {it: Rivals(fact, str(it), verdict.chances[it]) for it in verdict.conflicts}
        return bool(rivals and self._decided(rivals, self._filter.retiring(fact, verdict)))

    def _decided(self, rivals: dict[Fact, Rivals], by_checker: Iterable[Fact]) -> list[Fact]:
        """Returns the keys of the pairs whose older side ends. The likeliest are asked about."""
        ends = dict.fromkeys(by_checker, True)
        doubtful = [fact for fact, pair in rivals.items() if _is_worth_asking(pair)]
        doubtful.sort(key=lambda fact: (fact not in ends, -rivals[fact].chance))
        for fact in doubtful[:_FOR_A_STATEMENT]:
            if (odds := self._ask(rivals[fact])) is not None:
                ends[fact] = rivals[fact].ends(odds)
        return [fact for fact in ends if ends[fact]]

    def _ask(self, pair: Rivals) -> float | None:
        if not (self._filter.yes_odds and self._left):
            return None
        if self._left <= QUESTIONS - _FOR_A_STATEMENT:
            give_way()
        self._left -= 1
        return self._filter.yes_odds(INSTRUCTION, pair.case)


def _is_worth_asking(pair: Rivals) -> bool:
    is_short = max(len(pair.old), len(pair.new)) <= _LONGEST
    return is_short and (pair.chance >= _SOME_CHANCE or pair.named)
