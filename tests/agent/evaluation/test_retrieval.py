import numpy as np
import pytest
from sklearn.metrics import label_ranking_average_precision_score

from agent.corpora import Dialogue, Utterance
from agent.evaluation.retrieval import fact_ranking, ranks, reply_ranking
from bot.bench.scripted import WordEncoder


def exchange(message, reply, persona=(), used=()):
    return Dialogue((Utterance(0, message), Utterance(1, reply, used)), ((), persona))


def test_reciprocal_ranks_are_scikit_learns_with_ties_too():
    scores = np.random.default_rng(0).integers(0, 5, (12, 12)).astype(np.float32)
    expected = label_ranking_average_precision_score(np.eye(12), scores)
    assert (1 / ranks(scores)).mean() == pytest.approx(expected)


def test_replies_are_ranked_among_each_other():
    # The last message is nearer to the first reply than to its own: ranks 1, 1 and 2.
    dialogues = [exchange("tea", "tea"), exchange("dogs", "dogs"), exchange("tea tea jam", "jam")]
    figures = reply_ranking(WordEncoder(), dialogues, among=3, limit=None, seed=0)
    assert figures == pytest.approx({"rows": 3, "R@1 of 3": 2 / 3, "MRR": 2.5 / 3})


def test_facts_are_ranked_only_for_replies_that_use_one():
    persona = ("I drink tea.", "I keep dogs.", "I sing.", "I swim.")
    dialogues = [
        exchange("tea?", "Yes", persona, persona[:1]),
        exchange("tea?", "Dogs!", persona, persona[1:3]),
        exchange("tea?", "Hm", persona),
    ]
    figures = fact_ranking(WordEncoder(), dialogues, limit=None, seed=0)
    assert figures == {"rows": 2, "right fact first": 0.5, "chance": (1 / 4 + 2 / 4) / 2}
