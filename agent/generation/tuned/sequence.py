"""The one place where a turn becomes a tuned model's token ids, for training and serving.

    <system persona> <[user] …> <[model] …> <[user] message> [note] the user's facts>
                                                             <system what was recalled>
                                                             <[GMK] new fact> <[model] reply>
                                                             [note] the reply's facts>

`<` and `>` stand for the base's own tokens around a message, and the markers take the place of its
roles, so that training starts from all that the base knows about chats. The model chooses between
[GMK] and [model] where it would begin its reply, since it knows best there what it lacks. A [note]
lists, a line each, what the last speaker newly said of themselves. Markers go in by id and text is
tokenised without them, so nobody can type one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tokenizers import Tokenizer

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
_OPEN, _CLOSE = "<|im_start|>", "<|im_end|>"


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
        self.yes_and_no = [self._encode(word)[0] for word in ("Yes", "No")]

    @classmethod
    def of(cls, trained: Trained) -> "ChatSequences":
        return cls(trained.tokenizer(), trained.settings["first_marker"])

    def marker_words(self) -> list[list[int]]:
        return [self._encode(word) for word in MARKERS.values()]

    def before_notes(self, prompt: Prompt) -> list[int]:
        """Returns the ids after which the model lists the facts in the prompt's last line.

        A reply stands as it was written, after what was recalled and made up, which isn't noted.
        """
        *before, last = prompt.lines
        if not last.by_bot:
            return [*self._talk(prompt), self.note]
        start = self.before_answer(replace(prompt, lines=before))
        said = self.reply(start, prompt.written, as_text(last.text))
        return [*said.context, *said.written, self.note]

    def before_answer(self, prompt: Prompt) -> list[int]:
        """Returns the ids that the marker of a new fact, or of the reply, follows."""
        notes, character = self.briefing.recalled(prompt), prompt.character
        if character.fixed_language or prompt.language != character.language:
            notes.append(f"Reply in {language_name(prompt)}.")
        recalled = self._message(self._system, "\n".join(notes)) if notes else []
        return [*self._talk(prompt), *(self._newline if notes else []), *recalled, *self._next()]

    def fact(self, start: Sequence[int], fact: str = "") -> Segment:
        """`start` is from `before_answer`."""
        return Segment([*start, self.gmk, *self._newline], self._text(fact))

    def reply(self, start: Sequence[int], fact: str | None, reply: str = "") -> Segment:
        """The reply follows the new `fact`, if there is one."""
        if fact:
            before = self.fact(start, fact)
            start = [*before.context, *before.written, *self._next()]
        return Segment([*start, self.model, *self._newline], self._text(reply))

    def notes(self, prompt: Prompt, claims: Sequence[str]) -> Segment:
        """Returns the segment that lists the facts in the prompt's last line."""
        return Segment(self.before_notes(prompt), self._text("\n".join(claims)))

    def reply_example(self, prompt: Prompt, reply: str) -> Example:
        """Labels only the tokens of `reply` and the one that ends it: what perplexity counts."""
        said = self.reply(self.before_answer(prompt), None, reply)
        return Example.of(said.context, said.written)

    def asking(self, instruction: str, case: str) -> list[int]:
        """Returns the ids after which the model answers a question that is no part of a chat."""
        asked = [*self._message(self._system, instruction), *self._newline]
        return self.reply([*asked, *self._message([self.user], case), *self._next()], None).context

    def read(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids))).strip()

    def _talk(self, prompt: Prompt) -> list[int]:
        ids = self._message(self._system, self.briefing.persona(prompt))
        for line in self.briefing.lines(prompt):
            role = self.model if line.by_bot else self.user
            ids += [*self._newline, *self._message([role], line.text)]
        return ids

    def _next(self) -> list[int]:
        return [*self._newline, self.open]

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
