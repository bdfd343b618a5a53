"""The one place where a turn becomes a tuned model's token ids, for training and serving.

    <system task> <[user] …> <[model] …> <[user] message> [note] the user's facts>
    <system persona> <[user] …> <[model] …> <[user] message>
                                            <[model] <think> what was recalled
                                                 [note] the plan, and the reply's point>
                                                 [note] [GMK] a new fact>
                                                 what to say </think> the reply>
                                            <[model] the reply> [note] its facts>

`<` and `>` stand for the base's own tokens around a message, and the markers take the place of its
roles. [note] switches the adapter on, so the reply comes from the base's untouched weights.
Markers go in by id and text is tokenised without them, so nobody can type one.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tokenizers import Tokenizer

from agent.dialogue import Line
from agent.generation.completion import Rehearsal
from agent.generation.instruct.briefing import Briefing
from agent.generation.markers.sequence import Example
from agent.generation.tuned import noting
from agent.generation.tuned.plans import Intent, Plan
from agent.generation.tuned.rehearsal import Thought, is_rehearsed, stand_ins
from agent.generation.tuned.thoughts import invention, recollection, resolution
from agent.models.trained import Trained
from agent.profile import TUNED
from agent.protocols import ModelError, Prompt

MARKERS = {"[user]": "user", "[model]": "assistant", "[GMK]": "Fact", "[note]": "Notes"}
"""Each with the word whose embedding it has."""
FORMAT = "chat"
"""What `format` is in the `model.json` of such a model."""
_OPEN, _CLOSE = "<|im_start|>", "<|im_end|>"
_ASIDE = re.compile(r"Ġ\(|\((?![a-z)])")
"""An opening bracket, but for one as in f(x). The vocabulary spells a space Ġ."""
_RULES = "Stay in character, and text as a real person would."
_PLAN_WORDS = {
    Plan.CHAT: "Chat",
    Plan.TELL: "Tell",
    Plan.INVENT: MARKERS["[GMK]"],
    Plan.DENY: "No",
    Plan.RECALL: "Remember",
    Plan.HELP: "Help",
    Plan.WARN: "Warning",
    Plan.LONG: "Story",
}
"""Each word's first token stands for the plan."""

_Think = Callable[[Briefing, Prompt, Intent], list[str]]


@dataclass(frozen=True)
class Segment:
    """Ids for the model to write, and all that comes before them."""

    context: list[int]
    written: list[int]
    lasting: int
    """How many of the context's ids a later turn may open with."""
    rehearsal: Rehearsal | None = None


class ChatSequences:
    """The markers take the ids from `first_marker` on, which the base leaves unused."""

    def __init__(self, tokenizer: Tokenizer, first_marker: int) -> None:
        self._tokenizer = tokenizer
        self.markers = range(first_marker, first_marker + len(MARKERS))
        self.user, self.model, self.gmk, self.note = self.markers
        opening, closing = tokenizer.token_to_id(_OPEN), tokenizer.token_to_id(_CLOSE)
        if opening is None or closing is None:
            raise ModelError(f"The base's chat format must be ChatML, with {_OPEN} and {_CLOSE}")
        self.open, self.close = opening, closing
        added = {*tokenizer.get_added_tokens_decoder(), *self.markers}
        self.barred = tuple(sorted(added - {self.close}))
        """The tokens that are no part of any text."""
        self.briefing = Briefing(TUNED, lambda text: len(self._encode(text)))
        self._newline, self._system = self._encode("\n"), self._encode("system")
        self._think, self._speak = self._encode("<think>\n"), self._encode("</think>\n")
        self.plans = {plan: self._encode(word)[0] for plan, word in _PLAN_WORDS.items()}
        self.yes_and_no = [self._encode(word)[0] for word in ("Yes", "No")]

    @classmethod
    def of(cls, trained: Trained) -> "ChatSequences":
        return cls(trained.tokenizer(), trained.settings["first_marker"])

    @cached_property
    def asides(self) -> list[int]:
        """The tokens that open a remark on the reply, such as "(deadpan)" or a translation."""
        vocabulary = self._tokenizer.get_vocab()
        return [id_ for text, id_ in vocabulary.items() if _ASIDE.match(text)]

    def marker_words(self) -> list[list[int]]:
        return [self._encode(word) for word in MARKERS.values()]

    def notes(self, prompt: Prompt, claims: Sequence[str] = ()) -> Segment:
        """Returns the segment that lists, a line each, the facts in the prompt's last line."""
        if prompt.lines[-1].by_bot:  # What is new in a reply depends on the persona's facts.
            talk = lasting = self._talk(prompt)
        else:
            talk, lasting = self._noting(prompt), self._chat(noting.INSTRUCTION)
        return Segment([*talk, self.note], self._text("\n".join(claims)), len(lasting))

    def plan(self, prompt: Prompt, plan: Plan = Plan.CHAT) -> Segment:
        talk, recalled = self._talk(prompt), self._encode(recollection(self.briefing, prompt))
        return Segment([*self._thinking(talk), *recalled, self.note], [self.plans[plan]], len(talk))

    def point(self, prompt: Prompt, intent: Intent) -> Segment:
        opening = self.gmk if intent.plan is Plan.INVENT else self.plans[intent.plan]
        plan = self.plan(prompt)
        return Segment([*plan.context, opening], self._text(f" {intent.point}"), plan.lasting)

    def invention(self, prompt: Prompt) -> Segment:
        """Returns the segment in which the base, and not the adapter, makes up a fact."""
        return self._having_thought(invention, prompt, Intent(Plan.INVENT))

    def reply(self, prompt: Prompt, intent: Intent, reply: str = "") -> Segment:
        """Returns the segment of a reply, or of what follows its intent's `start`."""
        segment = self._having_thought(resolution, prompt, intent)
        context = [*segment.context, *self._encode(intent.start)]
        return replace(segment, context=context, written=self._text(reply))

    def reply_example(self, prompt: Prompt, reply: str) -> Example:
        """Labels only the tokens of `reply` and the one that ends it: what perplexity counts."""
        said = self.reply(prompt, Intent(), reply)
        return replace(Example.of(said.context, said.written), rehearsal=said.rehearsal)

    def phrasing(self, text: str, *, is_note: bool) -> Example:
        """Returns a reply or a note, after the few ids that come before every one."""
        return Example.of([self.note] if is_note else [self.model, *self._speak], self._text(text))

    def asking(self, instruction: str, case: str, opening: str = "") -> Segment:
        """Returns the segment in which the model answers a question that is no part of a chat."""
        asked = self._thought(self._chat(instruction, [Line(case)]), []).ids
        return Segment([*asked, *self._encode(opening)], [], len(self._chat(instruction)))

    def openings(self, prompt: Prompt, instructions: Sequence[str]) -> list[list[int]]:
        """Returns how the prompts for the next message will open, whatever that says."""
        coming = replace(prompt, lines=[*prompt.lines, Line("")])
        return [self._talk(coming), *map(self._chat, instructions), self._noting(coming)]

    def read(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids))).strip()

    def _talk(self, prompt: Prompt) -> list[int]:
        system = f"{self.briefing.persona(prompt)}\n\n{_RULES}"
        return self._chat(system, self.briefing.lines(prompt))

    def _noting(self, prompt: Prompt) -> list[int]:
        return self._chat(noting.INSTRUCTION, noting.lines(self.briefing, prompt))

    def _chat(self, system: str, lines: Sequence[Line] = ()) -> list[int]:
        ids = self._message(self._system, system)
        for line in lines:
            role = self.model if line.by_bot else self.user
            ids += [*self._newline, *self._message([role], line.text)]
        return ids

    def _thinking(self, talk: Sequence[int]) -> list[int]:
        return [*talk, *self._newline, self.open, self.model, *self._newline, *self._think]

    def _having_thought(self, think: _Think, prompt: Prompt, intent: Intent) -> Segment:
        talk = self._talk(prompt)
        thought = self._thought(talk, think(self.briefing, prompt, intent))
        if not is_rehearsed(prompt, intent):
            return Segment(thought.ids, [], len(talk))
        prompt, intent = stand_ins(prompt, intent)
        rehearsed = self._thought(self._talk(prompt), think(self.briefing, prompt, intent))
        return Segment(thought.ids, [], len(talk), thought.from_rehearsal(rehearsed))

    def _thought(self, talk: Sequence[int], parts: Sequence[str]) -> Thought:
        """The token that ends it is no part's, so it is always read in place."""
        *most, last = [" " * bool(i) + it for i, it in enumerate(filter(None, parts))] or [""]
        *rest, end = self._encode(f"{last}\n")
        encoded = [tuple(it) for it in (*map(self._encode, most), rest)]
        return Thought(self._thinking(talk), encoded, [end, *self._speak])

    def _message(self, role: Sequence[int], text: str) -> list[int]:
        return [self.open, *role, *self._newline, *self._text(text)]

    def _text(self, text: str) -> list[int]:
        return [*self._encode(text), self.close]

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids


def is_tuned(trained: Trained) -> bool:
    """Tells such a model from one in the small generator's format."""
    return bool(trained.settings.get("format") == FORMAT)
