"""Continuous batching: decoding many sequences at once.

A decoding step must read every weight, so it costs about the same for one token as for four. The
sequences of all threads therefore share their steps, a new prompt is prefilled along with one,
and while there is spare room, the newest sequence uses it for speculative decoding.
"""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from time import monotonic

import numpy as np
import torch

from agent import deadline
from agent.engine.run.batching import single_core_thread
from agent.engine.run.beams import best_beams
from agent.engine.run.decoder import CONTEXT, SLOTS, Decoder, Floats
from agent.engine.run.prefix_cache import PrefixCache
from agent.engine.run.read_ahead import ReadAhead
from agent.engine.run.reading import Reader
from agent.engine.run.runtime import trim_heap
from agent.engine.run.tokens import choose, propose
from agent.generation.completion import Completion
from agent.generation.markers.phrases import Phrases
from agent.generation.markers.sequence import IGNORED, Example
from agent.models.downloads import first_line
from agent.protocols import ModelError, Sampling
from agent.tally import WRITTEN

CACHED_BYTES = 72 * 2**20
"""For the prefix cache. With the small generator, that holds about sixteen chats."""
_RUNNING_BYTES = 400 * 2**20
"""For the keys and values of the sequences that run together. One alone may take more."""
_FEW = 3
"""With more sequences than this in a step, there is no room for proposals."""
_WARM_SLOTS = 2
"""While no others run, they keep their memory: one chat's turn fills them again and again."""
_TRIM_SECONDS = 5


@dataclass
class _Sequence:
    request: Completion
    random: np.random.Generator
    ids: list[int]
    """The prompt and what is written so far. Its slot holds all but the last."""
    adapted_from: int
    """Where the prompt has the token that activates the adapter."""
    ends_at: float = field(default_factory=deadline.ends_at)
    result: Future[list[int]] = field(default_factory=Future)
    logits: Floats | None = None
    """Those from which the last token was chosen."""
    steps: int = 1

    @property
    def room(self) -> int:
        return min(len(self.request.ids) + self.request.limit, CONTEXT) - len(self.ids)

    @property
    def expired(self) -> bool:
        return monotonic() >= self.ends_at

    @property
    def finished(self) -> bool:
        return self.expired or self.room <= 0 or self.ids[-1] in self.request.stop

    def extend(self, logits: Floats) -> int:
        logits[list(self.request.barred)] = -np.inf
        self.logits = logits
        self.ids.append(choose(logits, self.request.sampling.temperature, self.random))
        return self.ids[-1]

    def end(self) -> None:
        written, request = self.ids[len(self.request.ids) :], self.request
        if request.limit > 1 and self.adapted_from == CONTEXT and not request.sampling.beams:
            WRITTEN.tokens += len(written)
            WRITTEN.steps += self.steps
        self.result.set_result(written)


class EngineCompleter:
    def __init__(
        self, decoder: Decoder, phrases: Phrases | None = None, cached_bytes: int = CACHED_BYTES
    ) -> None:
        self._decoder = decoder
        self._phrases = phrases
        self._most_tokens = _RUNNING_BYTES // decoder.state(0, 1).nbytes
        self._reader = Reader(decoder, PrefixCache(cached_bytes))
        self._worker = single_core_thread("completer")
        self._waiting: deque[list[_Sequence]] = deque()
        """The candidates of each request."""
        self._running: list[_Sequence] = []
        """By slot."""
        self._trim_at = 0.0

    def complete(self, request: Completion) -> list[list[int]]:
        written = [sequence.result.result() for sequence in self._run(request)]
        return written * (request.sampling.count // len(written))

    def logits(
        self, ids: Sequence[int], tokens: Sequence[int], lasting: int | None = None
    ) -> list[float]:
        [sequence] = self._run(Completion(ids, frozenset(), 1, Sampling(), lasting=lasting))
        assert sequence.logits is not None
        return list(sequence.logits[list(tokens)].tolist())

    def read_ahead(self, openings: Sequence[Sequence[int]]) -> None:
        self._ahead.add(openings)

    @cached_property
    def _ahead(self) -> ReadAhead:
        return ReadAhead(lambda ids: self._worker.submit(self._reader.read_some, ids).result())

    def _run(self, request: Completion) -> list[_Sequence]:
        """Returns the request's sequences once they have ended."""
        deadline.check()
        sampling = request.sampling
        if sampling.beams and sampling.count > SLOTS:
            raise ModelError(f"There is room for {SLOTS} beams at most")
        if not 0 < len(request.ids) < CONTEXT:
            raise ModelError(f"A prompt must have 1 to {CONTEXT - 1} tokens")
        rows = sampling.count if sampling.temperature or sampling.beams else 1
        randoms = np.random.default_rng(sampling.seed % 2**64).spawn(rows)
        ids, activator = request.ids, self._decoder.activator
        adapted_from = ids.index(activator) if activator in ids else CONTEXT
        sequences = [_Sequence(request, random, list(ids), adapted_from) for random in randoms]
        self._waiting.extend([sequences[i : i + SLOTS] for i in range(0, rows, SLOTS)])
        self._worker.submit(self._work)
        for sequence in sequences:
            sequence.result.result()
        deadline.check()
        return sequences

    def losses(self, examples: Sequence[Example]) -> torch.Tensor:
        """The cross-entropy of each labelled token, in order, as `causal.losses` gives it."""
        return torch.cat(list(self._worker.map(self._losses, examples)))

    def _losses(self, example: Example) -> torch.Tensor:
        wanted = [i for i, label in enumerate(example.labels[1:]) if label != IGNORED]
        ids, decoder = example.ids, self._decoder
        context = ids[: min(wanted, default=0) + 1]
        request = Completion(context, frozenset(), 1, Sampling(), rehearsal=example.rehearsal)
        cached = self._reader.open(0, request, CONTEXT)
        rows = decoder.run(0, [ids[cached:]], [cached], [i - cached for i in wanted])
        logits = torch.from_numpy(rows)
        labels = torch.tensor([example.labels[i + 1] for i in wanted], dtype=torch.long)
        return torch.nn.functional.cross_entropy(logits, labels, reduction="none")

    def _work(self) -> None:
        while self._waiting or self._running:
            try:
                if self._waiting and self._waiting[0][0].expired:
                    for sequence in self._waiting.popleft():
                        sequence.result.set_result([])
                elif self._waiting and self._fits(self._waiting[0]):
                    self._prefill()
                else:
                    self._decode_step(len(self._running[-1].ids) - 1)
                self._finish()
            except Exception as error:  # Or the callers would wait for ever.
                failure = ModelError(f"The generator failed: {first_line(error)}")
                while self._running:
                    self._running.pop().result.set_exception(failure)
            if monotonic() >= self._trim_at:
                trim_heap()
                self._trim_at = monotonic() + _TRIM_SECONDS

    def _fits(self, sequences: list[_Sequence]) -> bool:
        """A beam search waits until it is alone, and runs to its end."""
        if sequences[0].request.sampling.beams or not self._running:
            return not self._running
        tokens = sum(len(each.ids) for each in (*self._running, *sequences))
        return len(self._running) + len(sequences) <= SLOTS and tokens <= self._most_tokens

    def _prefill(self) -> None:
        """Reads the next prompt, once for all of its candidates."""
        first, sequences = len(self._running), self._waiting.popleft()
        self._running += sequences
        request = sequences[0].request
        cached = self._reader.open(first, request, sequences[0].adapted_from)
        if len(sequences) == 1:
            self._decode_step(cached)
        else:
            self._branch(first, cached)
        if request.lasting != 0:  # Now, since the next in line may open in the same way.
            self._reader.keep(first, request, request.ids)

    def _branch(self, first: int, cached: int) -> None:
        """Reads the rest of a prompt into slot `first`, and starts each candidate from a copy."""
        decoder, sequences = self._decoder, self._running[first:]
        request, ids = sequences[0].request, sequences[0].request.ids
        rest = ids[cached:]
        [logits] = decoder.run(first, [rest], [cached], [len(rest) - 1], sequences[0].adapted_from)
        for slot in range(first + 1, len(self._running)):
            decoder.state(slot, len(ids))[:] = decoder.state(first, len(ids))
        if request.sampling.beams:
            for sequence, beam in zip(sequences, best_beams(decoder, request, logits), strict=True):
                sequence.ids += beam
        else:
            for sequence in sequences:
                sequence.extend(logits)

    def _decode_step(self, cached: int) -> None:
        """Extends every sequence. The last one may be new, and has `cached` tokens in its slot.

        A proposed token is kept only if the model chooses it too, so it changes nothing.
        """
        *others, sequence = self._running
        most = sequence.room - 1 if len(self._running) <= _FEW else 0
        proposed = (
            propose(sequence.ids, self._phrases, sequence.request.stop)[:most] if most else []
        )
        fed = [*(other.ids[-1:] for other in others), [*sequence.ids[cached:], *proposed]]
        places = range(sum(map(len, fed)))
        rows = self._decoder.run(
            0,
            fed,
            [*(len(other.ids) - 1 for other in others), cached],
            [*places[: len(others)], *places[-1 - len(proposed) :]],
            [each.adapted_from for each in self._running],
        )
        for each in self._running:
            each.steps += each.logits is not None
        for other, logits in zip(others, rows, strict=False):
            other.extend(logits)
        for logits, token in zip(rows[len(others) :], [*proposed, None], strict=True):
            if sequence.extend(logits) != token or sequence.finished:
                break

    def _finish(self) -> None:
        """Returns the finished sequences to their callers, and closes the gaps that they leave."""
        decoder, sequences = self._decoder, self._running
        for slot in reversed(range(len(sequences))):
            if not sequences[slot].finished:
                continue
            sequence, last = sequences[slot], len(sequences) - 1
            # A beam may have ended in another slot than its own.
            if sequence.request.lasting is None and not sequence.request.sampling.beams:
                self._reader.keep(slot, sequence.request, sequence.ids[:-1])
            self._release(slot, len(sequence.ids))
            if slot < last:
                length = len(sequences[last].ids)
                decoder.state(slot, length)[:] = decoder.state(last, length)
                self._release(last, length)
            sequences[slot] = sequences[last]
            sequences.pop()
            sequence.end()

    def _release(self, slot: int, length: int) -> None:
        """A slot that is within its share keeps its memory, which takes time to get again."""
        if len(self._running) > _WARM_SLOTS and length > self._most_tokens // SLOTS:
            self._decoder.release(slot)
