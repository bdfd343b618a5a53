"""Thinking a reply's thought once, about a stand-in message, for all of a persona's turns.

Two thirds of a thought are the persona's voice and the plan's task. Reading them anew after each
message takes a second, and changes the reply little.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from agent.dialogue import Line
from agent.generation.completion import Graft, Rehearsal
from agent.generation.tuned.plans import Intent, Plan
from agent.protocols import Prompt

_MESSAGE, _POINT = "Well, what do you think?", "..."


@dataclass(frozen=True)
class Thought:
    """A thought's ids, and those that come before and after it."""

    before: Sequence[int]
    parts: Sequence[tuple[int, ...]]
    after: Sequence[int]

    @property
    def ids(self) -> list[int]:
        return [*self.before, *(id_ for part in self.parts for id_ in part), *self.after]

    def from_rehearsal(self, rehearsed: "Thought") -> Rehearsal:
        """Grafts the parts that both have."""
        there = rehearsed._places()
        shared = [(part, at) for part, at in self._places().items() if part in there]
        return Rehearsal(rehearsed.ids, [Graft(at, there[it], len(it)) for it, at in shared])

    def _places(self) -> dict[tuple[int, ...], int]:
        starts = accumulate(map(len, self.parts), initial=len(self.before))
        return dict(zip(self.parts, starts, strict=False))


def is_rehearsed(prompt: Prompt, intent: Intent) -> bool:
    """A warning is worth its second, and nobody waits for a message that the bot writes first."""
    return intent.plan is not Plan.WARN and not prompt.lines[-1].cue


def stand_ins(prompt: Prompt, intent: Intent) -> tuple[Prompt, Intent]:
    """Returns the two with nothing of any one chat.

    Chat's task points at the message. Grafted, it lets the model take the user's news for its own,
    so Chat has only its other parts from a rehearsal, that of Help.
    """
    alike = Prompt(
        [Line(_MESSAGE)],
        language=prompt.language,
        character=prompt.character,
        opening=prompt.opening,
    )
    plan = Plan.HELP if intent.plan is Plan.CHAT else intent.plan
    return alike, Intent(plan, intent.point and _POINT)
