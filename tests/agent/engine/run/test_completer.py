from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from time import monotonic, sleep

import numpy as np
import pytest
import torch

from agent import deadline
from agent.engine.run.completer import EngineCompleter
from agent.engine.run.decoder import CONTEXT, SLOTS, Decoder
from agent.engine.run.prefix_cache import PrefixCache
from agent.engine.run.tokens import choose, propose
from agent.generation.completion import Completion, Graft, Rehearsal
from agent.generation.markers.phrases import Phrases
from agent.generation.markers.sequence import Example
from agent.models.causal import TorchCompleter, merged_model
from agent.protocols import ModelError, Sampling
from agent.sharing import turn_in_progress
from agent.tally import WRITTEN


class Summing:
    """A decoder whose next token depends on every token in the slot, with no rounding."""

    activator = None

    def __init__(self, vocabulary=50):
        self.vocabulary = vocabulary
        self.memory = np.zeros((1, SLOTS, 1, CONTEXT, 1), np.float32)
        self.runs = []

    def logits(self, ids):
        seed = [int(id_) for id_ in ids]
        return np.random.default_rng(seed).normal(size=self.vocabulary).astype(np.float32)

    def state(self, slot, length):
        return self.memory[:, slot, :, :length]

    def moved(self, state, by):
        return state.copy()

    def release(self, slot):
        self.memory[:, slot] = 0

    def run(self, first, ids, known, wanted, adapted=False):
        assert all(len(row) == 1 for row in ids[:-1])
        self.runs.append((len(ids), len(ids[-1])))
        ends = []
        for slot, (row, start) in enumerate(zip(ids, known, strict=True), first):
            self.memory[0, slot, 0, start : start + len(row), 0] = row
            ends += [(slot, start + i + 1) for i in range(len(row))]
        return np.array([self.logits(self.state(*ends[i]).ravel().round()) for i in wanted])

    def greedy(self, request):
        ids = list(request.ids)
        while len(ids) < len(request.ids) + request.limit:
            ids.append(int(self.logits(ids).argmax()))
            if ids[-1] in request.stop:
                break
        return [ids[len(request.ids) :]]


NO_PHRASES = Phrases(10**6, {})


def engine(decoder):
    return EngineCompleter(decoder, NO_PHRASES)


def completion(ids, limit=20, stop=(0,), **sampling):
    return Completion(list(ids), frozenset(stop), limit, Sampling(**sampling))


def test_many_threads_share_steps_and_each_gets_its_own_continuation():
    decoder, random = Summing(), np.random.default_rng(0)
    requests = [
        completion(random.integers(1, 50, random.choice([1, 30, 400])).tolist(), 5 + i)
        for i in range(40)
    ]
    with ThreadPoolExecutor(len(requests)) as pool:
        found = list(pool.map(engine(decoder).complete, requests))
    assert found == [decoder.greedy(request) for request in requests]
    assert any(rows > 1 and tokens > 1 for rows, tokens in decoder.runs)


def test_the_next_turn_reads_only_what_is_new():
    decoder = Summing()
    completer, history = engine(decoder), list(range(1, 41))
    completer.complete(completion([*history, 45, 46]))
    completer.complete(completion([9, 8, 7]))
    decoder.runs.clear()
    request = completion([*history, 47, 48, 49])
    assert completer.complete(request) == decoder.greedy(request)
    assert decoder.runs[0] == (1, 3)


def test_chats_that_open_alike_read_their_opening_once_and_keep_their_own_histories():
    decoder, opening = Summing(), list(range(1, 41))
    completer, chats = engine(decoder), [[*opening, *[41 + chat] * 8] for chat in range(3)]
    for chat in chats:
        completer.complete(completion([*chat, 49], limit=1))
    for chat in chats:
        completer.complete(completion([*chat, 48], limit=1))
    assert [tokens for _, tokens in decoder.runs] == [49, 9, 9, 1, 1, 1]


def rehearsed(message, point):
    """A prompt that has [20, …, 29] and [30, …, 39] from its rehearsal."""
    voice, task = list(range(20, 30)), list(range(30, 40))
    grafts = [Graft(4 + len(message), 5, 10), Graft(14 + len(message) + len(point), 15, 10)]
    request = completion([1, 2, 3, 4, *message, *voice, *point, *task, 45], limit=1)
    return replace(request, rehearsal=Rehearsal([1, 2, 3, 4, 9, *voice, *task, 45, 46, 47], grafts))


@pytest.mark.parametrize(("point", "read"), [([], [2, 1]), ([7, 7, 7], [2, 3, 1])])
def test_a_rehearsal_is_read_once_and_only_the_rest_of_each_prompt(point, read):
    decoder = Summing(vocabulary=5000)
    completer, requests = engine(decoder), [rehearsed([5] * 200, []), rehearsed([6, 6], point)]
    for request in requests:
        decoder.runs.clear()
        assert completer.complete(request) == decoder.greedy(request)
    assert [tokens for _, tokens in decoder.runs] == read


def test_a_reply_is_scored_after_the_grafts_that_it_would_be_written_after():
    decoder, request = Summing(vocabulary=5000), rehearsed([6, 6], [])
    completer, example = engine(decoder), Example.of(request.ids, [11, 12, 13])
    losses = completer.losses([replace(example, rehearsal=request.rehearsal)])
    assert [tokens for _, tokens in decoder.runs[-2:]] == [2, 4]
    assert losses.tolist() == completer.losses([example]).tolist()


def test_a_prompt_without_a_rehearsal_gets_nothing_of_another_s_grafts():
    decoder, request = Summing(), rehearsed([5] * 4, [])
    completer = engine(decoder)
    completer.complete(request)
    completer.complete(replace(request, rehearsal=None))
    assert decoder.runs[-1] == (1, 21)


def test_grafts_are_right_amid_other_texts_and_with_no_cache():
    decoder = Summing(vocabulary=5000)
    requests = [replace(rehearsed([5 + i] * i, [8] * (i % 3)), limit=9) for i in range(12)]
    with ThreadPoolExecutor(len(requests)) as pool:
        found = list(pool.map(EngineCompleter(decoder, cached_bytes=0).complete, requests))
    assert found == [decoder.greedy(request) for request in requests]


def test_a_turn_that_has_run_out_of_time_stops_decoding(monkeypatch):
    decoder = Summing(vocabulary=5000)
    for module in ("agent.deadline", "agent.engine.run.completer"):
        monkeypatch.setattr(f"{module}.monotonic", lambda: len(decoder.runs))
    with deadline.within(5), pytest.raises(deadline.DeadlineError):
        engine(decoder).complete(completion([1, 2], limit=500, stop=()))
    assert len(decoder.runs) == 5


def test_a_prompt_that_will_not_recur_is_not_kept():
    decoder = Summing()
    completer, request = engine(decoder), replace(completion(range(1, 41)), lasting=0)
    completer.complete(request)
    decoder.runs.clear()
    completer.complete(request)
    assert decoder.runs[0] == (1, 40)


def test_a_usual_phrase_takes_one_run_and_a_wrong_one_changes_nothing():
    decoder, request = Summing(vocabulary=5000), completion([1, 2, 3], limit=8)
    [usual] = decoder.greedy(request)
    for phrase, runs in ((usual, 1), (usual[::-1], 8)):
        ids = [*request.ids, *phrase]
        completer = EngineCompleter(decoder, Phrases.count(10**6, [Example(ids, ids)] * 50))
        decoder.runs.clear()
        assert completer.complete(request) == [usual]
        assert len(decoder.runs) <= runs


def test_guesses_save_steps_and_change_nothing():
    decoder = Summing(vocabulary=2)
    request = completion([0, 1, 1, 0], limit=60, stop=())
    assert engine(decoder).complete(request) == decoder.greedy(request)
    assert len(decoder.runs) < 50


def test_candidates_differ_and_follow_from_the_seed_alone():
    completer = engine(Summing())
    requests = [completion([1, 2, 3], count=3, temperature=0.8, seed=seed) for seed in (1, 2, -1)]
    alone = [completer.complete(request) for request in requests]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(completer.complete, requests)) == alone
    assert len({tuple(ids) for candidates in alone for ids in candidates}) == 9


def test_more_candidates_than_slots_all_come():
    request = completion([1, 2], limit=3, count=SLOTS + 4, temperature=1)
    assert len(engine(Summing()).complete(request)) == SLOTS + 4


def test_a_failure_reaches_its_caller_and_the_next_call_works():
    decoder = Summing()
    completer = engine(decoder)
    with pytest.raises(ModelError, match="The generator failed"):
        completer.complete(completion([-1]))
    assert completer.complete(completion([1])) == decoder.greedy(completion([1]))


@pytest.mark.parametrize(
    "refused", [completion([1], count=SLOTS + 1, beams=True), completion([1] * CONTEXT)]
)
def test_too_many_beams_and_overlong_prompts_are_refused(refused):
    with pytest.raises(ModelError):
        engine(Summing()).complete(refused)


def test_the_real_decoder_gives_the_same_logits_in_steps_and_batches_as_in_one_run(generator):
    decoder = Decoder(generator[1])
    texts = [list(range(10, 40)), list(range(100, 108)), list(range(50, 70))]
    expected = [decoder.run(0, [ids], [0], [len(ids) - 1])[0] for ids in texts]
    decoder.release(0)
    for slot, ids in enumerate(texts, 3):
        decoder.run(slot, [ids[:4]], [0], [0])
        decoder.run(slot, [ids[4:-1]], [4], [0])
    for known in (19, 5, 0):
        fed = [texts[0][-1:], texts[1][-1:], texts[2][known:]]
        found = decoder.run(3, fed, [29, 7, known], [0, 1, 21 - known])
        assert np.abs(found - expected).max() < 0.05


class Unrounded(Summing):
    """A model in torch, in the decoder's place."""

    def __init__(self, model):
        super().__init__()
        self.model = model

    @torch.no_grad()
    def logits(self, ids):
        return self.model(torch.tensor([[int(id_) for id_ in ids]])).logits[0, -1].numpy()


@pytest.mark.parametrize("stop", [{2}, range(2, 40), range(2, 120)])
def test_beams_are_those_of_transformers_even_amid_other_texts(generator, stop):
    model = merged_model(generator[0])
    requests = [
        replace(completion([5 + i, 6, 7], 6, stop, count=4, beams=i % 2 == 0), barred=(1,))
        for i in range(6)
    ]
    with ThreadPoolExecutor(len(requests)) as pool:
        found = list(pool.map(engine(Unrounded(model)).complete, requests))
    assert found == [TorchCompleter(model).complete(request) for request in requests]


def test_no_more_sequences_run_together_than_their_memory_allows(monkeypatch):
    monkeypatch.setattr("agent.engine.run.completer._RUNNING_BYTES", 4 * 130)
    decoder = Summing()
    requests = [completion([number] * 40, 20, stop=()) for number in range(8)]
    with ThreadPoolExecutor(len(requests)) as pool:
        found = list(pool.map(engine(decoder).complete, requests))
    assert found == [decoder.greedy(request) for request in requests]
    assert max(rows for rows, _ in decoder.runs) <= 3


def test_a_text_stops_at_the_end_of_the_context(generator):
    request = completion([5] * (CONTEXT - 3), stop=())
    [ids] = engine(Decoder(generator[1])).complete(request)
    assert len(ids) == 3


def test_the_prefix_cache_drops_the_oldest_to_keep_to_its_budget():
    prefixes, state = PrefixCache(budget=200), np.ones((1, 1, 16, 1), np.float32)
    for chat in range(3):
        prefixes.store([chat] * 16, state)
    assert prefixes.size == 160
    assert [prefixes.restore([chat] * 16, state) for chat in range(3)] == [0, 16, 16]


def test_the_prefix_cache_keeps_small_heads_beside_huge_ones_and_empty_ones():
    state = np.random.default_rng(0).normal(size=(2, 3, 8, 64)).astype(np.float32)
    state *= np.float32([1e-3, 1e5, 0])[:, None, None]
    prefixes, restored = PrefixCache(budget=10**5), np.ones_like(state)
    prefixes.store(range(8), state)
    prefixes.restore(range(8), restored)
    assert (np.abs(restored - state) <= np.abs(state).max(-1, keepdims=True) / 250).all()


def test_what_one_turn_needs_never_pushes_out_a_history():
    prefixes, state = PrefixCache(budget=320), np.ones((1, 1, 16, 1), np.float32)
    prefixes.store([1] * 16, state)
    for thought in range(3, 40):
        prefixes.store([2] * 8 + [thought] * 8, state, lasting=8)
    asked = [[1] * 16, [2] * 8 + [39] * 8, [2] * 8 + [38] * 8]
    assert [prefixes.restore(ids, state) for ids in asked] == [16, 16, 8]


def until(condition):
    limit = monotonic() + 20
    while not condition():
        assert monotonic() < limit
        sleep(0.01)


def test_an_opening_is_read_ahead_between_turns_and_changes_nothing():
    decoder, opening = Summing(), list(range(1, 41))
    completer, request = engine(decoder), completion([*opening, 45, 46])
    with turn_in_progress():
        completer.read_ahead([opening])
        sleep(0.4)
        assert decoder.runs == []
    until(lambda: decoder.runs == [(1, 32), (1, 8)])
    assert completer.complete(request) == decoder.greedy(request)
    assert decoder.runs[2] == (1, 2)


def test_reading_ahead_gets_past_an_opening_that_fails_or_does_not_fit():
    decoder = Summing()
    completer = EngineCompleter(decoder, NO_PHRASES, cached_bytes=80)
    completer.read_ahead([[-1] * 4, [3] * 400, [5] * 8])
    until(lambda: decoder.runs == [(1, 4), (1, 32), (1, 8)])


def test_the_tally_has_a_reply_s_tokens_and_steps_and_leaves_out_notes():
    decoder = Summing(vocabulary=2)
    decoder.activator, completer, before = 7, engine(decoder), replace(WRITTEN)
    completer.complete(completion([0, 1, 1, 0], limit=60, stop=()))
    steps = len(decoder.runs)
    completer.complete(completion([0, 7], limit=9, stop=()))
    completer.logits([0, 1], [0])
    assert (WRITTEN.tokens - before.tokens, WRITTEN.steps - before.steps) == (60, steps)


def test_sampling_keeps_the_proportions_and_leaves_out_the_tail():
    logits, random = np.log(np.float32([0.05, 0.62, 0.31, 0.02])), np.random.default_rng(0)
    drawn = Counter(choose(logits, 1.0, random) for _ in range(3000))
    assert set(drawn) == {1, 2}
    assert drawn[1] / drawn[2] == pytest.approx(2, rel=0.1)


def test_a_guess_goes_on_from_the_longest_match():
    ids = [1, 2, 3, 4, 5, 9, 2, 8, 1, 2]
    assert propose(ids, NO_PHRASES, ())[:3] == [3, 4, 5]
    assert propose(ids, NO_PHRASES, {5}) == [3, 4]
    assert propose([1, 2, 3], NO_PHRASES, ()) == []


@pytest.mark.parametrize("temperature", [0, 1])
def test_a_barred_token_is_never_written(temperature):
    barred = tuple(range(25))
    request = Completion([1, 2], frozenset(), 30, Sampling(2, temperature), barred)
    written = engine(Summing()).complete(request)
    assert min(id_ for ids in written for id_ in ids) >= 25
