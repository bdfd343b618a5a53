"""Fitting the thresholds on held-out data."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from agent.agent import Agent
from agent.consistency.filter import Filter
from agent.corpora import Dialogue, Pair, read_pairs
from agent.corpora.records import WRITTEN
from agent.dialogue import Line, Mode
from agent.evaluation.consistency import Text, claim_support, without_questions
from agent.evaluation.overlap import f1
from agent.evaluation.story import Script, mentions
from agent.notebook import Bank
from agent.protocols import Encoder, Prompt, Sampling, Search
from agent.retrieval.queries import SCALE, fact_vectors, reply_query, score
from agent.training.sources import noted_turns, written_notes

BLOCKED = 0.02
"""The share of people's own replies that the filter may block."""
FALSE_KEPT = 0.01
"""The share of false claims that may count as borne out."""
TRUE_DROPPED = 0.07
"""The share of true claims that may be lost to that end."""
DOUBTED_DROPPED = 0.2
"""The same where a refused claim costs little, since the speaker's own sentence is kept."""
MISSED = 0.04
"""The share of needed facts that may fall under their threshold."""
_FEWEST_TURNS = 10


def blocking_threshold(filter_: Filter, corpora: Sequence[Sequence[Text]]) -> float:
    """Finds the lowest threshold, from 0.5 up, that blocks few real replies in each corpus.

    That must hold both with the lines that they answer and without.
    """
    samples = [*corpora, *map(without_questions, corpora)]
    scores = ([v.contradiction for v in filter_.check_all(texts)] for texts in samples)
    return round(max([0.5, *(float(np.quantile(found, 1 - BLOCKED)) for found in scores)]), 3)


def tuning_claims() -> list[Pair]:
    """Returns the written claims, true and false, that the checker is never trained on."""
    return [*read_pairs(WRITTEN / "borne_out.txt"), *written_notes(noted_turns(held_out=True))]


def borne_out_thresholds(filter_: Filter, pairs: Sequence[Pair]) -> dict[str, float]:
    """Finds the threshold that keeps few false claims, or a lower one if too many true ones go."""
    true, false = claim_support(filter_, pairs)
    strict = np.quantile(false, 1 - FALSE_KEPT)
    return {
        name: round(float(min(strict, np.quantile(true, dropped))), 3)
        for name, dropped in (("borne_out", TRUE_DROPPED), ("surely_borne_out", DOUBTED_DROPPED))
    }


def fact_thresholds(encoder: Encoder, script: Script) -> dict[str, float]:
    """Finds the score that nearly every fact reaches against a question which it answers.

    A missed fact makes the bot invent a rival, which is worse than showing it a spare one.
    """
    needed = []
    for persona in script.personas:
        for question in persona["questions"]:
            if right := [fact for fact in persona["facts"] if mentions(fact, question["expect"])]:
                [query] = fact_vectors(encoder, [[Line(question["ask"])]])
                needed.append(score(float((encoder.candidates(right) @ query).max())))
    return {
        "fact_threshold": round(float(np.quantile(needed, MISSED)), 2),
        "fact_median": round(median(needed), 2),
    }


@dataclass(frozen=True)
class Contest:
    """Retrieval against generation on one turn."""

    score: float
    """The score of the bank's best line."""
    lead: float
    """That line's F1 against the real reply, less the generated reply's."""


def reply_thresholds(
    agent: Agent, bank: Bank, dialogues: Sequence[Dialogue], limit: int
) -> dict[str, float]:
    """Fits the reply threshold on the `limit` turns for which the bank scores highest."""
    turns = [(lines, reply, d) for d in dialogues for lines, reply in d.replies()]
    contexts = [reply_query(lines, d.personas[reply.speaker]) for lines, reply, d in turns]
    cosines = agent.encoder.queries(contexts, Search.REPLY) @ bank.vectors.T
    best, contests = cosines.max(axis=1), []
    for i in np.argsort(-best)[:limit]:
        lines, reply, _ = turns[i]
        [draft] = agent.generator.draft(Prompt(lines, mode=Mode.HYBRID), Sampling())
        lead = f1(bank.lines[cosines[i].argmax()], reply.text) - f1(draft.reply, reply.text)
        contests.append(Contest(score(float(best[i])), lead))
    return {
        "reply_threshold": round(break_even(contests), 2),
        "reply_median": round(score(float(np.median(best))), 2),
    }


def break_even(contests: Sequence[Contest]) -> float:
    """Returns the score down to which retrieving gains most, or the top one if it never gains."""
    ranked = sorted(contests, key=lambda contest: -contest.score)
    gains = np.cumsum([contest.lead for contest in ranked])[_FEWEST_TURNS - 1 :]
    if not len(gains) or gains.max() < 0:
        return 2 * SCALE
    return ranked[_FEWEST_TURNS - 1 + int(gains.argmax())].score
