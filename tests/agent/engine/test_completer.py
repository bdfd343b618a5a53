from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from agent.engine.completer import EngineCompleter
from agent.engine.decoder import CONTEXT, SLOTS, Decoder
from agent.engine.prefixes import Prefixes
from agent.engine.tokens import choose, guess
from agent.generation.completion import Completion
from agent.protocols import ModelError, Sampling


class Summing:
    """A decoder whose next token depends on every token in the slot, with no rounding."""

    def __init__(self, vocabulary=50):
        self.vocabulary = vocabulary
        self.memory = np.zeros((1, SLOTS, 1, CONTEXT, 1), np.float32)
        self.runs = []

    def logits(self, ids):
        seed = [int(id_) for id_ in ids]
        return np.random.default_rng(seed).normal(size=self.vocabulary).astype(np.float32)

    def state(self, slot, length):
        return self.memory[:, slot, :, :length]

    def release(self, slot):
        self.memory[:, slot] = 0

    def run(self, first, ids, known, wanted):
        self.runs.append((len(ids), len(ids[0])))
        ends = []
        for slot, (row, start) in enumerate(zip(ids, known, strict=True), first):
            self.memory[0, slot, 0, start : start + len(row), 0] = row
            ends += [(slot, start + i + 1) for i in range(len(row))]
        return np.array([self.logits(self.state(*ends[i]).ravel()) for i in wanted])

    def greedy(self, request):
        ids = list(request.ids)
        while len(ids) < len(request.ids) + request.limit:
            ids.append(int(self.logits(ids).argmax()))
            if ids[-1] in request.stop:
                break
        return [ids[len(request.ids) :]]


def completion(ids, limit=20, stop=(0,), **sampling):
    return Completion(list(ids), frozenset(stop), limit, Sampling(**sampling))


def test_many_threads_share_steps_and_each_gets_its_own_continuation():
    decoder, random = Summing(), np.random.default_rng(0)
    requests = [
        completion(random.integers(1, 50, random.choice([1, 30, 400])).tolist(), 5 + i)
        for i in range(40)
    ]
    with ThreadPoolExecutor(len(requests)) as pool:
        found = list(pool.map(EngineCompleter(decoder).complete, requests))
    assert found == [decoder.greedy(request) for request in requests]
    assert max(rows for rows, _ in decoder.runs) > 1


def test_the_next_turn_reads_only_what_is_new():
    decoder = Summing()
    completer, history = EngineCompleter(decoder), list(range(1, 41))
    completer.complete(completion([*history, 45, 46]))
    completer.complete(completion([9, 8, 7]))
    decoder.runs.clear()
    request = completion([*history, 47, 48, 49])
    assert completer.complete(request) == decoder.greedy(request)
    assert decoder.runs[0] == (1, 3)


def test_guesses_save_steps_and_change_nothing():
    decoder = Summing(vocabulary=2)
    request = completion([0, 1, 1, 0], limit=60, stop=())
    assert EngineCompleter(decoder).complete(request) == decoder.greedy(request)
    assert len(decoder.runs) < 50


def test_candidates_differ_and_follow_from_the_seed_alone():
    completer = EngineCompleter(Summing())
    requests = [completion([1, 2, 3], count=3, temperature=0.8, seed=seed) for seed in (1, 2, -1)]
    alone = [completer.complete(request) for request in requests]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(completer.complete, requests)) == alone
    assert len({tuple(ids) for candidates in alone for ids in candidates}) == 9


def test_more_candidates_than_slots_all_come():
    request = completion([1, 2], limit=3, count=SLOTS + 4, temperature=1)
    assert len(EngineCompleter(Summing()).complete(request)) == SLOTS + 4


def test_a_failure_reaches_its_caller_and_the_next_call_works():
    decoder = Summing()
    completer = EngineCompleter(decoder)
    with pytest.raises(ModelError, match="The generator failed"):
        completer.complete(completion([-1]))
    assert completer.complete(completion([1])) == decoder.greedy(completion([1]))


@pytest.mark.parametrize("refused", [completion([1], beams=True), completion([1] * CONTEXT)])
def test_beams_and_overlong_prompts_are_refused(refused):
    with pytest.raises(ModelError):
        EngineCompleter(Summing()).complete(refused)


def test_the_real_decoder_gives_the_same_logits_in_steps_and_batches_as_in_one_run(generator):
    decoder = Decoder(generator[1])
    texts = [list(range(10, 40)), list(range(100, 108))]
    expected = [decoder.run(0, [ids], [0], [len(ids) - 1])[0] for ids in texts]
    decoder.release(0)
    for slot, ids in enumerate(texts, 3):
        decoder.run(slot, [ids[:4]], [0], [0])
        decoder.run(slot, [ids[4:-1]], [4], [0])
    found = decoder.run(3, [ids[-1:] for ids in texts], [len(ids) - 1 for ids in texts], [0, 1])
    assert np.abs(found - expected).max() < 0.05


def test_a_text_stops_at_the_end_of_the_context(generator):
    request = completion([5] * (CONTEXT - 3), stop=())
    [ids] = EngineCompleter(Decoder(generator[1])).complete(request)
    assert len(ids) == 3


def test_the_prefix_cache_drops_the_oldest_to_keep_to_its_budget():
    prefixes, state = Prefixes(budget=50), np.ones((1, 1, 10, 1), np.float32)
    for chat in range(3):
        prefixes.keep([chat] * 10, state)
    assert prefixes.size == 40
    assert [prefixes.restore([chat] * 10, state) for chat in range(3)] == [0, 10, 10]


def test_sampling_keeps_the_proportions_and_leaves_out_the_tail():
    logits, random = np.log(np.float32([0.05, 0.62, 0.31, 0.02])), np.random.default_rng(0)
    drawn = Counter(choose(logits, 1.0, random) for _ in range(3000))
    assert set(drawn) == {1, 2}
    assert drawn[1] / drawn[2] == pytest.approx(2, rel=0.1)


def test_a_guess_goes_on_from_the_longest_match():
    assert guess([1, 2, 3, 4, 5, 9, 2, 8, 1, 2]) == [3, 4, 5]
    assert guess([1, 2, 3]) == []


@pytest.mark.parametrize("temperature", [0, 1])
def test_a_barred_token_is_never_written(temperature):
    barred = tuple(range(25))
    request = Completion([1, 2], frozenset(), 30, Sampling(2, temperature), barred)
    written = EngineCompleter(Summing()).complete(request)
    assert min(id_ for ids in written for id_ in ids) >= 25
