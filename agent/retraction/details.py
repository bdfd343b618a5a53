"""Details of a person's life that a request names and a fact only gives: "my job", "I am a welder".

The retriever puts "I am a welder" as near to "my salary" as to "my job", and "My son is 8" near to
"my age". So statements are sorted by a model of their own.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache

from agent.protocols import Encoder
from agent.retraction.matching import has_most
from agent.retrieval.queries import score
from agent.statements import statements
from agent.text import sentences, stem
from agent.wording import WordingModel, plain_words
from agent.wording.meaning import MeaningModel, pooled

_NAMES = WordingModel("detail_names.txt")
_MODEL = MeaningModel("details.txt")
_ONLY_ALIKE = ("someone else", "other sense")
_GIVES = -0.1
"""The score from which a statement gives a detail."""
_MAY_GIVE, _NEAR = -0.45, 0.4
"""The same, if the retriever puts it this far over the fact threshold."""
_READ = 20
"""How many of the nearest texts are read."""


@dataclass(frozen=True)
class Detail:
    labels: tuple[str, ...]

    @classmethod
    def named(cls, request: str, own_words: Set[str]) -> "Detail | None":
        """Returns the detail whose name has all of a request's `own_words`, which don't just ask.

        So "my sister's job" and "my job interview" name none.
        """
        said, needed = set(map(stem, plain_words(request))), set(map(stem, own_words))
        fitting = [(len(name), labels) for name, labels in _names() if needed <= name <= said]
        return cls(max(fitting)[1]) if fitting else None

    @property
    def question(self) -> str:
        """What the retriever is asked. It makes little of a request's own "what I do"."""
        name = next(name for labels, name in _NAMES.written if labels == ", ".join(self.labels))
        return f"what is my {name}?"

    def given_in(
        self, near: Mapping[str, float], subject: Sequence[str], encoder: Encoder
    ) -> set[str]:
        """Returns the texts that give it. Each comes with its cosine to the request.

        A statement needs less if the retriever agrees. One that has the request's `subject` words
        counts unless it is about someone else, or has them in another sense.
        """
        wanted = set(map(stem, subject))

        def is_worded(text: str) -> bool:
            return has_most(set(map(stem, plain_words(text))), wanted)

        nearest = sorted(near, key=near.__getitem__, reverse=True)
        texts = [*nearest[:_READ], *filter(is_worded, nearest[_READ:])]
        parts = [
            (text, part) for text in texts for it in sentences(text) for part in statements(it)
        ]
        read = _read([part for _, part in parts], encoder)
        found = set()
        for (text, part), scores in zip(parts, read, strict=True):
            bar = _MAY_GIVE if score(near[text]) >= encoder.fact_threshold + _NEAR else _GIVES
            gives = is_worded(part) or pooled(scores, self.labels) > bar
            if gives and max(scores, key=scores.__getitem__) not in _ONLY_ALIKE:
                found.add(text)
        return found


def is_detail(statement: str, encoder: Encoder) -> bool:
    """Whether a statement gives any of the details that have names."""
    [scores] = _read([statement], encoder)
    return any(it > _GIVES for label, it in scores.items() if label not in _ONLY_ALIKE)


def _read(said: Sequence[str], encoder: Encoder) -> list[dict[str, float]]:
    return _MODEL.read(said, encoder) if said else []


@cache
def _names() -> list[tuple[frozenset[str], tuple[str, ...]]]:
    return [
        (frozenset(map(stem, plain_words(name))), tuple(labels.split(", ")))
        for labels, name in _NAMES.written
    ]
