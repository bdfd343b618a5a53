"""Taking notes on a user's message with a note-taker that can read it in two ways."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.evidence import CLAIMS_A_PASSAGE, LONGEST_FACT, Evidence
from agent.lasting import WORTH_ADDING, WORTH_REREADING, in_earnest, lasting, those_lasting
from agent.protocols import Prompt, Rereader
from agent.statements import stated, statements
from agent.text import opens_with_a_pronoun, sentences, words

_TOWARDS_SURE = 0.75
"""Where the bar for the first reading lies between the checker's two."""


@dataclass(frozen=True)
class Readings:
    """Of the prompt's last line."""

    reader: Rereader
    prompt: Prompt
    evidence: Evidence

    def notes(self) -> list[str]:
        """Returns the claims that are borne out.

        The message is read again where a claim is doubtful, which suggests a misreading, and where
        it tells much, of which one reading misses a part. The second reading takes sarcasm at its
        word. So if the first finds nothing, that stands, unless the message is nothing but lasting
        statements. What both pass over is kept as it was typed.
        """
        kept, is_doubtful = self._first()
        said = in_earnest(self.prompt.lines[-1].text)
        parts = [part for it in sentences(said) for part in statements(stated(it))]
        scores = lasting(parts, self.evidence.filter.encoder)
        is_plain = min(scores.values(), default=-1) > WORTH_ADDING
        tells_much = len(scores) > 1 and max(scores.values()) > WORTH_REREADING
        if words(said) and (is_doubtful or (tells_much if kept else is_plain)):
            kept = self._with_second(said, kept)
        if not (kept or is_plain):
            return []
        return kept + self._as_typed([it for it in scores if scores[it] > WORTH_ADDING], kept)

    def _first(self) -> tuple[list[str], bool]:
        """Returns the claims that may be kept, and whether any other is doubtful."""
        checker, known = self.evidence.filter.checker, self.prompt.background
        support = self.evidence.support(self.reader.claims(self.prompt), known)
        bar = checker.borne_out + _TOWARDS_SURE * (checker.surely_borne_out - checker.borne_out)
        refused = [it for it in support if support[it] < checker.borne_out]
        repeated = self._following([*map(str, known)], refused)  # That is no misreading.
        wrong = [it for it in refused if it not in repeated]
        kept = [it for it in support if support[it] >= bar and not self._following([it], wrong)]
        return kept, len(kept) + len(repeated) < len(support)

    def _with_second(self, said: str, kept: Sequence[str]) -> list[str]:
        """A note of the second reading may replace one that is `kept`, but not join two."""
        notes = self.reader.claims_again(self.prompt.saying(said))
        clear = [it for it in notes if not opens_with_a_pronoun(it)]
        worth = those_lasting(clear, self.evidence.filter.encoder, WORTH_ADDING)
        sure = self.evidence.bears_out(worth, self.prompt.background, surely=True)
        known = self._following(kept, sure)
        covered = {it: self._following([it], kept) for it in sure if it not in known}
        new = [it for it in covered if len(covered[it]) < 2]
        return [it for it in kept if not any(it in covered[note] for note in new)] + new

    def _as_typed(self, said: Sequence[str], kept: Sequence[str]) -> list[str]:
        """Returns those of the statements that are clear by themselves, and that no note covers."""
        clear = [it for it in said if len(it) <= LONGEST_FACT and not opens_with_a_pronoun(it)]
        noted = self._following(kept, clear)
        left = [it for it in clear[:CLAIMS_A_PASSAGE] if it not in noted]
        new = [it for it in left if not self._following([it], kept)]
        return self.evidence.bears_out(new, surely=True)

    def _following(self, texts: Sequence[str], claims: Sequence[str]) -> list[str]:
        """Returns those of the claims that the texts bear out together."""
        return Evidence(self.evidence.filter, " ".join(texts)).bears_out(claims) if texts else []
