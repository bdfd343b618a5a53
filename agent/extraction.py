"""Drawing facts from what someone said. A fact is kept only if their words bear it out."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import chain

from agent.consistency.filter import SOURCE, Filter, Label
from agent.consistency.questions import lead_up
from agent.dialogue import Fact
from agent.evidence import CLAIMS_A_PASSAGE, LONGEST_FACT, Evidence
from agent.lasting import (
    WORTH_NOTING,
    WORTH_QUOTING,
    WORTH_READING,
    in_earnest,
    lasting,
    those_lasting,
)
from agent.profile import Profile
from agent.protocols import NoteTaker, Prompt, Rereader
from agent.readings import Readings
from agent.retrieval.questions import Question
from agent.sharing import give_way
from agent.statements import last_clause_apart, stated, statements
from agent.text import language_of, passages, sentences, words
from agent.wording import LANGUAGES

MOST_CLAIMS = 32
"""Of one text. With the bounds below, this limits what any message can cost."""
_LONGEST = 4096
"""Characters that are read, which is all that a message in Telegram can have."""
_OPENING = 120
_PASSAGE = SOURCE - _OPENING - 1
_SYMBOL_RUN = re.compile(r"(\W{8})\W+")


class Extractor:
    """A note-taker proposes facts, and the checker holds each against the words that were said."""

    def __init__(self, notes: NoteTaker, profile: Profile, filter_: Filter) -> None:
        self._notes = notes
        self._profile = profile
        self._filter = filter_

    def facts(self, prompt: Prompt) -> list[str]:
        """Returns what the writer of the prompt's last line says of their own life."""
        question, last = lead_up(prompt.lines), prompt.lines[-1]
        said = _SYMBOL_RUN.sub(r"\1 ", last.text[:_LONGEST])
        doubted = self._profile.misreads_users and not last.by_bot
        found: list[str] = []
        for number, part in enumerate(filter(words, passages(said, _PASSAGE))):
            source = told = _without_and_you(part)
            if number:
                give_way()
                # How a text opens, as with "Translate this:", can change what all of it means.
                source = f"{passages(said, _OPENING)[0]} {told}"
            read = part if last.by_bot else told  # An engine has read the whole reply already.
            if words(read := in_earnest(read) if doubted else read):
                evidence = Evidence(self._filter, source, question)
                found += self._of_passage(prompt.saying(read), evidence, doubted=doubted)
            if len(found) >= MOST_CLAIMS:
                break
        return list(dict.fromkeys(found))[:MOST_CLAIMS]

    def borne_out(self, said: str, question: str, claims: Sequence[str]) -> list[str]:
        """Returns those of the claims that follow from `said`, which answers `question`."""
        return Evidence(self._filter, said, question).bears_out(claims)

    def is_told(self, fact: str, reply: str, question: str) -> bool:
        """Whether a reply tells a fact that was made up for it: all of it, or a part."""
        if self.borne_out(reply, question, [fact]):
            return True
        return self._filter.check(reply, [Fact(fact)], question).label is Label.ENTAILED

    def _of_passage(self, reading: Prompt, evidence: Evidence, *, doubted: bool) -> list[str]:
        """Returns the facts in the prompt's last line, which is a part of the evidence."""
        said, question = reading.lines[-1].text, evidence.question
        readable = self._profile.writes(language_of(said))
        if readable and not doubted:
            if isinstance(self._notes, Rereader) and not reading.lines[-1].by_bot:
                return Readings(self._notes, reading, evidence).notes()
            return evidence.bears_out(self._notes.claims(reading), reading.background)
        if language_of(said) not in LANGUAGES:
            own = [it for it in self._filter.disclosures(said) if len(it) <= LONGEST_FACT]
            return evidence.bears_out(own)
        parts = {it: statements(it) for it in map(stated, sentences(said)) if words(it)}
        scores = lasting([*parts, *chain(*parts.values())], self._filter.encoder)
        claims = (
            self._noted(reading, question, max(scores.values(), default=-1)) if readable else []
        )
        kept = evidence.bears_out(claims, surely=True)
        telling = {text for text, score in scores.items() if score > WORTH_QUOTING}
        own = self._passed_over(parts, telling, evidence, kept)
        return kept + evidence.bears_out(own)

    def _noted(self, reading: Prompt, question: str, score: float) -> list[str]:
        """Returns the note-taker's claims on a passage whose most lasting part has this score."""
        if not self._profile.notes_trivia:
            return self._notes.claims(reading)
        if score <= WORTH_READING and "?" not in question:  # "Three" can tell much, as an answer.
            return []
        return those_lasting(self._notes.claims(reading), self._filter.encoder, WORTH_NOTING)

    def _passed_over(
        self,
        parts: Mapping[str, Sequence[str]],
        telling: Set[str],
        evidence: Evidence,
        kept: Sequence[str],
    ) -> list[str]:
        """Returns those of the `telling` sentences, or of their parts, that gave no kept claim.

        Where a note-taker fails, the speaker's own words are the truest note that can be made.
        """

        def is_noted(text: str) -> bool:
            is_all = text == evidence.said
            return bool(kept if is_all else self.borne_out(text, evidence.question, kept))

        found: list[str] = []
        for sentence, own in parts.items():
            if telling.isdisjoint([sentence, *own]):
                continue
            fits = len(sentence) <= LONGEST_FACT
            if fits and not is_noted(sentence):
                found.append(sentence)
            elif len(own) > 1:
                short = (it for it in own if it in telling and len(it) <= LONGEST_FACT)
                left = [it for it in short if not is_noted(it)]
                # "She is six" needs the rest of its sentence to say who is.
                plain = [it for it in left if Question.read(it, None).of_bot is False]
                found += [sentence] if fits and plain != left else plain
            if len(found) >= CLAIMS_A_PASSAGE:
                break
        return found


def _without_and_you(text: str) -> str:
    """The models take all of "I'm a nurse, you?" for a question."""
    said, last = last_clause_apart(text)
    asked = Question.read(last, None)
    return said if said and asked.of_bot and not asked.words else text
