from types import SimpleNamespace

import pytest
from sklearn.metrics import f1_score

from agent.consistency.filter import Filter, Label
from agent.consistency.trees import Tree
from agent.corpora import Dialogue, Pair, Utterance
from agent.dialogue import Fact
from agent.evaluation import CASES
from agent.evaluation import consistency as measure
from agent.evaluation.consistency import Case, Reranking
from agent.evaluation.life import build_life
from agent.notebook import Notebook
from agent.protocols import Answer
from bot.bench.scripted import LastWordChecker, WordEncoder

ENCODER = WordEncoder()
FILTER = Filter(LastWordChecker(), ENCODER)
OSLO, ROME = "I live in Oslo.", "I live in Rome."


def test_three_way_figures_are_scikit_learns():
    pairs = [
        Pair(OSLO, ROME, Label.CONTRADICTED),
        Pair({"city": "Oslo"}, "My city is Rome.", Label.CONTRADICTED),
        Pair(OSLO, "Rome is my home.", Label.CONTRADICTED),
        Pair(OSLO, OSLO, Label.ENTAILED),
        Pair(OSLO, "Hello!", Label.IRRELEVANT),
    ]
    verdicts = measure.verdicts_on(FILTER, pairs)
    figures = measure.classification(pairs, verdicts)
    labels = [pair.label for pair in pairs], [verdict.label for verdict in verdicts]
    assert figures["accuracy"] == 4 / 5
    assert [figures[f"F1 {label}"] for label in Label] == pytest.approx(
        f1_score(*labels, labels=list(Label), average=None)
    )


def test_with_two_labels_the_decision_to_block_is_scored():
    pairs = [Pair(OSLO, ROME, Label.CONTRADICTED), Pair(OSLO, OSLO, None), Pair(OSLO, ROME, None)]
    figures = measure.classification(pairs, measure.verdicts_on(FILTER, pairs))
    assert figures == {"rows": 3, "accuracy": 2 / 3}


def test_real_replies_are_checked_against_their_own_speaker():
    said = (Utterance(0, ROME), Utterance(1, ROME), Utterance(0, ROME), Utterance(1, "Hi"))
    texts = measure.real_replies([Dialogue(said, ((), (OSLO,)))])
    assert measure.blocked_share(FILTER, texts) == {"rows": 2, "blocked": 0.5}


def test_cases_are_scored_by_kind():
    cases = [
        Case("plain", ROME, [Fact(OSLO)], True),
        Case("plain", "Hi", [Fact(OSLO)], False),
        Case("reworded", "Rome is my home.", [Fact(OSLO)], True),
    ]
    figures = measure.case_accuracy(FILTER, cases)
    assert figures == {"rows": 3, "accuracy": 2 / 3, "plain": 1, "reworded": 0}


def test_the_shipped_cases_have_facts_and_both_outcomes():
    cases = measure.read_cases(CASES / "consistency.jsonl")
    assert all(case.facts for case in cases)
    assert {case.blocked for case in cases} == {True, False}


def test_the_filter_moves_a_contradicting_favourite_behind_the_gold_reply():
    row = Reranking([OSLO], ["Do you live in Rome?"], OSLO, [ROME, "Paris, always."], ["Hello"])
    assert measure.reranking(FILTER, ENCODER, [row]) == {
        "rows": 1,
        "contradicting blocked": 0.5,
        "contradict@1 before": 1,
        "hits@1 before": 0,
        "contradict@1 after": 0,
        "hits@1 after": 1,
    }


def test_a_crowd_of_nearer_facts_hides_the_contradicted_one():
    cases = [
        Case("", ROME, [Fact(OSLO)], True),
        Case("", "My dog is Rex.", [Fact("My dog is Bo.")], True),
    ]
    crowd = [f"I live in Rome {word}." for word in ("now", "too", "still", "alone", "gladly")]
    figures = measure.among_many(FILTER, Notebook(ENCODER, list(map(Fact, crowd))), cases)
    assert figures == {"rows": 2, "facts": 5, "fact among those checked": 0.5, "blocked": 0.5}


def test_attachment_is_the_share_of_words_with_the_right_head():
    chain = SimpleNamespace(parse_words=lambda rows: [Tree(w, tuple(range(len(w)))) for w in rows])
    trees = [Tree(("Go", "home", "now"), (0, 1, 1)), Tree(("Hi",), (0,))]
    assert measure.attachment(chain, trees) == {"rows": 2, "UAS": 3 / 4}


def test_a_life_has_its_size_and_each_of_its_cases_is_about_one_of_its_facts():
    life = build_life(5000, seed=0)
    assert len(set(life.facts)) == 5000
    assert {case.facts[0].text for case in life.cases} < set(life.facts)
    assert not {case.text for case in life.cases} & set(life.facts)


def test_true_and_false_claims_are_counted_apart():
    said = Answer("Where?", f"Hello. {OSLO}")
    pairs = [
        Pair(said, OSLO, Label.ENTAILED, True),
        Pair(said, "Oslo is my home.", Label.ENTAILED, True),
        Pair(said, ROME, Label.IRRELEVANT, False),
    ]
    assert measure.kept_claims(FILTER, pairs) == {
        "true claims": 2,
        "true claims kept": 0.5,
        "false claims": 1,
        "false claims kept": 0,
    }
