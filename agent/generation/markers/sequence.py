"""The one place where a dialogue becomes token ids, for training, evaluation and serving.

    [user] … [model] … [user] … [UMK] user's fact [GMK] fact | [GMK] new fact [model] reply
    [note] claim [note] claim <eos>

The model writes what follows the bar. A [note] always ends the reply; the claims after it are what
the reply says beyond the facts before it, and usually there are none. Facts come after the
history, so an engine can reuse the history's computation from one turn to the next. Markers go in
by id and text is tokenised without them, so nobody can type one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tokenizers import Tokenizer

from agent.dialogue import Kind, Line, Mode
from agent.generation.completion import Rehearsal
from agent.models.trained import Trained
from agent.profile import marker_profile
from agent.protocols import Draft, Prompt

MARKERS = ("[user]", "[model]", "[GMK]", "[UMK]", "[note]", "[draft]")
IGNORED = -100
"""The label of a token that carries no loss."""

HISTORY_TOKENS = marker_profile().history_tokens
FACT_TOKENS = marker_profile().fact_tokens
# Cutting the start of a message by characters first keeps a huge one from being tokenised whole.
_CHARACTERS_PER_TOKEN = 16


@dataclass(frozen=True)
class Example:
    """Token ids and, for each, itself where the model should learn it or else `IGNORED`."""

    ids: list[int]
    labels: list[int]
    rehearsal: Rehearsal | None = None
    """What an engine would graft into the context, were it writing the labelled tokens."""

    @classmethod
    def of(cls, context: list[int], target: list[int]) -> "Example":
        return cls(context + target, [IGNORED] * len(context) + target)


class Sequences:
    """Builds and reads marker sequences. The markers take the ids from `first_marker` on."""

    def __init__(self, tokenizer: Tokenizer, first_marker: int, eos: int) -> None:
        self._tokenizer = tokenizer
        self.markers = range(first_marker, first_marker + len(MARKERS))
        self.user, self.model, self.gmk, self.umk, self.note, self.draft = self.markers
        self.eos = eos

    @classmethod
    def of(cls, trained: Trained) -> "Sequences":
        return cls(trained.tokenizer(), trained.settings["first_marker"], trained.settings["eos"])

    def prompt(self, prompt: Prompt) -> list[int]:
        """History, then facts with the best last, then the mode's marker."""
        ids = self._history(prompt.lines)
        for fact in reversed(prompt.facts):
            marker = self.umk if fact.kind is Kind.USER else self.gmk
            ids += [marker, *self._encode(str(fact))[:FACT_TOKENS]]
        if prompt.template is not None:
            ids += [self.draft, *self._encode(prompt.template)[:FACT_TOKENS]]
        return ids + {Mode.MODEL: [self.model], Mode.GMK: [self.gmk], Mode.HYBRID: []}[prompt.mode]

    def opening(self, prompt: Prompt) -> list[int]:
        """How the next message's prompt will open, unless that is too long for all of it to fit."""
        return [*self._history(prompt.lines), self.user]

    def claims_prompt(self, said: str, after: str) -> list[int]:
        """`said` in the place of a reply, whoever said it, so that its claims come next."""
        return [
            *self._history([Line(after)] if after else [], FACT_TOKENS),
            *self._history([Line(said, by_bot=True)]),
            self.note,
        ]

    def example(self, prompt: Prompt, draft: Draft) -> Example:
        """A prompt and all that the model should write after it."""
        context = self.prompt(prompt)
        answer = [self.gmk, *self._encode(draft.written)] if draft.written else []
        answer += [self.model, *self._encode(draft.reply), self.note, *self._notes(draft.claims)]
        return Example.of(context, answer if prompt.mode is Mode.HYBRID else answer[1:])

    def reply_example(self, prompt: Prompt, reply: str) -> Example:
        """Labels only the tokens of `reply` and the one that ends it: what perplexity counts."""
        context = self.prompt(replace(prompt, mode=Mode.MODEL))
        return Example.of(context, [*self._encode(reply), self.note])

    def claims_example(self, context: list[int], claims: Sequence[str]) -> Example:
        """Labels only the claims that follow `context`, which ends in a [note]."""
        return Example.of(context, self._notes(claims))

    def read(self, ids: Sequence[int]) -> list[tuple[int, str]]:
        """The (marker, text) segments of `ids`. Text before the first marker is dropped."""
        segments: list[tuple[int, str]] = []
        for is_marker, run in groupby(ids, lambda id_: id_ in self.markers or id_ == self.eos):
            if is_marker:
                segments += [(marker, "") for marker in run]
            elif segments:
                text = " ".join(self._tokenizer.decode(list(run)).split())
                segments[-1] = (segments[-1][0], text)
        return segments

    def token_of(self, word: str) -> tuple[int, ...]:
        """The word's token, if it has one to itself."""
        ids = self._encode(word)
        return tuple(ids) if len(ids) == 1 else ()

    def _notes(self, claims: Sequence[str]) -> list[int]:
        notes = [id_ for claim in claims for id_ in (self.note, *self._encode(claim))]
        return [*notes[1:], self.eos]

    def _history(self, lines: Sequence[Line], budget: int = HISTORY_TOKENS) -> list[int]:
        """The latest whole lines that fit; a last line that doesn't fit is cut from its start."""
        ids: list[int] = []
        for line in reversed(lines):
            text = self._encode(line.text[-budget * _CHARACTERS_PER_TOKEN :])
            if ids and len(ids) + len(text) >= budget:
                break
            ids = [self.model if line.by_bot else self.user, *text[1 - budget :], *ids]
        return ids

    def _encode(self, text: str) -> list[int]:
        spaced = " " + " ".join(text.split())
        ids: list[int] = self._tokenizer.encode(spaced, add_special_tokens=False).ids
        return ids
