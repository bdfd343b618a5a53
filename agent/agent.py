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
from agent.sharing import beside, turn_in_progress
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
    def respond(self, turn: Turn, recall: Recall) -> Outcome:
        """Returns the reply to a turn and the changes to store with it. Nothing is stored here."""
        timed = Stopwatch()
        with timed("listen"):
            opening = self.retriever.opening(turn, recall)
            heard = self._listener.take_back(turn, recall)
        with beside(partial(self._listener.note, turn, heard, opening)) as noting:
            meanwhile = self.profile.notes_meanwhile and not heard.retraction
            answer = self._answer(turn, heard.recall, opening, timed) if meanwhile else None
            with timed("listen"):
                heard = noting.result()
                noted = self._noted(turn, heard)
        noted.models, noted.timings = self.models, timed.milliseconds
        if noted.reply:
            return noted
        if answer is None or heard.ends_a_fact:  # The early one took that fact for true.
            answer = self._answer(turn, heard.recall, opening, timed)
        self._prepare(turn, answer.reply, opening)
        return replace(
            answer,
            added=[*noted.added, *answer.added],
            retraction=noted.retraction,
            models=noted.models,
            timings=noted.timings,
        )

    @turn_in_progress()
    def note(self, turn: Turn, recall: Recall) -> Outcome:
        """Returns only what a message changes in memory, for a turn whose reply is fixed."""
        opening, heard = (
            self.retriever.opening(turn, recall),
            self._listener.take_back(turn, recall),
        )
        return self._noted(turn, self._listener.note(turn, heard, opening))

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
        self, turn: Turn, recall: Recall, opening: Sequence[Fact], timed: Stopwatch
    ) -> Outcome:
        """Retrieves, generates and checks, until there is a reply that may be sent."""
        with timed("retrieve"):
            found = self.retrieve(turn, recall, opening)
        writer = Writer(self.generator, self.retriever, turn, found)
        reviewer = self._reviewer(turn, recall)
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
