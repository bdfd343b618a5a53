"""What a message asks of earlier talk: whether anything, in which words, of whom and from when."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise

from agent.dates import Period, Tense, mentions
from agent.dates.tense import tense_at
from agent.text import HAN, sentences, stem, words
from agent.wording import WordingModel

_MOST_WORDS = 12
_READ = 400
"""Characters from the end of a message, where its question usually is."""
_SPEAKER = frozenset({"i", "im", "my", "я", "меня", "мой", "моя", "мою", "моего", "моей", "мои"})
_PERSONA = frozenset({"you", "u", "your", "ты", "тебя", "твой", "твоя", "твою", "твоего", "твои"})
_ASKING = frozenset(
    """what whats which who when where why how did
    что как кто где когда куда почему сколько какой какая какую""".split()  # noqa: SIM905
)
_REPORTING = frozenset(
    map(
        stem,
        """tell told say said mention talk discuss recommend suggest advise promise remember remind
        говорил сказал рассказывал упоминал обсуждали советовал посоветовал обещал помнишь напомни
        """.split(),  # noqa: SIM905
    )
)


@dataclass(frozen=True)
class Question:
    text: str
    words: tuple[str, ...]
    """What it is about, without the words that any question has."""
    of_bot: bool | None
    """Whether it asks what the persona said or what the speaker did, if it is clear which."""
    period: Period | None

    @classmethod
    def read(
        cls, text: str, now: datetime | None, speaker: str = "", persona: str = ""
    ) -> "Question":
        """`speaker` and `persona` are the names of the two, which say whom it is about."""
        text = rest = text[-_READ:]
        named = mentions(text, now, Tense.PAST) if now else []
        for mention in reversed(named):
            rest = f"{rest[: mention.start]} {rest[mention.end :]}"
        said = search_words(rest)
        names = set(search_words(speaker)), set(search_words(persona)) - _function_words()
        topic = [word for word in said if word not in _function_words().union(*names)]
        distinct = list({stem(word): word for word in topic}.values())
        period = named[0].period if named else None
        return cls(text, tuple(distinct[-_MOST_WORDS:]), _is_of_bot(said, *names), period)

    def shared_with(self, text: str) -> set[str]:
        """Returns the stems of those of its `words` that a text has too."""
        return self._stems.intersection(map(stem, search_words(text)))

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(stem, self.words))


def search_words(text: str) -> list[str]:
    """Returns a text's words as they are indexed. Each Chinese character counts as one."""
    return words(HAN.sub(r" \g<0> ", text.replace("_", " ")).casefold().replace("ё", "е"))


def looks_back(text: str) -> float:
    """Scores a message: near 1 if it asks about earlier talk, and near -1 if it is other chat."""
    scores = (_LOOKING_BACK.scores(sentence) for sentence in sentences(text[-_READ:]))
    return max((each["looks back"] for each in scores), default=-1)


def _is_of_bot(said: list[str], speaker: Collection[str], persona: Collection[str]) -> bool | None:
    for mine, yours in ((_SPEAKER, _PERSONA), (speaker, persona)):
        of_speaker, of_bot = (any(word in whose for word in said) for whose in (mine, yours))
        if of_speaker or of_bot:
            return of_bot if of_speaker != of_bot else None
    return None


def _features(text: str) -> dict[str, float]:
    """Returns a sentence's stems and pairs of stems, and its grammar, which counts for more."""
    said = search_words(text)
    stems = ["^", *map(stem, said), "?" if "?" in text else "."]
    names = {*stems[1:], *map(" ".join, pairwise(stems))}
    asks = "?" in text or not _ASKING.isdisjoint(said[:2])
    reports = not _REPORTING.isdisjoint(stems)
    past = tense_at(text, 0) is Tense.PAST
    whose = _is_of_bot(said, (), ())
    grammar = {f"asks {asks}, past {past}, {last}": 0.5 for last in (whose, f"reports {reports}")}
    return dict.fromkeys(names, len(names) ** -0.5) | grammar


_LOOKING_BACK = WordingModel("looking_back.txt", _features)


@cache
def _function_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("function_words.txt").read_text("utf-8").split())
