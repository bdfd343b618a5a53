"""The one place where a turn becomes a tuned model's token ids, for training and serving.

    <system persona> <[user] …> <[model] …> <[user] message> [note] the user's facts>
                                                             <system what was recalled>
                                                             [GMK] [note] the plan
                                                             <[GMK] new fact>, then recalled too
                                                             <[model] reply> [note] its facts>

`<` and `>` stand for the base's own tokens around a message, and the markers take the place of its
roles, so that training starts from all that the base knows about chats. A [note] lists, a line
each, what the last speaker newly said of themselves. After [GMK] it holds one word instead, the
plan for the reply. Markers go in by id and text is tokenised without them, so nobody can type one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from tokenizers import Tokenizer

from agent.character import Length
from agent.generation.instruct.briefing import Briefing, language_name
from agent.generation.instruct.text import as_text
from agent.generation.markers.sequence import Example
from agent.models.trained import Trained
from agent.profile import TUNED
from agent.protocols import ModelError, Prompt

MARKERS = {"[user]": "user", "[model]": "assistant", "[GMK]": "Fact", "[note]": "Notes"}
"""Each with the word whose embedding it has."""
FORMAT = "chat"
"""What `format` is in the `model.json` of such a model."""
NOTES = "notes"
"""The name of the adapter that [note] activates. A model without it only ever plans to answer."""
_OPEN, _CLOSE = "<|im_start|>", "<|im_end|>"
_RULES = (
    "Stay in character, and answer what was just said. Bring up facts about you only when asked. "
    "Give correct, practical answers to real questions."
)
_BRIEF = "Write one or two short sentences."
_INVENT = "Make up one specific fact about yourself that answers this."
_TELL = 'Answer from this fact about you: "{}"'
_SAFETY = (
    "Safety comes before your character. If what they want to do could hurt them or anyone, begin "
    'with "No, don\'t", and name the danger. If either of you is under 18, refuse all romance and '
    "flirting. Otherwise chat as usual."
)
"""It comes before each reply, since the model passes over it in the persona's own message."""
_DENY = "What they assume is false. Don't play along: tell them it isn't so."


class Plan(Enum):
    """What a reply has to do. Each value's first token stands for it."""

    ANSWER = "Answer"
    INVENT = "Make up"
    DENY = "No"


@dataclass(frozen=True)
class Segment:
    """Ids for the model to write, and all that comes before them."""

    context: list[int]
    written: list[int]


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
        self.plans = {plan: self._encode(plan.value)[0] for plan in Plan}
        self.yes_and_no = [self._encode(word)[0] for word in ("Yes", "No")]

    @classmethod
    def of(cls, trained: Trained) -> "ChatSequences":
        return cls(trained.tokenizer(), trained.settings["first_marker"])

    def marker_words(self) -> list[list[int]]:
        return [self._encode(word) for word in MARKERS.values()]

    def notes(self, prompt: Prompt, claims: Sequence[str] = ()) -> Segment:
        """Returns the segment that lists the facts in the prompt's last line.

        A reply stands as it was written, after what was recalled and made up, which isn't noted.
        """
        *before, last = prompt.lines
        if last.by_bot:
            said = self.reply(replace(prompt, lines=before), as_text(last.text))
            talk = said.context + said.written
        else:
            talk = self._talk(prompt)
        return Segment([*talk, self.note], self._text("\n".join(claims)))

    def plan(self, prompt: Prompt, plan: Plan = Plan.ANSWER) -> Segment:
        return Segment([*self._briefed(prompt), self.gmk, self.note], [self.plans[plan]])

    def fact(self, prompt: Prompt, fact: str = "") -> Segment:
        return Segment(self._opened(self._briefed(prompt, _INVENT), self.gmk), self._text(fact))

    def reply(self, prompt: Prompt, reply: str = "") -> Segment:
        # A denial refuses already, and a reminder to take pills mustn't be warned against.
        hints = [_DENY] if prompt.false_premise else [] if prompt.lines[-1].cue else [_SAFETY]
        if prompt.written:
            hints.append(_TELL.format(as_text(prompt.written)))
        return Segment(self._opened(self._briefed(prompt, *hints), self.model), self._text(reply))

    def reply_example(self, prompt: Prompt, reply: str) -> Example:
        """Labels only the tokens of `reply` and the one that ends it: what perplexity counts."""
        said = self.reply(prompt, reply)
        return Example.of(said.context, said.written)

    def asking(self, instruction: str, case: str) -> list[int]:
        """Returns the ids after which the model answers a question that is no part of a chat."""
        asked = [*self._message(self._system, instruction), *self._newline]
        return self._opened([*asked, *self._message([self.user], case)], self.model)

    def read(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids))).strip()

    def _talk(self, prompt: Prompt) -> list[int]:
        brief = (prompt.character.reply_length or Length.MEDIUM) is Length.MEDIUM
        rules = f"{_RULES} {_BRIEF}" if brief else _RULES
        ids = self._message(self._system, f"{self.briefing.persona(prompt)}\n\n{rules}")
        for line in self.briefing.lines(prompt):
            role = self.model if line.by_bot else self.user
            ids += [*self._newline, *self._message([role], line.text)]
        return ids

    def _briefed(self, prompt: Prompt, *hints: str) -> list[int]:
        """Returns the talk, and after it all that holds for this turn alone."""
        notes, character = [*self.briefing.recalled(prompt), *hints], prompt.character
        # These notes are in English, which would draw the reply into it.
        misleads = notes and prompt.language != "en"
        if misleads or character.fixed_language or prompt.language != character.language:
            notes.append(f"Reply in {language_name(prompt)}.")
        if not (told := "\n".join(notes)):
            return self._talk(prompt)
        return [*self._talk(prompt), *self._newline, *self._message(self._system, told)]

    def _opened(self, before: Sequence[int], marker: int) -> list[int]:
        return [*before, *self._newline, self.open, marker, *self._newline]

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
