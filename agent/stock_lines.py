"""Fixed replies about memory, for when a generator can't be trusted to say what is so."""

from agent.dialogue import Retraction, Turn
from agent.drafts import is_repeat
from agent.languages import fixed_line_language
from agent.retraction import Act, Request

_FORGOTTEN = {"en": "Okay, I've forgotten that.", "ru": "Хорошо, этого я больше не помню."}
_PARTLY = {
    "en": "I've forgotten some of that, but can't find the rest. /memory lists what I keep.",
    "ru": "Часть этого удалена, а остального я не нахожу. Всё, что я храню, есть в /memory.",
}
_ONLY_LAST = {
    "en": "Okay, I've forgotten that exchange. Nothing that you told me before it is deleted.",
    "ru": "Хорошо, этот обмен репликами забыт. Ничего из сказанного до него не удалено.",
}
_ONLY_MESSAGES = {
    "en": "I've forgotten the messages on that, but found no fact. /memory lists what I keep.",
    "ru": "Сообщения об этом забыты, но факта я не нахожу. Всё, что я храню, есть в /memory.",
}
_NOT_KEPT = {
    "en": "Okay, I won't remember what you say in this message. Nothing earlier is deleted.",
    "ru": "Хорошо, сказанное в этом сообщении я не запомню. Ничего из прежнего не удалено.",
}
_NOT_FOUND = {
    "en": "I can't find that in my memory, so I've deleted nothing. /memory lists what I keep.",
    "ru": "Не нахожу этого в памяти, поэтому ничего не удалено. Всё, что я храню, есть в /memory.",
}
_TOO_MUCH = {
    "en": "I haven't deleted anything yet. /reset starts us over, and /forgetme erases it all.",
    "ru": "Пока ничего не удалено. /reset начнёт разговор заново, а /forgetme сотрёт всё.",
}
_DONT_REMEMBER = {
    "en": (
        "I don't remember that coming up. Tell me?",
        "I don't think we've talked about that.",
        "Hm, that's not something I remember.",
    ),
    "ru": (
        "Не помню, чтобы об этом была речь. Расскажешь?",
        "Кажется, об этом мы не говорили.",
        "Хм, такого я не припомню.",
    ),
}


def after_erasing(turn: Turn, request: Request, retraction: Retraction) -> str:
    """Says what was done about a request to forget, without repeating what was forgotten."""
    if request.act is Act.FORGET_ALL:
        lines = _TOO_MUCH
    elif not (retraction.facts or retraction.turn_ids):
        lines = _NOT_KEPT if retraction.is_whole else _NOT_FOUND
    elif retraction.facts:
        lines = _FORGOTTEN if retraction.is_whole else _PARTLY
    elif request.further or request.phrase:
        lines = _ONLY_MESSAGES if retraction.is_whole else _PARTLY
    else:
        is_last = retraction.turn_ids <= {it.turn_id for it in turn.referents}
        lines = _ONLY_LAST if is_last else _FORGOTTEN
    return lines[fixed_line_language(turn, request.words)]


def dont_remember(turn: Turn, language: str) -> str:
    lines = _DONT_REMEMBER.get(language, _DONT_REMEMBER["en"])
    return min(lines, key=lambda line: is_repeat(line, turn))
