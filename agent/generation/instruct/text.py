"""Text on its way to and from an instruction model: what must stay text, and what must not show."""

import re
from collections.abc import Callable

from agent.text import HAN, sentences, words

Count = Callable[[str], int]
"""Gives the number of tokens in a text."""

_TOKEN_START = re.compile(
    r"(?<=<)(?=[^\s<>]{1,60}>)|(?<=\[)(?=[/A-Za-z_]{2,30}\])|(?<=◁)(?! )"
    r"|(?<=/)(?=(?:no_)?think|system_override)"
)
_USER = r"user|human|you|friend|пользователь|собеседник|друг|ты|вы"
_BOT = r"assistant|ai|bot|model|char|ассистент"
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_ENDS_A_SENTENCE = re.compile(r"[.!?…。！？*][\"'”»)]*$")
_QUESTION = re.compile(r"(?:^|(?<=[,;，]))[^,;，]*[?？]\W*$")
_FACT_CHARACTERS = 240
_CHARACTERS_PER_TOKEN = 8
"""More than ordinary text has, so that cutting by characters first loses nothing."""


def as_text(text: str) -> str:
    """Returns one line in which nothing is spelt like a special token or a template's switch.

    A chat server finds those wherever they stand, so `<|eot|>` becomes `< |eot|>`.
    """
    return _TOKEN_START.sub(" ", " ".join(text.split()))


def quotable(text: str) -> str:
    """Returns `as_text(text)` in a form that can stand between double quotes, and not end them."""
    return as_text(text).replace('"', "'")


def estimated_tokens(text: str) -> int:
    """Guesses high, for a model whose tokenizer is out of reach."""
    return len(text.encode(errors="replace")) // 3 + 1


def clipped(text: str, tokens: int, count: Count) -> str:
    """Returns `as_text(text)` in at most `tokens`. It is the middle that is left out."""
    text = as_text(text)
    size, shown = min(len(text), tokens * _CHARACTERS_PER_TOKEN), text
    while True:
        if size < len(text):
            shown = f"{text[: size // 2]} … {text[len(text) - size // 2 :]}"
        if (found := count(shown)) <= tokens or not size:
            return shown
        size = min(size - 1, size * tokens // found)


def own_turn(text: str, name: str) -> str:
    """Returns a reply without its speaker's label, up to where the model goes on as the user."""
    own = "|".join(filter(None, [re.escape(name), _BOT]))
    text = re.sub(rf"\A{_label(own)}", "", text.strip(), flags=re.IGNORECASE)
    inline = r"(?<=[.!?…*)])\s+(?-i:User|Human|Пользователь):"
    # Once the model has labelled a later line as its own, any name before that is the user's.
    is_script = re.search(rf"\n{_label(own)}", text, re.IGNORECASE)
    speakers = r"\w+" if is_script else _USER
    ending = rf"^{_label(f'{speakers}|{own}')}|^#+ *(?:{_USER})$|{inline}"
    first = re.split(ending, text, maxsplit=1, flags=re.IGNORECASE | re.MULTILINE)[0]
    return _unquoted("\n".join(filter(None, map(str.strip, first.splitlines()))))


def _label(speakers: str) -> str:
    """Matches "User:", "### Human:" and "**{{user}}**:" alike."""
    return rf"[ \t#*_<\[{{]*(?:{speakers})[ *_>\]}}]*[:：](?:\*\*|__)?\s*"


def whole_sentences(text: str) -> str:
    """Returns a text that ran into its limit, without its unfinished end or what it looped on."""
    parts = sentences(text)
    if parts and not _ENDS_A_SENTENCE.search(parts[-1]):
        parts.pop()
    return " ".join(dict.fromkeys(parts))


def facts_in(text: str) -> list[str]:
    """Returns the statements in a list, leaving out "NONE", headings and questions."""
    lines = [_unquoted(_BULLET.sub("", line).strip()) for line in text.splitlines()]
    return [
        fact
        for line in lines
        for fact in sentences(line)
        if words(fact)[:1] not in ([], ["none"])
        and (len(words(fact)) > 1 or HAN.search(fact))
        and not fact.endswith(("?", "？", ":"))
        and len(fact) <= _FACT_CHARACTERS
    ]


def stated_and_asked(text: str) -> tuple[str, str]:
    """Splits a text into its statements and its questions.

    "I'm a nurse, and you?" is both, so a question is only its sentence's last clause.
    """
    stated, asked = [], []
    for sentence in sentences(text):
        if question := _QUESTION.search(sentence):
            asked.append(sentence)
            sentence = sentence[: question.start()].rstrip(",;，")
        stated.append(sentence)
    return " ".join(filter(None, stated)), " ".join(asked)


def _unquoted(text: str) -> str:
    return re.sub(r'^["“«]([^"“«]*)["”»]$', r"\1", text)
