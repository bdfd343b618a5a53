"""Continuing many texts at once.

A step costs about the same for one token as for four, since it must read every weight. So the
texts of all threads share their steps, and a text that is alone spends the room on guesses.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from threading import Lock

import numpy as np
import torch

from agent.engine.decoder import CONTEXT, SLOTS, Decoder, Floats
from agent.engine.downloads import first_line
from agent.engine.prefixes import Prefixes
from agent.engine.tokens import choose, guess
from agent.generation.completion import Completer, Completion
from agent.generation.sequence import IGNORED, Example
from agent.protocols import ModelError

_USUAL_TOKENS = 320
"""With a text this long in every slot, the decoder holds all the memory that it may."""
_CHUNK = 256
"""Tokens read in one run. The runtime keeps the working memory of its largest."""


@dataclass
class _Text:
    request: Completion
    random: np.random.Generator
    ids: list[int]
    """The prompt and what is written so far. Its slot holds all but the last."""
    result: Future[list[int]] = field(default_factory=Future)

    @property
    def room(self) -> int:
        return min(len(self.request.ids) + self.request.limit, CONTEXT) - len(self.ids)

    @property
    def finished(self) -> bool:
        return self.room <= 0 or self.ids[-1] in self.request.stop

    def extend(self, logits: Floats) -> int:
        logits[list(self.request.barred)] = -np.inf
        self.ids.append(choose(logits, self.request.sampling.temperature, self.random))
        return self.ids[-1]


class EngineCompleter:
    def __init__(self, decoder: Decoder, beams: Callable[[], Completer] | None = None) -> None:
        """`beams` loads the same model on an engine with beam search, if that is ever asked for."""
        self._decoder = decoder
        self._beams = cache(beams) if beams else None
        self._loading = Lock()
        self._prefixes = Prefixes()
        self._worker = ThreadPoolExecutor(1, "completer")
        self._waiting: deque[_Text] = deque()
        self._running: list[_Text] = []
        """By slot."""

    def complete(self, request: Completion) -> list[list[int]]:
        sampling = request.sampling
        if sampling.beams:
            if self._beams is None:
                raise ModelError("Beam search needs the generator to run in torch")
            with self._loading:
                searcher = self._beams()
            return searcher.complete(request)
        if not 0 < len(request.ids) < CONTEXT:
            raise ModelError(f"A prompt must have 1 to {CONTEXT - 1} tokens")
        rows = sampling.count if sampling.temperature else 1
        randoms = np.random.default_rng(sampling.seed % 2**64).spawn(rows)
        texts = [_Text(request, random, list(request.ids)) for random in randoms]
        self._waiting.extend(texts)
        self._worker.submit(self._work)
        return [text.result.result() for text in texts] * (sampling.count // rows)

    def losses(self, examples: Sequence[Example]) -> torch.Tensor:
        """The cross-entropy of each labelled token, in order, as `causal.losses` gives it."""
        return torch.cat(list(self._worker.map(self._losses, examples)))

    def _losses(self, example: Example) -> torch.Tensor:
        wanted = [i for i, label in enumerate(example.labels[1:]) if label != IGNORED]
        logits = torch.from_numpy(self._decoder.run(0, [example.ids], [0], wanted))
        labels = torch.tensor([example.labels[i + 1] for i in wanted], dtype=torch.long)
        return torch.nn.functional.cross_entropy(logits, labels, reduction="none")

    def _work(self) -> None:
        while self._waiting or self._running:
            try:
                if self._waiting and self._fits(self._waiting[0]):
                    self._start()
                elif len(self._running) == 1:
                    self._step_alone()
                else:
                    self._step_together()
                self._retire()
            except Exception as error:  # Or the callers would wait for ever.
                failure = ModelError(f"The generator failed: {first_line(error)}")
                while self._running:
                    self._running.pop().result.set_exception(failure)

    def _fits(self, text: _Text) -> bool:
        tokens = sum(len(each.ids) for each in (*self._running, text))
        return len(self._running) < SLOTS and tokens <= SLOTS * _USUAL_TOKENS

    def _start(self) -> None:
        """Reads the next prompt, once for all of its candidates."""
        decoder, first, request = self._decoder, len(self._running), self._waiting[0].request
        while (
            self._waiting and self._waiting[0].request is request and self._fits(self._waiting[0])
        ):
            self._running.append(self._waiting.popleft())
        ids = request.ids
        known = self._prefixes.restore(ids[:-1], decoder.state(first, len(ids)))
        for start in range(known, len(ids), _CHUNK):
            chunk = ids[start : start + _CHUNK]
            [logits] = decoder.run(first, [chunk], [start], [len(chunk) - 1])
        for slot in range(first + 1, len(self._running)):
            decoder.state(slot, len(ids))[:] = decoder.state(first, len(ids))
        for text in self._running[first:]:
            text.extend(logits)

    def _step_alone(self) -> None:
        """A guess is kept only where the model chooses that very token, so it changes nothing."""
        [text] = self._running
        guesses = guess(text.ids)[: text.room - 1]
        fed = [text.ids[-1], *guesses]
        rows = self._decoder.run(0, [fed], [len(text.ids) - 1], range(len(fed)))
        for logits, guessed in zip(rows, [*guesses, None], strict=True):
            if text.extend(logits) != guessed or text.finished:
                break

    def _step_together(self) -> None:
        texts = self._running
        known = [len(text.ids) - 1 for text in texts]
        rows = self._decoder.run(0, [text.ids[-1:] for text in texts], known, range(len(texts)))
        for text, logits in zip(texts, rows, strict=True):
            text.extend(logits)

    def _retire(self) -> None:
        """Answers the finished texts. The last text moves into a gap: a step takes no gaps."""
        decoder, texts = self._decoder, self._running
        for slot in reversed(range(len(texts))):
            if not texts[slot].finished:
                continue
            text, last = texts[slot], len(texts) - 1
            self._prefixes.keep(text.ids[:-1], decoder.state(slot, len(text.ids) - 1))
            if len(text.ids) > _USUAL_TOKENS:
                decoder.release(slot)
            if slot < last:
                length = len(texts[last].ids)
                decoder.state(slot, length)[:] = decoder.state(last, length)
                if length > _USUAL_TOKENS:
                    decoder.release(last)
            texts[slot] = texts[last]
            texts.pop()
            text.result.set_result(text.ids[len(text.request.ids) :])
