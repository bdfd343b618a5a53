"""Tells a group member who speaks to the character by name from one who only speaks of it."""

import re
from functools import lru_cache

_GREETING = (
    r"hi|hey|hello|yo|oi|ok|okay|so|and|dear|thanks|thank you|bye|sorry|please|(?:good )?"
    r"(?:morning|afternoon|evening|night)|привет|здравствуй(?:те)?|эй|слушай|а|ну|спасибо|пока"
    r"|доброе утро|добрый (?:день|вечер)|спокойной ночи"
)
_TO_A_LISTENER = (
    r"wh(?:at|o|ere|en|y|ich)|how|tell|say|help|please|you['’]re|you are"
    r"|(?:do|did|are|were|can|could|will|would|have) (?:you|u)"
    r"|ты|вы|как|что|где|когда|почему|кто|(?:рас)?скажи|помоги|привет"
    r"|(?:remind|ping|wake|text|give) (?:me|us)|cancel|pls|можешь|напомни|разбуди|поставь|отмени"
)
"""These open a remark to someone, in "mara what do you think"."""
_TITLES = frozenset({"the", "a", "mr", "mr.", "mrs", "mrs.", "ms", "ms.", "dr", "dr.", "old"})
_SAMPLE = 300
"""Characters at each end of a message. Someone who is addressed is named there."""


def addresses(text: str, name: str) -> bool:
    """Tells whether `text` calls the character by its name, or by the first word of that."""
    if len(text) > 2 * _SAMPLE:
        text = f"{text[:_SAMPLE]}_{text[-_SAMPLE:]}"
    return bool(name.strip() and _vocative(name).search(text))


@lru_cache(maxsize=256)
def _vocative(name: str) -> re.Pattern[str]:
    """Matches the name where it stands apart from a sentence, or opens a remark to someone."""
    words = [re.escape(word) for word in name.split()]
    called = r"\s+".join(words) + (f"|{words[0]}" if name.split()[0].lower() not in _TITLES else "")
    opening = rf"(?:^|[,.!?…\n])\s{{0,3}}(?:(?:{_GREETING}) )?@?"
    closing = r"\b(?:you|ты) "
    after = rf"\s{{0,3}}(?:[^\w\s'’-]|$)| (?:{_TO_A_LISTENER})\b"
    return re.compile(rf"(?:{opening}|{closing})(?:{called})(?:{after})", re.IGNORECASE)
