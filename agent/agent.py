"""A turn: listen, retrieve, generate, check."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from agent import drafts, ending
from agent.consistency import second_opinion
from agent.consistency.filter import Filter
from agent.dialogue import Fact, NewFact, Outcome, Route, Turn
from agent.drafts import DraftChecker
from agent.extraction import Extractor
from agent.listening import Heard, Listener
from agent.news import News
from agent.protocols import Checker, Encoder, Generator, Judge, Preparer, Prompt, Recall
from agent.replies import Reviewer, Writer, prompt_for
from agent.retrieval.retriever import Retrieved, Retriever
from agent.sharing import beside, give_way, turn_in_progress
from agent.stock_lines import after_erasing
from agent.stopwatch import Stopwatch

ATTEMPTS = 3
"""Rounds of generation before the agent falls back on a safe line."""


class Agent:
    """Holds the models and no state: one agent serves every conversation, from any thread."""

    def __init__(
        self, generator: Generator, encoder: Encoder, checker: Checker, *, filtered: bool = True
    ) -> None:
        self.generator = generator
        self.profile = generator.profile
        self.encoder = encoder
        yes_odds = generator.yes_odds if isinstance(generator, Judge) else None
        self.filter = Filter(checker, encoder, yes_odds)
        self.retriever = Retriever(encoder, self.profile)
        self.extractor = Extractor(generator, self.profile, self.filter)
        self._listener = Listener(self.extractor, encoder, self.filter, self.profile)
        self._filtered = filtered

    def with_generator(self, generator: Generator) -> "Agent":
        return Agent(generator, self.encoder, self.filter.checker, filtered=self._filtered)

    def writes(self, language: str) -> bool:
        return self.profile.writes(language)

    @turn_in_progress()
    def respond(self, turn: Turn, recall: Recall, *, reply_first: bool = False) -> Outcome:
        """Returns the reply to a turn and the changes to store with it. Nothing is stored here.

        With `reply_first`, a slow generator leaves the outcome `unnoted`: `learn` is still to come.
        """
        timed = Stopwatch()
        with timed("listen"):
            opening = self.retriever.opening(turn, recall)
            heard = self._listener.take_back(turn, recall)
            waits = reply_first and self.profile.notes_slowly and heard.may_only_tell
            heard = heard if waits else self._listener.note(turn, heard, opening)
            noted = self._noted(turn, heard)
        noted.models, noted.timings = self.models, timed.milliseconds
        if noted.reply:
            return noted
        reviewer = replace(self._reviewer(turn, heard.recall), claims_later=waits)
        answer = self._answer(turn, heard.recall, opening, reviewer, timed)
        self._prepare(turn, answer.reply, opening)
        return replace(
            answer,
            added=[*noted.added, *answer.added],
            retraction=noted.retraction,
            models=noted.models,
            timings=noted.timings,
            unnoted=waits,
        )

    @turn_in_progress()
    def note(self, turn: Turn, recall: Recall) -> Outcome:
        """Returns only what a message changes in memory, for a turn whose reply is fixed."""
        return self._note(turn, recall, self.retriever.opening(turn, recall))

    @turn_in_progress()
    def learn(self, turn: Turn, recall: Recall, *, reply: str, stored: Sequence[Fact]) -> Outcome:
        """Returns the facts that `respond` has left `unnoted`. Other turns go first.

        `reply` is what was sent, if it was generated, and `stored` the facts that came with it.
        """
        give_way()
        opening = self.retriever.opening(turn, recall)
        with beside(partial(self._note, turn, recall, opening)) as noting:  # They share steps.
            reviewer, prompt = self._reviewer(turn, recall), Prompt.of(turn, opening)
            claimed = reviewer.claimed(prompt, reply, stored) if reply else ()
        noted = noting.result()
        return replace(noted, added=[*noted.added, *self._embedded([*map(News, claimed)])])

    def retrieve(
        self, turn: Turn, recall: Recall, opening: Sequence[Fact] | None = None
    ) -> Retrieved:
        """Finds the facts to ground on and, if the turn can use one, a line of the bank."""

        def is_unnamed() -> bool:
            """A persona answers to the name that it is listed under, unless its facts give one."""
            verdict = self.filter.check_memory(f"My name is {turn.character.name}.", recall)
            return not (verdict.blocked or verdict.restates)

        opening = self.retriever.opening(turn, recall) if opening is None else opening
        return self.retriever.retrieve(turn, recall, opening, is_unnamed)

    def prompt(self, turn: Turn, found: Retrieved) -> Prompt:
        """Returns what the generator is given for its first draft."""
        return prompt_for(turn, found)

    @property
    def models(self) -> dict[str, str]:
        return {
            "generator": self.generator.name,
            "encoder": self.encoder.name,
            "checker": self.filter.checker.name,
        }

    def _answer(
        self,
        turn: Turn,
        recall: Recall,
        opening: Sequence[Fact],
        reviewer: Reviewer,
        timed: Stopwatch,
    ) -> Outcome:
        """Retrieves, generates and checks, until there is a reply that may be sent."""
        with timed("retrieve"):
            found = self.retrieve(turn, recall, opening)
        writer = Writer(self.generator, self.retriever, turn, found)
        with timed("check"):
            checked = reviewer.check(writer.ready_made(self.encoder.reply_threshold))
        for attempt in range(ATTEMPTS if self.writes(found.language) else 0):
            if drafts.is_settled(checked):
                break
            with timed("generate"):
                candidates = writer.generated(checked, attempt)
            with timed("check"):
                checked = reviewer.check(candidates, checked)
        chosen = drafts.best(checked) or drafts.safe_line(turn, found.language)
        with timed("check"):
            improvised = self._embedded([*map(News, chosen.new)])
        return Outcome(
            chosen.candidate.draft.reply,
            chosen.candidate.route,
            turn.mode,
            turn.system,
            turn.seed,
            used=list(chosen.candidate.used),
            added=improvised,
            rejected=[each.rejection for each in checked if each.rejection],
            bank_score=found.bank_score,
            contradiction=chosen.contradiction,
            episodes=list(found.episodes),
        )

    def _prepare(self, turn: Turn, reply: str, opening: Sequence[Fact]) -> None:
        if turn.staying is not None and isinstance(self.generator, Preparer):
            talk = Prompt.of(replace(turn, history=turn.staying), opening).followed_by(reply)
            self.generator.prepare(talk, [second_opinion.INSTRUCTION, ending.INSTRUCTION])

    def _note(self, turn: Turn, recall: Recall, opening: Sequence[Fact]) -> Outcome:
        heard = self._listener.take_back(turn, recall)
        return self._noted(turn, self._listener.note(turn, heard, opening))

    def _noted(self, turn: Turn, heard: Heard) -> Outcome:
        """Returns the changes that a message makes. Only a request to forget has its reply yet."""
        outcome = Outcome("", Route.FALLBACK, turn.mode, turn.system, turn.seed)
        outcome.added, outcome.retraction = self._embedded(heard.news), heard.retraction
        if heard.request and heard.retraction and heard.retraction.erases:
            outcome.reply = after_erasing(turn, heard.request, heard.retraction)
        return outcome

    def _reviewer(self, turn: Turn, recall: Recall) -> Reviewer:
        name, question = turn.character.name, turn.message
        filter_ = self.filter.consulting(second_opinion.FOR_A_TURN)
        checker = DraftChecker(filter_, recall, name, question, enabled=self._filtered)
        return Reviewer(checker, self.extractor, self.filter, self.profile, turn)

    def _embedded(self, news: Sequence[News]) -> list[NewFact]:
        vectors = self.encoder.candidates([str(each.fact) for each in news]) if news else ()
        return [NewFact(n.fact, v, n.replaces) for n, v in zip(news, vectors, strict=True)]
