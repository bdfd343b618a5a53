"""The generator of Matveev et al.: a causal model that was trained with the markers."""

from collections.abc import Sequence
from dataclasses import replace

from agent.dialogue import Fact, Kind, Mode
from agent.generation.completion import Completer, Completion, LocalCompleter
from agent.generation.markers.sequence import Sequences
from agent.models.trained import Trained
from agent.profile import marker_profile
from agent.protocols import Draft, Prompt, Sampling
from agent.retrieval.questions import Question
from agent.text import sentences, words

CLAIM_TOKENS = 64


class MarkerGenerator:
    def __init__(self, trained: Trained, completer: Completer) -> None:
        self.name = trained.name
        self.profile = marker_profile(frozenset(trained.settings["languages"]))
        self.sequences = Sequences.of(trained)
        self.completer = completer
        # Stopping at [user] keeps the model from going on as the user.
        self._stop = frozenset({self.sequences.eos, self.sequences.user})
        self._barred = {word: self.sequences.token_of(word) for word in self.profile.barred_words}

    def draft(self, prompt: Prompt, sampling: Sampling) -> list[Draft]:
        prompt = _with_episode(prompt)
        context = self.sequences.prompt(prompt)
        opening = [] if prompt.mode is Mode.HYBRID else context[-1:]
        history = context[: len(context) - len(opening)]
        sources = [prompt.template or "", *(fact.text for fact in prompt.facts)]
        unquoted = [word for word in self._barred if not any(word in text for text in sources)]
        barred = tuple(token for word in unquoted for token in self._barred[word])
        request = Completion(context, self._stop, self.profile.reply_tokens, sampling, barred)
        return [
            self._read(self._with_reply(history, opening + ids, request))
            for ids in self.completer.complete(request)
        ]

    def claims(self, prompt: Prompt) -> list[str]:
        return self._claims(*prompt.exchange)

    def prepare(self, prompt: Prompt, instructions: Sequence[str]) -> None:
        if isinstance(self.completer, LocalCompleter):
            self.completer.read_ahead([self.sequences.opening(prompt)])

    def _claims(self, said: str, after: str = "") -> list[str]:
        context = self.sequences.claims_prompt(said, after)
        stop = self._stop | {self.sequences.model}
        request = Completion(context, stop, CLAIM_TOKENS, Sampling(), lasting=0)
        [ids] = self.completer.complete(request)
        return self._notes([self.sequences.note, *ids])

    def _with_reply(self, history: list[int], ids: list[int], request: Completion) -> list[int]:
        """`ids`, with [model] forced if it didn't come after at most one fact."""
        marks = [
            i for i, id_ in enumerate(ids) if id_ in self.sequences.markers or id_ in self._stop
        ]
        wrote = ids[:1] == [self.sequences.gmk] and len(marks) > 1
        end = marks[1] if wrote else 0
        if ids[end : end + 1] == [self.sequences.model]:
            return ids
        forced = [*ids[:end], self.sequences.model]
        one = replace(request.sampling, count=1, beams=False)
        [rest] = self.completer.complete(replace(request, ids=history + forced, sampling=one))
        return forced + rest

    def _read(self, ids: list[int]) -> Draft:
        segments = self.sequences.read(ids)
        written = segments.pop(0)[1] if segments[0][0] == self.sequences.gmk else None
        said = sentences(segments[0][1])
        if len(segments) == 1:  # It ran into the limit: keep the whole sentences.
            said = said[:-1]
        reply = " ".join(dict.fromkeys(said))
        if len(segments) == 1 or ids[-1] not in self._stop:
            return Draft(reply, written or None, tuple(self._claims(reply)) if reply else ())
        return Draft(reply, written or None, tuple(self._notes(ids)))

    def _notes(self, ids: Sequence[int]) -> list[str]:
        """The last segment is a stop token's or else cut short, so it is never a claim."""
        segments = self.sequences.read(ids)[:-1]
        return [text for mark, text in segments if mark == self.sequences.note and words(text)]


def _with_episode(prompt: Prompt) -> Prompt:
    """Gives the best episode as a fact, since this model was trained on nothing else."""
    if not prompt.episodes:
        return prompt
    best, of_bot = prompt.episodes[0], Question.read(prompt.lines[-1].text, None).of_bot
    said = Fact(best.reply, Kind.IMPROVISED) if of_bot else Fact(best.message, Kind.USER)
    return replace(prompt, facts=(said, *prompt.facts))
