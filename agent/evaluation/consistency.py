"""How well the filter stops contradictions and lets the rest through."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from agent.consistency.filter import Filter, Label, Verdict
from agent.consistency.parser import Parser
from agent.consistency.trees import Tree
from agent.corpora import Dialogue, Pair
from agent.corpora.records import json_rows
from agent.dialogue import OWN, Fact, Line
from agent.evaluation import Figures, share
from agent.notebook import Notebook
from agent.protocols import Encoder, Premise, Said, Search, answering, question_of, words_of
from agent.retrieval.queries import reply_query

Text = tuple[Said, list[Fact]]
"""A text and the facts to check it against."""


def as_facts(premise: Premise) -> list[Fact]:
    if isinstance(premise, Said):
        return [Fact(words_of(premise))]
    return [Fact(str(value), key=key) for key, value in premise.items()]


def real_replies(dialogues: Sequence[Dialogue]) -> list[Text]:
    """What people said, each with the line before and the persona that they were playing."""
    return [
        (answering(dialogue.utterances[i - 1].text if i else "", u.text), list(map(Fact, persona)))
        for dialogue in dialogues
        for i, u in enumerate(dialogue.utterances)
        if (persona := dialogue.personas[u.speaker])
    ]


def without_questions(texts: Sequence[Text]) -> list[Text]:
    return [(words_of(text), facts) for text, facts in texts]


def blocked_share(filter_: Filter, texts: Sequence[Text]) -> Figures:
    return {"rows": len(texts), "blocked": share(v.blocked for v in filter_.check_all(texts))}


def claim_support(filter_: Filter, pairs: Sequence[Pair]) -> tuple[list[float], list[float]]:
    """Returns how far the true claims among written pairs are borne out, and the false ones."""
    said = [(p.premise, words_of(p.text), p.restated) for p in pairs if isinstance(p.premise, Said)]
    true, false = (
        filter_.support([(words, claim) for words, claim, holds in said if bool(holds) == wanted])
        for wanted in (True, False)
    )
    return true, false


def kept_claims(filter_: Filter, pairs: Sequence[Pair]) -> Figures:
    figures: Figures = {}
    for name, scores in zip(("true", "false"), claim_support(filter_, pairs), strict=True):
        kept = share(score >= filter_.checker.borne_out for score in scores)
        figures |= {f"{name} claims": len(scores), f"{name} claims kept": kept}
    return figures


def verdicts_on(filter_: Filter, pairs: Sequence[Pair]) -> list[Verdict]:
    return filter_.check_all([(pair.text, as_facts(pair.premise)) for pair in pairs])


def classification(pairs: Sequence[Pair], verdicts: Sequence[Verdict]) -> Figures:
    """Three-way accuracy and F1. Where a corpus has two labels, the blocking decision is scored."""
    both = list(zip(pairs, verdicts, strict=True))
    figures: Figures = {"rows": len(pairs)}
    right = (v.blocked == (p.label is Label.CONTRADICTED) for p, v in both)
    if any(pair.label is None for pair in pairs):
        return figures | {"accuracy": share(right)}
    figures["accuracy"] = share(pair.label is verdict.label for pair, verdict in both)
    figures["blocked is right"] = share(right)
    for label in Label:
        hits = sum(pair.label is label and verdict.label is label for pair, verdict in both)
        named = sum((pair.label is label) + (verdict.label is label) for pair, verdict in both)
        figures[f"F1 {label}"] = 2 * hits / named if named else float("nan")
    return figures


@dataclass(frozen=True)
class Case:
    kind: str
    text: Said
    facts: list[Fact]
    blocked: bool


def read_cases(path: Path) -> list[Case]:
    def case(row: dict[str, Any]) -> Case:
        facts = [*map(Fact, row.get("facts", ())), *as_facts(row.get("profile", {}))]
        text = answering(row.get("question") or "", row["text"])
        return Case(row.get("kind", "all"), text, facts, row["blocked"])

    return json_rows(path, case)


def case_accuracy(filter_: Filter, cases: Sequence[Case]) -> Figures:
    verdicts = filter_.check_all([(case.text, case.facts) for case in cases])
    right = [(c.kind, c.blocked == v.blocked) for c, v in zip(cases, verdicts, strict=True)]
    figures: Figures = {"rows": len(cases), "accuracy": share(ok for _, ok in right)}
    for kind in dict.fromkeys(case.kind for case in cases):
        figures[kind] = share(ok for other, ok in right if other == kind)
    return figures


@dataclass(frozen=True)
class Reranking:
    """A row of DNLI's evaluation set."""

    persona: list[str]
    history: list[str]
    gold: str
    contradicting: list[str]
    others: list[str]


def read_rerankings(path: Path) -> list[Reranking]:
    def reranking(row: dict[str, Any]) -> Reranking:
        found = row["candidates"]
        others = [*found.get("similar", ()), *found.get("rand", ())]
        return Reranking(row["persona"], row["prefix"], found["label"][0], found["neg"], others)

    return json_rows(path, reranking)


def reranking(filter_: Filter, encoder: Encoder, rows: Sequence[Reranking]) -> Figures:
    """The retriever ranks the candidates; the filter then moves the blocked ones to the end."""
    texts = [
        (text, [Fact(fact) for fact in row.persona])
        for row in rows
        for text in (row.gold, *row.contradicting, *row.others)
    ]
    verdicts = iter(filter_.check_all(texts))
    caught, before, after = [], [], []
    for row in rows:
        candidates = [row.gold, *row.contradicting, *row.others]
        blocked = {text: next(verdicts).blocked for text in candidates}
        context = reply_query([Line(text) for text in row.history], row.persona)
        cosines = encoder.candidates(candidates) @ encoder.queries([context], Search.REPLY)[0]
        ranked = [candidates[i] for i in (-cosines).argsort()]
        caught += [blocked[text] for text in row.contradicting]
        before.append(ranked[0])
        after.append(min(ranked, key=blocked.__getitem__))
    figures: Figures = {"rows": len(rows), "contradicting blocked": share(caught)}
    for name, firsts in (("before", before), ("after", after)):
        both = list(zip(firsts, rows, strict=True))
        figures[f"contradict@1 {name}"] = share(text in row.contradicting for text, row in both)
        figures[f"hits@1 {name}"] = share(text == row.gold for text, row in both)
    return figures


def among_many(filter_: Filter, crowd: Notebook, cases: Sequence[Case]) -> Figures:
    """Whether a contradicted fact is still compared, and the text blocked, amid many facts."""
    planted = [case for case in cases if case.blocked and len(case.facts) == 1]
    found, blocked = [], []
    for case in planted:
        memory = crowd.including(case.facts)
        found.append(case.facts[0] in filter_.related(case.text, memory, OWN))
        text, question = words_of(case.text), question_of(case.text)
        blocked.append(filter_.check_memory(text, memory, question=question).blocked)
    return {
        "rows": len(planted),
        "facts": len(crowd.active),
        "fact among those checked": share(found),
        "blocked": share(blocked),
    }


def attachment(parser: Parser, trees: Sequence[Tree]) -> Figures:
    """The unlabelled attachment score on the treebank's own words, punctuation included."""
    parsed = parser.parse_words([tree.words for tree in trees])
    right = (
        guess == head
        for ours, gold in zip(parsed, trees, strict=True)
        for guess, head in zip(ours.heads, gold.heads, strict=True)
    )
    return {"rows": len(trees), "UAS": share(right)}


def latency(filter_: Filter, cases: Sequence[Case]) -> Figures:
    """One reply against five sentence facts."""
    facts = list(dict.fromkeys(fact for case in cases for fact in case.facts if not fact.key))
    times = []
    for i, case in enumerate(cases[: min(40, len(facts) - 4)]):
        start = perf_counter()
        filter_.check_all([(case.text, facts[i : i + 5])])
        times.append((perf_counter() - start) * 1000)
    return {"rows": len(times), "median ms": median(times)} if times else {}
