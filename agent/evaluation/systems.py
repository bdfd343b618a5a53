"""Every variant of the agent answers the same rows of a corpus."""

import os
import platform
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np
import torch

from agent.agent import Agent
from agent.character import Character
from agent.corpora import Dialogue
from agent.dialogue import Fact, Mode, System, Turn
from agent.evaluation import sample
from agent.evaluation.replay import Replay
from agent.evaluation.results import CorpusRow, Result, Setup, VariantReply
from agent.evaluation.variants import Facts, Variant
from agent.models.trained import device
from agent.notebook import Bank, Notebook
from agent.protocols import Prompt, Search
from agent.retrieval.queries import fact_vectors, reply_query, score
from agent.text import language_of

Losses = Callable[[Sequence[Prompt], str], list[tuple[float, int]]]
_POOL = 500
"""Replies from which each row's wrong candidates are drawn."""


def rows_of(dialogues: Sequence[Dialogue]) -> list[CorpusRow]:
    """Speakers with no facts are left out, unless the corpus has none at all."""
    rows = [
        CorpusRow(
            index,
            list(lines),
            dialogue.facts_of(reply.speaker),
            reply.text,
            list(reply.facts),
        )
        for index, dialogue in enumerate(dialogues)
        for lines, reply in dialogue.replies()
    ]
    return [row for row in rows if row.persona] or rows


def language_in(rows: Sequence[CorpusRow]) -> str:
    languages = [language_of(row.reference) for row in rows]
    return max(sorted(set(languages)), key=languages.count)


def bank_lines(training: Sequence[Dialogue], held_out: Sequence[Dialogue]) -> list[str]:
    """The replies of `training`, but for dialogues that are being measured."""
    measured = {_texts(dialogue) for dialogue in held_out}
    kept = (dialogue for dialogue in training if _texts(dialogue) not in measured)
    return list(dict.fromkeys(reply.text for dialogue in kept for _, reply in dialogue.replies()))


def _texts(dialogue: Dialogue) -> tuple[str, ...]:
    return tuple(utterance.text for utterance in dialogue.utterances)


class Bench:
    """`rows` are all of the corpus's: `run` takes any of them, in any order, to the same result."""

    def __init__(
        self,
        agent: Agent,
        variants: Sequence[Variant],
        rows: Sequence[CorpusRow],
        bank: Sequence[str],
        *,
        among: int = 20,
        seed: int = 0,
        losses: Losses | None = None,
    ) -> None:
        self._agent, self._losses = agent, losses
        self._bank = Bank(agent.encoder, bank)
        replies = list(dict.fromkeys(row.reference for row in rows))
        self._pool = Bank(agent.encoder, sample(replies, max(_POOL, among), seed))
        checker = agent.filter.checker
        self.setup = Setup(
            data=[],
            language=language_in(rows),
            seed=seed,
            variants=list(variants),
            models={
                "generator": agent.generator.name,
                "retriever": agent.encoder.name,
                "checker": checker.name,
            },
            hardware=_hardware(),
            bank_lines=len(bank),
            among=min(among, len(replies)),
            reply_threshold=agent.encoder.reply_threshold,
            fact_threshold=agent.encoder.fact_threshold,
            contradiction_threshold=checker.threshold,
        )

    def run(self, row: CorpusRow) -> Result:
        random = Random(f"{self.setup.seed} {row.dialogue} {row.reference}")
        *earlier, message = row.lines
        history = self._agent.profile.window.lines(earlier)
        row = replace(row, lines=[*history, message])
        turn = Turn(
            message.text,
            history,
            Character(language=self.setup.language, fixed_language=True),
            seed=random.getrandbits(30),
        )
        canon = [Fact(text) for text in row.persona]
        notebook = Notebook(self._agent.encoder, canon, self._bank)
        rank = self._reply_rank(row, random)
        replay = Replay(self._agent)
        answers, prompts = {}, {}
        # An engine reuses the last prompt's history, so no variant should always come first.
        for variant in random.sample(self.setup.variants, len(self.setup.variants)):
            agent = replay.agent(filtered=variant.filtered)
            gold = [Fact(text) for text in row.gold] if variant.facts is Facts.GOLD else None
            turn = replace(turn, system=variant.system, mode=variant.mode, given_facts=gold)
            start = replay.clock()
            outcome = agent.respond(turn, notebook)
            answers[variant] = VariantReply(
                outcome.reply,
                outcome.route,
                [str(scored.fact) for scored in outcome.used],
                [f"{new.fact.kind}: {new.fact}" for new in outcome.added],
                outcome.rejected,
                outcome.contradiction,
                ms=(replay.clock() - start) * 1000,
            )
            prompt = agent.prompt(turn, agent.retrieve(turn, notebook))
            prompts[variant] = replace(prompt, mode=Mode.MODEL)
        searching = replace(turn, system=System.PERSONIFIER)  # It looks in the bank in every turn.
        losses = {}
        if self._losses:
            distinct = list(dict.fromkeys(prompts.values()))
            losses = dict(zip(distinct, self._losses(distinct, row.reference), strict=True))
        return Result(
            row,
            [replace(answers[v], loss=losses.get(prompts[v])) for v in self.setup.variants],
            rank,
            self._fact_scores(row),
            agent.retrieve(searching, notebook).bank_score,
            self._agent.filter.check_memory(row.reference, notebook).contradiction,
        )

    def _reply_rank(self, row: CorpusRow, random: Random) -> int:
        """Where the person's reply comes among others of the corpus. A tie counts against it."""
        encoder = self._agent.encoder
        [query] = encoder.queries([reply_query(row.lines, row.persona)], Search.REPLY)
        others = [i for i, line in enumerate(self._pool.lines) if line != row.reference]
        wrong = self._pool.vectors[random.sample(others, self.setup.among - 1)]
        cosines = np.vstack([encoder.candidates([row.reference]), wrong]) @ query
        return int((cosines >= cosines[0]).sum())

    def _fact_scores(self, row: CorpusRow) -> list[float]:
        encoder = self._agent.encoder
        [query] = fact_vectors(encoder, [row.lines])
        return [score(float(vector @ query)) for vector in Bank(encoder, row.persona).vectors]


def _hardware() -> str:
    if device().type == "cuda":
        return torch.cuda.get_device_name()
    return f"{os.cpu_count()} CPU cores, {platform.machine()}"
