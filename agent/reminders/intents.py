"""Telling from its wording what a sentence asks or promises about reminders.

Each model reads the words around a keyword such as "remind" or "ping". So what a reminder is
about has no say, and most sentences, which have no keyword, cost nothing.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache

from agent.dates.tense import analyser
from agent.dates.times import times_in
from agent.text import sentences, stem, words
from agent.wording import Features, WordingModel


class Intent(StrEnum):
    SET = "set"
    CANCEL = "cancel"
    LIST = "list"


_KEYWORDS = {
    "reminder": "reminders?|напоминани[еяйюи]\\w*|напоминал[ко]\\w+",
    "remind": "remind(?:me|ing)?|напомн(?:и|ите|ить|ишь|ю|им)|напомина(?:й|йте|ть|ю)",
    "alarm": "alarms?|timers?|будильник|таймер",
    "wake": "wake|разбуд(?:и|ите|ить|ишь)|разбужу|буди",
    "ping": "ping|nudge|poke|buzz|notify|alert|nag|bug|holler|пингани|пингуй|маякни|пни|дерни"
    "|уведоми|предупреди|маякну|свистни",
    "forget": "forget|забыть|забыла?",
    "write": "text|message|msg|dm|write|tell|shout|hit|remember|know|sure|check"
    "|напиши|напишешь|написать|напишу|скажи|сообщи|черкни",
}
"""By kind, the most telling first."""
_MISSPELT = {"remind": "remind", "reminder": "reminder", "напомни": "remind"}
_RIGHTLY_SPELT = re.compile(
    "remind(?:s|ed)|remain.*|reind.*|[зп]?а?помн.*|напомни[лт].*|напомина[елю].*|наполн.*"
)
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_LIKE = {
    "YOU": "you u ya ты вы",
    "ME": "me us мне меня нам нас",
    "YOUR": "your ur yours yourself тебя тебе твой твоя твое твою твоей твоего твои твоих твоем",
    "CAN": "can could would will cud pls plz можешь сможешь можете мог могла можно",
    "WH": "what whats who whos where why how which when whether как кто где куда какой какая какое "
    "какую какие каком сколько почему зачем когда откуда чем кем",
    "NOT": "dont not never stop no не нет хватит",
    "ABOUT": "about abt bout re о об про насчет",
    "DROP": "cancel delete remove drop scrap scratch clear ditch disable kill отмени удали убери "
    "сними отменить удалить убрать отключи выключи сотри",
}
_CLASS = {word: name for name, listed in _LIKE.items() for word in listed.split()}
_POLITE = frozenset(("please", "pls", "plz", "just", "пожалуйста", "плиз", "ка"))
_REACH = 4
_SURE = 0.3
"""The score that a promise needs if it doesn't speak of reminding."""
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)
_MOST_WORDS = 8
"""A longer message does more than call something off."""


@dataclass(frozen=True)
class Keyword:
    kind: str
    start: int
    end: int


def keyword_in(sentence: str) -> Keyword | None:
    """Returns the first of a sentence's most telling keywords."""
    found = (
        Keyword(kind, *word.span())
        for word in _WORD.finditer(sentence)
        if (kind := _kind_of(word[0].lower().replace("ё", "е")))
    )
    # "Remind me to check my reminders" asks for one.
    ranks = dict(zip(_KEYWORDS, (0, 0, 1, 1, 1, 2, 3), strict=True))
    return min(found, key=lambda it: ranks[it.kind], default=None)


def intent_of(sentence: str) -> Intent | None:
    label = keyword_in(sentence) and _INTENTS.label(sentence)
    return Intent(label) if label else None


def calls_off(message: str) -> bool:
    """Tells whether a message is a "never mind" or a "cancel that"."""
    return 0 < len(words(message)) <= _MOST_WORDS and bool(_CALLING_OFF.label(message))


def promises(reply: str) -> bool:
    """Tells whether a reply promises a reminder, or says that one was set or cancelled."""
    return any(
        _PROMISES.label(sentence, 0 if keyword.kind.startswith("remind") else _SURE)
        for sentence in sentences(reply)
        if (keyword := keyword_in(sentence))
    )


def pleads(reply: str) -> bool:
    """Tells whether a reply begs for an answer, or blames its reader for their silence."""
    return any(map(_PLEADING.label, sentences(reply)))


@lru_cache(4096)
def _kind_of(word: str) -> str | None:
    if kind := next((it for it, names in _KEYWORDS.items() if re.fullmatch(names, word)), None):
        return kind
    close = not _RIGHTLY_SPELT.fullmatch(word) and get_close_matches(word, _MISSPELT, 1, 0.82)
    return _MISSPELT[close[0]] if close else None


def _around_keyword(sentence: str) -> Features:
    """Returns the words near the keyword, by their place and in pairs, and what times are named."""
    keyword = keyword_in(sentence)
    assert keyword, sentence
    times = times_in(sentence, _ANY_DAY)
    ahead = [it for it in times if not it.when.day or it.when.day >= _ANY_DAY.date()]
    bare = sentence
    for it in times:
        bare = bare[: it.start] + " " * (it.end - it.start) + bare[it.end :]
    before, after = ["^", *_terms(bare[: keyword.start])], [*_terms(bare[keyword.end :]), "$"]
    kind, before, after = keyword.kind, before[-_REACH:], after[:_REACH]
    rest = after[after[0] == "ME" :]
    timed = f"time {bool(ahead)}"
    follows = any(not _terms(sentence[keyword.end : it.start])[1:] for it in ahead)
    names = {
        f"word {sentence[keyword.start : keyword.end].lower()}",
        *(f"{kind} {it}" for it in (timed, f"follows {follows}", f"asks {'?' in sentence}")),
        *(f"before {it}" for it in before),
        *(f"after {it}" for it in after),
        *(f"{kind} before {it}" for it in before),
        *(f"before {before[-size:]}" for size in (1, 2, 3)),
        *(f"{kind} after {after[:size]}" for size in (1, 2)),
        *(f"then {rest[:size]}" for size in (1, 2, 3)),
        f"{kind} between {before[-1]} {after[0]}",
        f"{timed} then {rest[0]}",
        f"{timed} after {after[0]}",
        f"{timed} {kind} then {rest[0]}",
        f"{kind} infinitive {'INFINITIVE' in after}",
        f"{kind} {after[0] == 'ME'} {rest[0] == 'WH'} to {'to' in words(bare[keyword.end :])}",
    }
    return dict.fromkeys(names, 0.25)


def _terms(text: str) -> list[str]:
    said = words(re.sub("['’]", "", text.replace("ё", "е")))
    return [_CLASS.get(word) or _term(word) for word in said if word not in _POLITE]


def _term(word: str) -> str:
    """What sets «напомни купить» apart from «напомни название» is the infinitive."""
    may_be = word.endswith(("ть", "ти", "чь", "ться", "тись"))
    return "INFINITIVE" if may_be and analyser().parse(word)[0].tag.POS == "INFN" else stem(word)


_INTENTS = WordingModel("reminders.txt", _around_keyword)
_PROMISES = WordingModel("promises.txt", _around_keyword)
_CALLING_OFF = WordingModel("calling_off.txt")
_PLEADING = WordingModel("pleading.txt")
