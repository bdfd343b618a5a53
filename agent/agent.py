"""A turn: retrieve, ground, generate, check."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter

from agent.consistency.filter import Filter
from agent.dialogue import Fact, Mode, Outcome, Route, ScoredFact, System, Turn
from agent.learning import Learner
from agent.protocols import Checker, Draft, Encoder, Generator, Prompt, Recall, Sampling
from agent.retrieval.finder import Finder
from agent.review import Review

ATTEMPTS = 3
"""Rounds of generation before the agent falls back on a safe line."""
RETRY_TEMPERATURE = 0.8
BEAMS = 4


class Agent:
    """Holds the models and no state: one agent serves every conversation, from any thread."""

    def __init__(
        self, generator: Generator, encoder: Encoder, checker: Checker, *, filtered: bool = True
    ) -> None:
        self.generator = generator
        self.encoder = encoder
        self.filter = Filter(checker, encoder)
        self._filtered = filtered
        self._finder = Finder(encoder, self.filter)
        self._learner = Learner(generator, encoder, self.filter)

    def writes(self, language: str) -> bool:
        return self.generator.languages is None or language in self.generator.languages

    def respond(self, turn: Turn, recall: Recall) -> Outcome:
        """The reply to a turn and the facts to store with it. Nothing is stored here."""
        outcome = Outcome("", Route.FALLBACK, turn.mode, turn.system, turn.seed)
        review = Review(turn, recall, self.filter, self._learner, enabled=self._filtered)
        with _timed(outcome, "listen"):
            told = self._learner.about_user(turn, recall)
        with _timed(outcome, "retrieve"):
            facts = self._finder.facts(turn, recall, [old for new in told for old in new.replaces])
            banked, outcome.bank_score = self._finder.reply(turn, recall, facts)
        if self._may_retrieve(turn, outcome.bank_score) and banked:
            with _timed(outcome, "check"):
                if review.accepts(Draft(banked, claims=self._learner.claims(banked, turn.message))):
                    outcome.route = Route.RETRIEVED
        if outcome.route is not Route.RETRIEVED:
            self._refine(turn, self._finder.grounding(turn, facts), banked, review, outcome)
        outcome.reply, outcome.contradiction, improvised = review.result()
        outcome.added = told + improvised
        outcome.rejected = review.rejected
        outcome.models = {
            "generator": self.generator.name,
            "encoder": self.encoder.name,
            "checker": self.filter.checker.name,
        }
        return outcome

    def _may_retrieve(self, turn: Turn, score: float | None) -> bool:
        """`gmk` mode asks for a new fact, which no bank line gives."""
        return (
            turn.system in (System.RETRIEVE_REFINE, System.RETRIEVE_REFINE_KG)
            and turn.mode is not Mode.GMK
            and score is not None
            and score >= self.encoder.reply_threshold
        )

    def _refine(
        self,
        turn: Turn,
        facts: list[ScoredFact],
        banked: str | None,
        review: Review,
        outcome: Outcome,
    ) -> None:
        """Generates until a draft passes, each time with the facts that the last one broke."""
        prompt = Prompt(
            turn.lines,
            mode=turn.mode if turn.system is System.RETRIEVE_REFINE_KG else Mode.MODEL,
            language=turn.language,
            template=banked if turn.system is System.PERSONIFIER else None,
        )
        for attempt in range(ATTEMPTS):
            prompt = replace(prompt, facts=[scored.fact for scored in facts])
            with _timed(outcome, "generate"):
                drafts = self._drafts(turn, prompt, attempt)
            with _timed(outcome, "check"):
                if any(map(review.accepts, drafts)):
                    break
            if review.broken and turn.system is System.RETRIEVE_REFINE_KG:
                facts = _with_first(review.broken, facts)
                prompt = replace(prompt, mode=Mode.MODEL)
        if review.has_reply:
            outcome.route, outcome.used = Route.GENERATED, facts

    def _drafts(self, turn: Turn, prompt: Prompt, attempt: int) -> list[Draft]:
        seed = turn.seed + attempt
        if turn.system is System.GENERATE_RETRIEVE and attempt == 0:
            drafts = self.generator.draft(prompt, Sampling(BEAMS, seed=seed, beams=True))
            return self._finder.ranked(drafts, turn, prompt.facts)
        temperature = RETRY_TEMPERATURE if attempt or turn.avoid else 0.0
        return self.generator.draft(prompt, Sampling(attempt + 1, temperature, seed))


def _with_first(broken: Sequence[Fact], facts: list[ScoredFact]) -> list[ScoredFact]:
    scores = {scored.fact: scored.score for scored in facts}
    first = [ScoredFact(fact, scores.get(fact, 0.0)) for fact in broken]
    return first + [scored for scored in facts if scored.fact not in broken]


@contextmanager
def _timed(outcome: Outcome, stage: str) -> Iterator[None]:
    start = perf_counter()
    yield
    outcome.timings[stage] = outcome.timings.get(stage, 0.0) + (perf_counter() - start) * 1000
