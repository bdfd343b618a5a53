"""Finding the earlier exchanges that a message looks back to.

Each passage is scored by its words and its meaning together, and takes a share of its neighbours'
scores, since an answer often lacks the words of the question before it. docs/memory.md says how
the weights were chosen.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from agent.dates import Period
from agent.dialogue import Episode, Passage, Turn
from agent.history import PAUSE
from agent.protocols import Encoder, Lookup, Match, Matches, Recall, Search
from agent.retrieval.naming import naming
from agent.retrieval.queries import SCALE
from agent.retrieval.questions import Question
from agent.text import passages

MOST = 3
"""Episodes in a prompt. Each of its tokens costs the generator time."""
_PASSAGE = 280
"""Characters, which is about as much as the encoder reads."""
_MOST_PASSAGES = 16

# A passage's score, on the scale of a word's inverse document frequency.
MEANING = 15.0
_UNRELATED = 0.1
"""The usual cosine of a passage that has nothing to do with the question."""
_BEFORE, _AFTER = 0.4, 0.2
_RIGHT_SPEAKER = 4.0
_IN_PERIOD = 6.0
_TOLD_WITHIN = timedelta(days=7)
"""What happened in a period is often told soon after it, which earns half as much."""

# Whether a passage is shown. Its relevance is its cosine, plus a share for the words that it has.
_ALL_WORDS = 0.4
_BAR = 0.25
"""How far above the cosine that a fact needs."""
_CLOSE = 0.6
"""The share of the best score that a further episode needs."""
_IDLE_WORDS = 2
"""How many words that match nothing a question about a whole day may have, such as "rambling"."""
EVERY_EXCHANGE = 2**30


@dataclass(frozen=True)
class Ranked:
    passage: Passage
    score: float
    relevance: float
    """Unlike `score`, it means the same for every question."""
    in_period: bool


def passages_of(message: str, reply: str) -> Iterator[tuple[bool, str]]:
    """Yields the pieces in which an exchange is indexed, each after whether the bot said it."""
    for by_bot, text in ((False, message), (True, reply)):
        for piece in passages(text, _PASSAGE)[:_MOST_PASSAGES]:
            yield by_bot, piece


def recalled(
    turn: Turn, recall: Recall, encoder: Encoder, *, looks_back: bool, by_name: bool
) -> list[Episode]:
    """Returns the exchanges from before the history window that bear on a message, best first.

    Only a message that replies to one, `looks_back`, or may ask of someone `by_name` has any.
    """
    if not turn.out_of_view or turn.forwarded:
        return []
    found = _replied_to(turn, recall, encoder)
    if looks_back:
        found += _asked_about(turn, recall, encoder)
    elif by_name:
        found += _named(turn, recall, encoder)
    return list({episode.id: episode for episode in found}.values())[:MOST]


def search(
    question: Question, recall: Recall, encoder: Encoder, among: int, now: datetime | None
) -> list[Ranked]:
    """Ranks the passages of a speaker's first `among` exchanges that may answer a question."""
    [vector] = encoder.queries([question.text], Search.RELATED)
    span = _span(question.period, now) if question.period and now else None
    wanted = span and (span[0], span[1] + _TOLD_WITHIN)
    found = recall.episodes(Lookup(question.words, vector, MEANING, among, wanted))
    return rank(found, question, span)


def rank(
    found: Matches, question: Question, span: tuple[datetime, datetime] | None = None
) -> list[Ranked]:
    rarity = [math.log(1 + (found.total - count + 0.5) / (count + 0.5)) for count in found.counts]
    matches = sorted(found.matches, key=lambda it: (it.passage.position, it.passage.part))

    def by_words(*some: Match) -> float:
        return sum(rarity[word] for word in {word for match in some for word in match.words})

    own = [by_words(it) + MEANING * (it.cosine - _UNRELATED) for it in matches]
    ranked = []
    for i, match in enumerate(matches):
        passage, score, near = match.passage, own[i], [match]
        for j, share in ((i - 1, _BEFORE), (i + 1, _AFTER)):
            if 0 <= j < len(matches) and _are_neighbours(passage, matches[j].passage):
                score += share * own[j]
                near.append(matches[j])
        # A longer passage tells more.
        score += math.log(len(passage.text) + 20) - math.log(_PASSAGE)
        score += _RIGHT_SPEAKER * (passage.by_bot == question.of_bot)
        timely = _timeliness(passage.at, span)
        relevance = match.cosine + _ALL_WORDS * by_words(*near) / (sum(rarity) or 1)
        ranked.append(Ranked(passage, score + _IN_PERIOD * timely, relevance, timely == 1))
    return sorted(ranked, key=lambda it: (-it.score, -it.passage.position))


def _asked_about(turn: Turn, recall: Recall, encoder: Encoder) -> list[Episode]:
    question = _question(turn)
    if not (question.words or question.period):
        return []
    ranked = search(question, recall, encoder, turn.out_of_view, turn.now)
    relevant = _relevant(ranked, encoder) if question.words else []
    if question.period and not relevant and len(question.words) <= _IDLE_WORDS:
        # "What did we talk about yesterday?"
        told = [it for it in ranked if it.in_period and not it.passage.by_bot]
        return _episodes(sorted(told, key=lambda it: -len(it.passage.text)), ranked, turn)
    relevant = [it for it in relevant if it.in_period] or relevant
    close = [it for it in relevant if it.score >= _CLOSE * relevant[0].score]
    return _episodes(close or relevant[:1], ranked, turn)


def _named(turn: Turn, recall: Recall, encoder: Encoder) -> list[Episode]:
    """Returns the likeliest and the latest exchange that tell of someone whom a question names."""
    question = Question.read(turn.message, turn.now, turn.speaker, turn.character.name)
    ranked = search(question, recall, encoder, turn.out_of_view, turn.now)
    named = naming(question, [it.passage.text for it in ranked])
    telling = [it for it in ranked if it.passage.text in named]
    own = sorted(
        (it for it in telling if not it.passage.by_bot), key=lambda it: it.passage.position
    )
    return _episodes(_relevant(telling, encoder)[:1] + own[-1:], ranked, turn)


def _relevant(ranked: Sequence[Ranked], encoder: Encoder) -> list[Ranked]:
    return [it for it in ranked if it.relevance >= encoder.fact_threshold / SCALE - 1 + _BAR]


def _question(turn: Turn) -> Question:
    """A message such as "what was he called?" is about what the speaker said just before."""
    names = turn.speaker, turn.character.name
    question = Question.read(turn.message, turn.now, *names)
    before = [line.text for line in turn.history if not (line.by_bot or line.forwarded)]
    if question.words or question.period or not before:
        return question
    return Question.read(f"{before[-1]} {turn.message}", None, *names)


def _replied_to(turn: Turn, recall: Recall, encoder: Encoder) -> list[Episode]:
    """Returns the exchange that a quoted line is from, which gives it a date and its context."""
    if not (quoted := passages(turn.quoted, _PASSAGE)):
        return []
    ranked = search(Question.read(quoted[0], None), recall, encoder, turn.out_of_view, turn.now)
    same = [it for it in ranked if it.passage.text == quoted[0]]
    # "Oh no!" may have been said many times.
    return _episodes(same, ranked, turn) if len(same) == 1 else []


def _episodes(chosen: Sequence[Ranked], ranked: Sequence[Ranked], turn: Turn) -> list[Episode]:
    """Returns the first exchanges of `chosen`, each with only the best passage of either side."""
    episodes = []
    for position in list(dict.fromkeys(it.passage.position for it in chosen))[:MOST]:
        own = [it.passage for it in (*chosen, *ranked) if it.passage.position == position]
        message, reply = (
            next((it.text for it in own if it.by_bot is b), "") for b in (False, True)
        )
        at = own[0].at.astimezone(turn.now.tzinfo) if own[0].at and turn.now else own[0].at
        episodes.append(Episode(message, reply, at, own[0].turn_id))
    return episodes


def _are_neighbours(one: Passage, other: Passage) -> bool:
    paused = one.at and other.at and abs(one.at - other.at) > PAUSE
    return abs(one.position - other.position) <= 1 and not paused


def _span(period: Period, now: datetime) -> tuple[datetime, datetime]:
    start, end = period.first, period.last + timedelta(1)
    return datetime.combine(start, time(), now.tzinfo), datetime.combine(end, time(), now.tzinfo)


def _timeliness(at: datetime | None, span: tuple[datetime, datetime] | None) -> float:
    if not (at and span and span[0] <= at < span[1] + _TOLD_WITHIN):
        return 0
    return 1 if at < span[1] else 0.5
