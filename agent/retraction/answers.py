"""What an answer about the speaker was drawn from, which is what a "delete that" then means."""

from collections.abc import Sequence

from agent.dialogue import Fact, Passage, Referent
from agent.protocols import Encoder, Lookup, Recall, Search
from agent.retraction.matching import has_most, main_words, stems, taken_from
from agent.retrieval.episodes import EVERY_EXCHANGE, MEANING
from agent.retrieval.questions import looks_back
from agent.retrieval.subjects import OF_MEMORY, subjects
from agent.text import is_named_in

_NEAREST = 8
_MOST_WORDS = 24


def asks_of_memory(exchange: Referent, encoder: Encoder) -> bool:
    message = exchange.message
    if about := subjects(message, encoder):
        if about & OF_MEMORY:
            return True
    elif looks_back(message) > 0:
        return True
    return "?" in message and any(is_named_in(it.text, message) for it in exchange.facts)


def facts_told(exchange: Referent, used: Sequence[Fact], encoder: Encoder) -> list[Fact]:
    told = _retold(exchange, [fact.text for fact in used], encoder)
    return [fact for fact in used if fact.text in told]


def turns_told(exchange: Referent, recall: Recall, encoder: Encoder, *, surely: bool) -> list[int]:
    """Returns the turns whose messages an answer retold, from an episode or from its history."""
    [query] = encoder.queries([f"{exchange.message} {exchange.reply}"], Search.RELATED)
    words = main_words(exchange.reply)[:_MOST_WORDS]
    found = recall.episodes(Lookup(words, query, MEANING, EVERY_EXCHANGE)).matches
    own = [it for it in found if not it.passage.by_bot and it.passage.turn_id != exchange.turn_id]
    own.sort(key=lambda it: (it.passage.turn_id not in exchange.recalled, -it.cosine))
    shown = [it.passage for it in own if it.passage.turn_id in exchange.recalled]
    near = shown or [it.passage for it in own[:_NEAREST] if _is_on_topic(it.passage, exchange)]
    near = [it for it in near if not stems(it.text) <= stems(exchange.message)]  # As asked before.
    told = _retold(exchange, [it.text for it in near], encoder, surely=surely)
    return [it.turn_id for it in near if it.text in told]


def _is_on_topic(passage: Passage, exchange: Referent) -> bool:
    """A message that no search chose must share more with the exchange than some word."""
    shared = stems(passage.text) & stems(f"{exchange.message} {exchange.reply}")
    return len(shared) > 1 or shared == stems(passage.text)


def _retold(
    exchange: Referent, sources: Sequence[str], encoder: Encoder, *, surely: bool = False
) -> list[str]:
    """Returns what an exchange has most of, or else the source that its answer took most from.

    "A nurse" tells little of "I work as a nurse at the Royal", but more than of any other fact.
    """
    asked = {it: taken_from(it, exchange.message, encoder) for it in sources}
    answered = {it: taken_from(it, exchange.reply, encoder) for it in sources}
    new = {it: len(answered[it] - asked[it]) for it in sources}
    told = [it for it in new if has_most(asked[it] | answered[it], stems(it))]
    # "Do I have a dog?" is answered with no new word.
    if told := [it for it in told if new[it]] or (told if not any(new.values()) else []):
        return told
    best = [it for it in new if new[it] and new[it] == max(new.values())]
    return best if len(best) == 1 and not surely else []
