"""Checking a turn's drafts, and choosing the one to send."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from agent.consistency.filter import Filter, Label, Verdict
from agent.dialogue import Episode, Fact, Kind, Rejection, Route, ScoredFact, Turn
from agent.protocols import Draft, Prompt, Recall
from agent.text import sentences, words

SAFE_LINES = {
    "en": (
        "I'm not sure how to answer that. Could you put it another way?",
        "You've lost me a little. What do you mean?",
        "Hm, let me think about that one. Tell me more?",
    ),
    "ru": (
        "Даже не знаю, что ответить. Можешь сказать иначе?",
        "Не совсем понимаю. Что ты имеешь в виду?",
        "Хм, надо подумать. Расскажешь подробнее?",
    ),
    "de": ("Da muss ich kurz überlegen. Wie meinst du das?", "Kannst du das anders sagen?"),
    "es": ("No sé muy bien qué decir. ¿A qué te refieres?", "¿Me lo dices de otra forma?"),
    "fr": ("Je ne sais pas trop quoi répondre. Tu veux dire quoi ?", "Tu peux reformuler ?"),
    "it": ("Non so bene cosa rispondere. Che cosa intendi?", "Puoi dirlo in un altro modo?"),
    "pt": ("Não sei bem o que responder. Como assim?", "Pode dizer de outra forma?"),
    "uk": ("Навіть не знаю, що відповісти. Що ти маєш на увазі?", "Можеш сказати інакше?"),
    "zh": ("我不太确定该怎么回答。你是什么意思？", "可以换个说法吗？"),
}
_SAME_LINE = 0.85
"""The share of matching words from which a reply is a repeat."""


@dataclass(frozen=True)
class Candidate:
    """A draft, where it came from, and the facts that it rests on."""

    draft: Draft
    route: Route
    used: Sequence[ScoredFact] = ()
    prompt: Prompt | None = None
    """What the generator wrote it from."""
    exact: bool = False
    """Whether it is the one right answer, which is given however often the question comes."""


@dataclass(frozen=True)
class Checked:
    """What the filter made of a candidate."""

    candidate: Candidate
    repeats: bool = False
    """Whether the bot said the same lately, or the user turned it down."""
    new: tuple[Fact, ...] = ()
    """What it says of the persona that wasn't known."""
    known: bool = False
    """Whether the reply follows from facts in hand."""
    contradiction: float = 0.0
    rejection: Rejection | None = None
    broken: tuple[Fact, ...] = ()
    """The stored fact that it contradicts, if it was rejected for one."""


class DraftChecker:
    """Holds drafts against one conversation's memory. Unless `enabled`, it only scores them."""

    def __init__(
        self, filter_: Filter, recall: Recall, speaker: str, question: str, *, enabled: bool
    ) -> None:
        self._filter = filter_
        self._recall = recall
        self._speaker = speaker
        self._question = question
        self._enabled = enabled

    def check(self, candidate: Candidate, claims: Sequence[str]) -> Checked:
        """Checks the facts that came with a draft, and then its reply against those too."""
        checked, reply = self.with_claims(Checked(candidate), claims), candidate.draft.reply
        if checked.rejection:
            return checked
        checked, verdicts = self._judge(checked, reply, self._question)
        return replace(
            checked,
            known=verdicts[0].label is Label.ENTAILED,
            contradiction=max(verdict.contradiction for verdict in verdicts),
        )

    def with_claims(self, checked: Checked, claims: Sequence[str]) -> Checked:
        """Adds the claims that say something new, or a rejection for the first that is blocked."""
        for text in dict.fromkeys(claims):
            checked, verdicts = self._judge(checked, text)
            if checked.rejection:
                break
            if not any(verdict.restates for verdict in verdicts):
                checked = replace(checked, new=(*checked.new, Fact(text, Kind.IMPROVISED)))
        return checked

    def _judge(
        self, checked: Checked, text: str, question: str = ""
    ) -> tuple[Checked, list[Verdict]]:
        """Returns the verdicts on `text` against memory and against the draft's new facts."""
        known = self._filter.check_memory(
            text, self._recall, speaker=self._speaker, question=question
        )
        verdicts = [known]
        if not known.blocked:
            verdicts.append(self._filter.check(text, checked.new, question))
        last = verdicts[-1]
        if last.blocked and self._enabled:
            rejection = Rejection(text, str(last.against), last.contradiction)
            checked = replace(checked, rejection=rejection, broken=known.conflicts[:1])
        return checked, verdicts


def best(checked: Sequence[Checked]) -> Checked | None:
    """Returns the draft to send: never a contradiction, and a repeat only for want of another."""
    return min((c for c in checked if not c.rejection), key=lambda c: c.repeats, default=None)


def is_settled(checked: Sequence[Checked]) -> bool:
    """Whether there is no need for another draft."""
    return (found := best(checked)) is not None and not found.repeats


def safe_line(turn: Turn, language: str) -> Checked:
    """Returns a line that claims nothing, for when no draft may be sent."""
    lines = SAFE_LINES.get(language, SAFE_LINES["en"])
    line = min(lines, key=lambda line: is_repeat(line, turn))
    return Checked(Candidate(Draft(line), Route.FALLBACK))


def is_repeat(reply: str, turn: Turn, recalled: Sequence[Episode] = ()) -> bool:
    """An answer of one sentence may be given again once it has left the history."""
    earlier = [*(line.text for line in turn.history if line.by_bot), *turn.avoid]
    earlier += [it.reply for it in recalled if len(sentences(it.reply)) > 1]
    return any(
        SequenceMatcher(None, words(reply), words(text)).ratio() >= _SAME_LINE for text in earlier
    )
