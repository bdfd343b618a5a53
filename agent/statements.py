"""Where one statement of a sentence ends and the next begins."""

from functools import cached_property

from agent.text import clauses
from agent.wording import Features, WordingModel, plain_words

_JOINS = "joins"
_BETWEEN = ",;—–- "


def statements(sentence: str) -> list[str]:
    """Splits a sentence into clauses, and where a word such as "and" opens another statement."""
    parts: list[list[str]] = []
    for said in map(str.split, clauses(sentence)):
        parts.append([])
        for i, word in enumerate(said):
            if _JOINTS.label(_marked(said, i)):
                parts.append([])
            else:
                parts[-1].append(word)
    return [text for part in parts if (text := " ".join(part).strip(_BETWEEN))]


def stated(sentence: str) -> str:
    """Returns a sentence without the question that ends it: "I'm a nurse, and you?"."""
    return last_clause_apart(sentence)[0] if "?" in sentence else sentence


def last_clause_apart(text: str) -> tuple[str, str]:
    *said, last = clauses(text)
    return "".join(said).rstrip(_BETWEEN), last


def _marked(said: list[str], place: int) -> str:
    """Puts a word on a line of its own, between the words that come before and after it."""
    return "\n".join([" ".join(said[:place]), said[place], " ".join(said[place + 1 :])])


def _around(marked: str) -> Features:
    before, word, after = map(plain_words, marked.split("\n"))
    opening, length = [*before, "^"][0], min(len(before), 4)
    first, second, *_ = [*after, "$", "$"]
    names = [
        f"{word}",
        f"{word} {first}",
        f"{word} {first} {second}",
        f"{word} after {length}",
        f"{word} {first} after {length}",
        f"{word} opened by {opening}",
        f"{word} {first} opened by {opening}",
        f"{word} {first} before {min(len(after), 3)}",
        f"then {first}",
    ]
    return dict.fromkeys(names, 0.5)


class _Joints(WordingModel):
    @cached_property
    def examples(self) -> list[tuple[str, str]]:
        """Each word of a sentence is one."""
        return [
            (_JOINS if word.startswith("{") else other, _marked(said, i))
            for other, text in self.written
            for said in [text.split()]
            for i, word in enumerate(said)
        ]


_JOINTS = _Joints("joints.txt", _around)
