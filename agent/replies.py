"""Coming by a turn's reply: a ready-made line or a draft, and the facts that it tells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from agent import drafts
from agent.clock import by_the_clock
from agent.consistency.filter import Filter
from agent.dates import anchored, as_fact, as_of
from agent.dialogue import OWN, Fact, Mode, Route, ScoredFact, Turn
from agent.drafts import Candidate, Checked, DraftChecker
from agent.extraction import Extractor
from agent.profile import Profile
from agent.protocols import Draft, Generator, Prompt, Sampling
from agent.quoting import quotation
from agent.retrieval.questions import Question
from agent.retrieval.retriever import Retrieved, Retriever
from agent.retrieval.subjects import OF_CLOCK, Subject
from agent.stock_lines import dont_remember
from agent.systems import PIPELINES, BankUse, Grounding
from agent.wording import LANGUAGES

BEAMS = 4
_PASSED = "so it has already happened"
"""After a past date. Told only that the date is past, a model still says that the event is due."""
_OF_USER = {
    frozenset({Subject.SPEAKER}): True,
    frozenset({Subject.PERSONA}): False,
    frozenset({Subject.PERSONA, Subject.TALK}): False,
    frozenset({Subject.TELLS}): False,
}


def prompt_for(turn: Turn, found: Retrieved) -> Prompt:
    """Returns what the generator is given for its first draft."""
    pipeline = PIPELINES[turn.system]
    # A fact that is made up about the persona is no answer to a question about the user.
    may_invent = pipeline.grounding is Grounding.KNOWLEDGE and not found.unremembered
    asks_the_clock = found.about <= OF_CLOCK and found.language in LANGUAGES
    return replace(
        Prompt.of(turn, found.opening),
        facts=tuple(as_of(scored.fact, turn.now, _PASSED) for scored in found.facts),
        mode=turn.mode if may_invent else Mode.MODEL,
        language=found.language,
        template=found.bank_line if pipeline.bank is BankUse.TEMPLATE else None,
        episodes=tuple(
            replace(it, message=as_of(as_fact(it, turn.now), turn.now, _PASSED).text)
            for it in found.episodes
        ),
        of_user=_OF_USER.get(frozenset(found.about)),
        unremembered=found.unremembered,
        by_the_clock=by_the_clock(turn, found.about) if asks_the_clock else "",
        age=tuple(found.age),
    )


@dataclass(frozen=True)
class Writer:
    """Proposes replies to one turn."""

    generator: Generator
    retriever: Retriever
    turn: Turn
    found: Retrieved

    def ready_made(self, reply_threshold: float) -> Iterator[Candidate]:
        """Yields the replies that need no generator, best first."""
        turn, found, profile = self.turn, self.found, self.generator.profile
        if not profile.knows_the_date and (answer := by_the_clock(turn, found.about)):
            yield Candidate(Draft(answer), Route.FALLBACK, exact=True)
        if quoting := quotation(turn, found, profile):
            yield quoting
        if self._may_guess and self._has_no_clue():
            yield self._admission()
        close = (found.bank_score or 0) >= reply_threshold
        if not profile.writes(found.language):
            # All that can be said in this language is a fact's own words, or a line of the bank.
            for own in [f for f in found.facts if f.fact.kind in OWN and not f.fact.key][:1]:
                yield Candidate(Draft(own.fact.text), Route.RETRIEVED, [own])
        elif not (close and PIPELINES[turn.system].bank is BankUse.REPLY):
            return
        if found.bank_line:
            yield Candidate(Draft(found.bank_line), Route.RETRIEVED)

    def generated(self, earlier: Sequence[Checked], attempt: int) -> list[Candidate]:
        """Writes drafts. After a contradiction, it answers from the facts that were broken."""
        turn, found, profile = self.turn, self.found, self.generator.profile
        pipeline = PIPELINES[turn.system]
        broken = [fact for each in earlier for fact in each.broken]
        if attempt and broken and pipeline.grounding is Grounding.KNOWLEDGE:
            turn = replace(turn, mode=Mode.MODEL)
            found = replace(found, facts=_with_first(broken, found.facts))
        prompt, seed = prompt_for(turn, found), turn.seed + attempt
        if pipeline.reranks and not attempt:
            beams = self.generator.draft(prompt, Sampling(BEAMS, seed=seed, beams=True))
            written = self.retriever.ranked(beams, turn, prompt.facts)
        else:
            again = attempt or turn.avoid
            temperature = profile.retry_temperature if again else profile.temperature
            written = self.generator.draft(prompt, Sampling(attempt + 1, temperature, seed))
        return [
            self._admission()
            if self._is_a_guess(draft)
            else Candidate(draft, Route.GENERATED, found.facts, prompt)
            for draft in written
        ]

    @property
    def _may_guess(self) -> bool:
        """Whether memory has no sure answer, and the generator can't be told so."""
        return self.found.unremembered and not self.generator.profile.admits_ignorance

    def _is_a_guess(self, draft: Draft) -> bool:
        """Whether an answer about the user takes nothing from their facts or the history."""
        if not self._may_guess:
            return False
        turn, answer = self.turn, Question.read(draft.reply, None)
        said = [it.fact.text for it in self.found.facts] + [it.text for it in turn.history]
        return answer.shared_with(" ".join(said)) <= answer.shared_with(turn.message)

    def _admission(self) -> Candidate:
        return Candidate(Draft(dont_remember(self.turn, self.found.language)), Route.FALLBACK)

    def _has_no_clue(self) -> bool:
        """Whether neither a doubtful fact nor the history can tell the generator the answer."""
        turn, found = self.turn, self.found
        if not self.generator.profile.writes(found.language):
            return True
        asked = Question.read(turn.message, turn.now)
        said = asked.shared_with(" ".join(line.text for line in turn.history))
        # Of a shared past, it would invent the rest from any fact.
        has_fact = found.facts and Subject.SPEAKER in found.about
        return not (has_fact or 2 * len(said) > len(asked.words))


@dataclass(frozen=True)
class Reviewer:
    """Checks one turn's candidates, and draws the facts from one that may be sent."""

    checker: DraftChecker
    extractor: Extractor
    filter: Filter
    profile: Profile
    turn: Turn
    claims_later: bool = False
    """Whether what a generated reply claims is left for `claimed`, once it has been sent."""

    def check(
        self, candidates: Iterable[Candidate], earlier: Sequence[Checked] = ()
    ) -> list[Checked]:
        """Returns `earlier` and the verdicts on `candidates`, up to the first that can be sent."""
        checked = list(earlier)
        for candidate in candidates:
            draft, recalled = candidate.draft, candidate.prompt.episodes if candidate.prompt else ()
            repeats = not candidate.exact and drafts.is_repeat(draft.reply, self.turn, recalled)
            seen = any(each.candidate.draft == draft for each in checked)
            if not draft.reply or seen or (repeats and drafts.best(checked)):
                continue
            result = self.checker.check(candidate, self._dated(filter(None, [draft.written])))
            if not result.rejection and candidate.route is not Route.FALLBACK:
                result = self._with_facts(result)
            checked.append(replace(result, repeats=repeats))
            if drafts.is_settled(checked):
                break
        return checked

    def claimed(self, prompt: Prompt, reply: str, stored: Sequence[Fact]) -> Sequence[Fact]:
        """Returns what a sent reply says of the persona, besides what was `stored` with it.

        A claim that contradicts memory is dropped.
        """
        kept = Checked(Candidate(Draft(reply), Route.GENERATED), new=tuple(stored))
        for claim in self._dated(self.extractor.facts(prompt.followed_by(reply))):
            more = self.checker.with_claims(kept, [claim])
            kept = kept if more.rejection else more
        return kept.new[len(stored) :]

    def _with_facts(self, checked: Checked) -> Checked:
        """Keeps the made-up fact if the reply tells it, and adds what else the reply claims."""
        candidate, question = checked.candidate, self.turn.message
        reply, written = candidate.draft.reply, candidate.draft.written
        if written and checked.new and not self.extractor.is_told(written, reply, question):
            checked, written = replace(checked, new=(), known=False), None
        claims = self.extractor.borne_out(reply, question, candidate.draft.claims)
        if self._may_claim_more(checked, noted=bool(written or claims)):
            prompt = candidate.prompt or Prompt.of(self.turn, ())
            claims += self.extractor.facts(prompt.followed_by(reply))
        return self.checker.with_claims(checked, self._dated(claims))

    def _may_claim_more(self, checked: Checked, *, noted: bool) -> bool:
        """Whether a reply may say something of the persona that didn't come with its draft."""
        if checked.candidate.route is Route.GENERATED and not self.profile.omits_claims:
            return not (self.profile.notes_claims or self.claims_later)
        # A bank line comes with no claims, and the small generator now and then leaves one out.
        reply = checked.candidate.draft.reply
        return not (noted or checked.known) and bool(self.filter.disclosures(reply))

    def _dated(self, claims: Iterable[str]) -> list[str]:
        return [anchored(claim, self.turn.now) for claim in claims]


def _with_first(broken: Sequence[Fact], facts: Sequence[ScoredFact]) -> list[ScoredFact]:
    scores = {scored.fact: scored.score for scored in facts}
    first = [ScoredFact(fact, scores.get(fact, 0.0)) for fact in dict.fromkeys(broken)]
    return first + [scored for scored in facts if scored.fact not in broken]
