"""Drawing facts from what someone said. A fact is kept only if their words bear it out."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import chain

from agent.consistency.filter import SOURCE, Filter, Label
from agent.consistency.questions import lead_up
from agent.dialogue import Fact
from agent.lasting import (
    WORTH_ADDING,
    WORTH_NOTING,
    WORTH_QUOTING,
    WORTH_READING,
    WORTH_REREADING,
    lasting,
)
from agent.profile import Profile
from agent.protocols import NoteTaker, Prompt, Rereader, answering
from agent.retrieval.questions import Question
from agent.retrieval.subjects import Subject, subject_of
from agent.sharing import give_way
from agent.statements import statements
from agent.text import clauses, language_of, opens_with_a_pronoun, passages, sentences, words
from agent.wording import LANGUAGES

MOST_CLAIMS = 32
"""Of one text. With the bounds below, this limits what any message can cost."""
_LONGEST = 4096
"""Characters that are read, which is all that a message in Telegram can have."""
_OPENING = 120
_PASSAGE = SOURCE - _OPENING - 1
_CLAIMS_A_PASSAGE = 8
_LONGEST_FACT = 240
_TOWARDS_SURE = 0.75
"""Where the bar for a first reading lies between the checker's two, if a second can follow."""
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
            if words(read := _in_earnest(read) if doubted else read):
                found += self._of_passage(prompt.saying(read), source, question, doubted=doubted)
            if len(found) >= MOST_CLAIMS:
                break
        return list(dict.fromkeys(found))[:MOST_CLAIMS]

    def borne_out(
        self, said: str, question: str, claims: Sequence[str], *, surely: bool = False
    ) -> list[str]:
        """Returns those of the claims that follow from `said`, which answers `question`."""
        if not (claims := list(dict.fromkeys(claims))[:_CLAIMS_A_PASSAGE]):
            return []
        verdicts = self._filter.bears_out(said, question, claims, surely=surely)
        return [claim for claim, follows in zip(claims, verdicts, strict=True) if follows]

    def is_told(self, fact: str, reply: str, question: str) -> bool:
        """Whether a reply tells a fact that was made up for it: all of it, or a part."""
        if self.borne_out(reply, question, [fact]):
            return True
        return self._filter.check(reply, [Fact(fact)], question).label is Label.ENTAILED

    def _of_passage(
        self, reading: Prompt, source: str, question: str, *, doubted: bool
    ) -> list[str]:
        """Returns the facts in the prompt's last line, which is a part of `source`."""
        said = reading.lines[-1].text
        readable = self._profile.writes(language_of(said))
        if readable and not doubted:
            return self._checked_notes(reading, source, question)
        if language_of(said) not in LANGUAGES:
            own = [it for it in self._filter.disclosures(said) if len(it) <= _LONGEST_FACT]
            return self.borne_out(source, question, own)
        parts = {it: statements(it) for it in map(_stated, sentences(said)) if words(it)}
        scores = lasting([*parts, *chain(*parts.values())], self._filter.encoder)
        claims = (
            self._noted(reading, question, max(scores.values(), default=-1)) if readable else []
        )
        kept = self.borne_out(source, question, claims, surely=True)
        telling = {text for text, score in scores.items() if score > WORTH_QUOTING}
        own = self._passed_over(parts, telling, question, kept)
        return kept + self.borne_out(source, question, own)

    def _checked_notes(self, reading: Prompt, source: str, question: str) -> list[str]:
        """Returns the note-taker's claims that are borne out.

        If it can, it reads a user's message again: where a claim is doubtful, which suggests a
        misreading, and where the message tells much, of which one reading misses a part. The second
        reading takes sarcasm at its word. So if the first finds nothing, that stands, unless the
        message is nothing but lasting statements. What both pass over is kept as it was typed.
        """
        first = self._support(self._notes.claims(reading), reading, source, question)
        if reading.lines[-1].by_bot or not isinstance(self._notes, Rereader):
            return [it for it in first if first[it] >= self._filter.checker.borne_out]
        kept, is_doubtful = self._trusted(first, reading.background)
        scores = lasting(_earnest_statements(reading.lines[-1].text), self._filter.encoder)
        is_plain = min(scores.values(), default=-1) > WORTH_ADDING
        tells_much = len(scores) > 1 and max(scores.values()) > WORTH_REREADING
        if is_doubtful or (tells_much if kept else is_plain):
            kept = self._read_again(self._notes, reading, source, question, kept)
        if not (kept or is_plain):
            return []
        telling = [it for it in scores if scores[it] > WORTH_ADDING]
        typed = self._unnoted(telling, kept)
        return kept + self.borne_out(source, question, typed, surely=True)

    def _trusted(
        self, support: Mapping[str, float], background: Sequence[Fact]
    ) -> tuple[list[str], bool]:
        """Returns the claims of a first reading that may be kept, and whether any is doubtful."""
        checker, known = self._filter.checker, " ".join(map(str, background))
        bar = checker.borne_out + _TOWARDS_SURE * (checker.surely_borne_out - checker.borne_out)
        refused = [it for it in support if support[it] < checker.borne_out]
        # To repeat what it was shown is no misreading.
        repeated = self.borne_out(known, "", refused) if known else []
        wrong = [it for it in refused if it not in repeated]
        kept = [it for it in support if support[it] >= bar and not self.borne_out(it, "", wrong)]
        return kept, len(kept) + len(repeated) < len(support)

    def _unnoted(self, said: Sequence[str], kept: Sequence[str]) -> list[str]:
        """Returns those of the statements that are clear by themselves, and that no note covers."""
        clear = [it for it in said if len(it) <= _LONGEST_FACT and not opens_with_a_pronoun(it)]
        noted = self.borne_out(" ".join(kept), "", clear) if kept else []
        left = [it for it in clear[:_CLAIMS_A_PASSAGE] if it not in noted]
        return [it for it in left if not self.borne_out(it, "", kept)]

    def _read_again(
        self, reader: Rereader, reading: Prompt, source: str, question: str, kept: list[str]
    ) -> list[str]:
        """Adds a second reading's notes. One may replace one that is `kept`, but not join two."""
        if not words(said := _in_earnest(reading.lines[-1].text)):
            return kept
        notes = [
            it for it in reader.claims_again(reading.saying(said)) if not opens_with_a_pronoun(it)
        ]
        found = self._support(self._lasting(notes, WORTH_ADDING), reading, source, question)
        sure = [it for it in found if found[it] >= self._filter.checker.surely_borne_out]
        known = self.borne_out(" ".join(kept), "", sure) if kept else []
        covered = {it: self.borne_out(it, "", kept) for it in sure if it not in known}
        new = [it for it in covered if len(covered[it]) < 2]
        return [it for it in kept if not any(it in covered[note] for note in new)] + new

    def _support(
        self, claims: Sequence[str], reading: Prompt, source: str, question: str
    ) -> dict[str, float]:
        """Scores each claim. One may owe a name to the background, and the rest to the message."""
        claims = list(dict.fromkeys(claims))[:_CLAIMS_A_PASSAGE]
        found = dict.fromkeys(claims, 0.0)
        background = " ".join(map(str, reading.background))
        for before in [question, *filter(None, [background])]:
            unsure = [it for it in claims if found[it] < self._filter.checker.surely_borne_out]
            chances = self._filter.support([(answering(before, source), it) for it in unsure])
            found |= {it: max(found[it], new) for it, new in zip(unsure, chances, strict=True)}
        return found

    def _noted(self, reading: Prompt, question: str, score: float) -> list[str]:
        """Returns the note-taker's claims on a passage whose most lasting part has this score."""
        if not self._profile.notes_trivia:
            return self._notes.claims(reading)
        if score <= WORTH_READING and "?" not in question:  # "Three" can tell much, as an answer.
            return []
        return self._lasting(self._notes.claims(reading))

    def _lasting(self, notes: Sequence[str], bar: float = WORTH_NOTING) -> list[str]:
        scores = lasting(notes, self._filter.encoder)
        return [note for note in scores if scores[note] > bar]

    def _passed_over(
        self,
        parts: Mapping[str, Sequence[str]],
        telling: Set[str],
        question: str,
        kept: Sequence[str],
    ) -> list[str]:
        """Returns those of the `telling` sentences, or of their parts, that gave no kept claim.

        Where a note-taker fails, the speaker's own words are the truest note that can be made.
        """
        found: list[str] = []
        for sentence, own in parts.items():
            if telling.isdisjoint([sentence, *own]):
                continue
            fits = len(sentence) <= _LONGEST_FACT
            if fits and not self.borne_out(sentence, question, kept):
                found.append(sentence)
            elif len(own) > 1:
                short = (it for it in own if it in telling and len(it) <= _LONGEST_FACT)
                left = [it for it in short if not self.borne_out(it, question, kept)]
                # "She is six" needs the rest of its sentence to say who is.
                plain = [it for it in left if Question.read(it, None).of_bot is False]
                found += [sentence] if fits and plain != left else plain
            if len(found) >= _CLAIMS_A_PASSAGE:
                break
        return found


def _in_earnest(text: str) -> str:
    """Returns a text without the sentences that are worded as a wish, an idiom or a pretence."""
    return " ".join(it for it in sentences(text) if subject_of(it) is not Subject.NOT_LASTING)


def _earnest_statements(text: str) -> list[str]:
    stated = map(_stated, sentences(_in_earnest(text)))
    return [part for sentence in stated for part in statements(sentence)]


def _without_and_you(text: str) -> str:
    """The models take all of "I'm a nurse, you?" for a question."""
    *said, last = clauses(text)
    asked = Question.read(last, None)
    return "".join(said).rstrip(",;—–- ") if said and asked.of_bot and not asked.words else text


def _stated(sentence: str) -> str:
    """Returns a sentence without the question that ends it: "I'm a nurse, and you?"."""
    return "".join(clauses(sentence)[:-1]).rstrip(",;—–- ") if "?" in sentence else sentence
