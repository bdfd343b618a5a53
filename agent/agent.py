"""A turn: listen, retrieve, generate, check."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from agent import drafts
from agent.consistency.filter import Filter
from agent.dates import anchored, as_of
from agent.dialogue import OWN, Episode, Fact, Mode, NewFact, Outcome, Route, ScoredFact, Turn
from agent.drafts import Candidate, Checked, DraftChecker
from agent.extraction import News, claims_in, user_news
from agent.languages import reply_language
from agent.protocols import Checker, Draft, Encoder, Generator, Prompt, Recall, Sampling
from agent.retrieval.episodes import recalled
from agent.retrieval.owners import about_speaker
from agent.retrieval.queries import score
from agent.retrieval.retriever import Retriever, name_fact
from agent.sharing import turn_in_progress
from agent.stopwatch import Stopwatch
from agent.systems import PIPELINES, BankUse, Grounding
from agent.text import language_of

ATTEMPTS = 3
"""Rounds of generation before the agent falls back on a safe line."""
BEAMS = 4


@dataclass(frozen=True)
class Retrieved:
    """What memory holds for a turn."""

    language: str
    """That of the reply."""
    opening: Sequence[Fact]
    facts: Sequence[ScoredFact]
    bank_line: str | None = None
    bank_score: float | None = None
    episodes: Sequence[Episode] = ()


class Agent:
    """Holds the models and no state: one agent serves every conversation, from any thread."""

    def __init__(
        self, generator: Generator, encoder: Encoder, checker: Checker, *, filtered: bool = True
    ) -> None:
        self.generator = generator
        self.profile = generator.profile
        self.encoder = encoder
        self.filter = Filter(checker, encoder)
        self.retriever = Retriever(encoder, self.profile)
        self._filtered = filtered

    def with_generator(self, generator: Generator) -> "Agent":
        return Agent(generator, self.encoder, self.filter.checker, filtered=self._filtered)

    def writes(self, language: str) -> bool:
        return self.profile.writes(language)

    @turn_in_progress()
    def respond(self, turn: Turn, recall: Recall) -> Outcome:
        """Returns the reply to a turn and the facts to store with it. Nothing is stored here."""
        timed = Stopwatch()
        with timed("listen"):
            told = self._listen(turn, recall)
        with timed("retrieve"):
            found = self.retrieve(turn, recall, [old for news in told for old in news.replaces])
        with timed("check"):
            checked = self._check(self._ready_made(turn, found), turn, recall)
        for attempt in range(ATTEMPTS if self.writes(found.language) else 0):
            if drafts.is_settled(checked):
                break
            with timed("generate"):
                candidates = self._generate(turn, found, checked, attempt)
            with timed("check"):
                checked = self._check(candidates, turn, recall, checked)
        chosen = drafts.best(checked) or drafts.safe_line(turn, found.language)
        with timed("check"):
            added = self._embedded([*told, *map(News, chosen.new)], turn)
        return Outcome(
            chosen.candidate.draft.reply,
            chosen.candidate.route,
            turn.mode,
            turn.system,
            turn.seed,
            used=list(chosen.candidate.used),
            added=added,
            rejected=[each.rejection for each in checked if each.rejection],
            bank_score=found.bank_score,
            contradiction=chosen.contradiction,
            models=self.models,
            timings=timed.milliseconds,
            episodes=list(found.episodes),
        )

    def retrieve(self, turn: Turn, recall: Recall, outdated: Collection[Fact] = ()) -> Retrieved:
        """Finds the facts to ground on and, if the turn can use one, a line of the bank."""
        nearest = self.retriever.nearest(turn, recall, outdated)
        nearest = [found for found in nearest if not self._is_wrong_name(found.fact, turn, recall)]
        facts = self.retriever.grounding(turn, nearest)
        if turn.given_facts is not None:
            facts = [ScoredFact(fact, score(1.0)) for fact in turn.given_facts]
        found = Retrieved(reply_language(turn, self.profile), self._opening(turn, recall), facts)
        if PIPELINES[turn.system].grounding is Grounding.KNOWLEDGE:
            found = replace(found, episodes=recalled(turn, recall, self.encoder))
        if turn.cue or not self._uses_bank(turn, found):
            return found
        line, bank_score = self.retriever.bank_line(turn, recall, nearest)
        return replace(found, bank_line=line, bank_score=bank_score)

    def prompt(self, turn: Turn, found: Retrieved) -> Prompt:
        """Returns what the generator is given for its first draft."""
        pipeline = PIPELINES[turn.system]
        return replace(
            Prompt.of(turn, found.opening),
            facts=tuple(as_of(scored.fact, turn.now) for scored in found.facts),
            mode=turn.mode if pipeline.grounding is Grounding.KNOWLEDGE else Mode.MODEL,
            language=found.language,
            template=found.bank_line if pipeline.bank is BankUse.TEMPLATE else None,
            episodes=tuple(found.episodes),
        )

    @property
    def models(self) -> dict[str, str]:
        return {
            "generator": self.generator.name,
            "encoder": self.encoder.name,
            "checker": self.filter.checker.name,
        }

    def _listen(self, turn: Turn, recall: Recall) -> list[News]:
        """Returns what the message newly tells about the user."""
        if turn.forwarded or turn.cue:
            return []
        if not self.profile.tells_owners_apart:
            turn = replace(turn, message=about_speaker(turn.message))
        claims = claims_in(Prompt.of(turn, self._opening(turn, recall)), self._read_claims)
        return user_news(claims, recall, self.filter)

    def _opening(self, turn: Turn, recall: Recall) -> Sequence[Fact]:
        grounded = PIPELINES[turn.system].grounding is not Grounding.NONE
        count = self.profile.opening_facts if grounded else 0
        return recall.opening(count) if count else ()

    def _read_claims(self, prompt: Prompt) -> Sequence[str]:
        """In a language that the generator doesn't write, the speaker's own sentences are kept."""
        if self.writes(language_of(said := prompt.lines[-1].text)):
            return self.generator.claims(prompt)
        return self.filter.disclosures(said)

    def _is_wrong_name(self, fact: Fact, turn: Turn, recall: Recall) -> bool:
        """A persona answers to the name that it is listed under, unless its facts give one."""
        if fact != name_fact(turn):
            return False
        verdict = self.filter.check_memory(f"My name is {fact.text}.", recall)
        return verdict.blocked or verdict.restates is not None

    def _uses_bank(self, turn: Turn, found: Retrieved) -> bool:
        use, character = PIPELINES[turn.system].bank, turn.character
        if not self.writes(found.language) or use is BankUse.TEMPLATE:
            return True
        # A stock line has no style, and the bank is searched in the persona's language.
        fits = not character.style and found.language == character.language
        # What memory can answer is answered from it, and `gmk` asks for a new fact.
        known = found.facts or found.episodes
        return use is BankUse.REPLY and fits and not known and turn.mode is not Mode.GMK

    def _ready_made(self, turn: Turn, found: Retrieved) -> Iterator[Candidate]:
        """Yields the replies that need no generator, best first."""
        close = (found.bank_score or 0) >= self.encoder.reply_threshold
        if not self.writes(found.language):
            # All that can be said in this language is a fact's own words, or a line of the bank.
            for own in [f for f in found.facts if f.fact.kind in OWN and not f.fact.key][:1]:
                yield Candidate(Draft(own.fact.text), Route.RETRIEVED, [own])
        elif not (close and PIPELINES[turn.system].bank is BankUse.REPLY):
            return
        if found.bank_line:
            yield Candidate(Draft(found.bank_line), Route.RETRIEVED)

    def _generate(
        self, turn: Turn, found: Retrieved, earlier: Sequence[Checked], attempt: int
    ) -> list[Candidate]:
        """Writes drafts. After a contradiction, it answers from the facts that were broken."""
        pipeline = PIPELINES[turn.system]
        broken = [fact for each in earlier for fact in each.broken]
        if attempt and broken and pipeline.grounding is Grounding.KNOWLEDGE:
            turn = replace(turn, mode=Mode.MODEL)
            found = replace(found, facts=_with_first(broken, found.facts))
        prompt, seed = self.prompt(turn, found), turn.seed + attempt
        if pipeline.reranks and not attempt:
            beams = self.generator.draft(prompt, Sampling(BEAMS, seed=seed, beams=True))
            written = self.retriever.ranked(beams, turn, prompt.facts)
        else:
            again = attempt or turn.avoid
            temperature = self.profile.retry_temperature if again else self.profile.temperature
            written = self.generator.draft(prompt, Sampling(attempt + 1, temperature, seed))
        return [Candidate(draft, Route.GENERATED, found.facts) for draft in written]

    def _check(
        self,
        candidates: Iterable[Candidate],
        turn: Turn,
        recall: Recall,
        earlier: Sequence[Checked] = (),
    ) -> list[Checked]:
        """Returns `earlier` and the verdicts on `candidates`, up to the first that can be sent."""
        checker = DraftChecker(
            self.filter, recall, turn.character.name, turn.message, enabled=self._filtered
        )
        checked = list(earlier)
        for candidate in candidates:
            draft = candidate.draft
            repeats = drafts.is_repeat(draft.reply, turn)
            seen = any(each.candidate.draft == draft for each in checked)
            if not draft.reply or seen or (repeats and drafts.best(checked)):
                continue
            result = checker.check(candidate, draft.noted)
            if not result.rejection and self._may_claim_more(result):
                said = Prompt.of(turn, self._opening(turn, recall)).followed_by(draft.reply)
                result = checker.with_claims(result, claims_in(said, self._read_claims))
            checked.append(replace(result, repeats=repeats))
            if drafts.is_settled(checked):
                break
        return checked

    def _may_claim_more(self, checked: Checked) -> bool:
        """Whether a reply may say something of the persona that didn't come with its draft."""
        draft = checked.candidate.draft
        if checked.candidate.route is Route.GENERATED and not self.profile.omits_claims:
            return not self.profile.notes_claims
        # A bank line comes with no claims, and the small generator now and then leaves one out.
        return not (draft.noted or checked.known) and bool(self.filter.disclosures(draft.reply))

    def _embedded(self, news: Sequence[News], turn: Turn) -> list[NewFact]:
        if not news:
            return []
        if now := turn.now:
            news = [replace(n, fact=replace(n.fact, text=anchored(n.fact.text, now))) for n in news]
        vectors = self.encoder.candidates([str(each.fact) for each in news])
        return [NewFact(n.fact, v, n.replaces) for n, v in zip(news, vectors, strict=True)]


def _with_first(broken: Sequence[Fact], facts: Sequence[ScoredFact]) -> list[ScoredFact]:
    scores = {scored.fact: scored.score for scored in facts}
    first = [ScoredFact(fact, scores.get(fact, 0.0)) for fact in dict.fromkeys(broken)]
    return first + [scored for scored in facts if scored.fact not in broken]
