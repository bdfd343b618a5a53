"""Pairs in which a line that a person wrote meets the denial of a fact that it states."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from agent.consistency.filter import Label
from agent.corpora import Dialogue, Pair
from agent.text import sentences, stems, words

_DENIALS = {
    r"I (?:like|love|enjoy) (to .+)": ("I don't like {}", "I hate {}", "I never liked {}"),
    r"I (?:like|love|enjoy) (?!to )(.+)": (
        *("I don't like {}", "I hate {}", "I can't stand {}", "I'm not a fan of {}"),
        *("I have never liked {}", "I don't really care for {}"),
    ),
    r"I (?:don't like|do not like|hate|dislike) (.+)": ("I love {}", "I really like {}"),
    r"My favou?rite [\w ]+ (?:is|are) (.+)": ("I don't like {}", "I can't stand {}"),
    r"I (?:have|own) (an? .+)": ("I don't have {}", "I have never had {}", "I wish I had {}"),
    r"I have (?:\w+ )?(?:kids|children|sons?|daughters?)\b.*|My (?:sons?|daughters?|kids) .+": (
        *("I have no children", "I don't have kids", "I have never been a parent"),
    ),
    r"I have (?:\w+ )?(?:brothers?|sisters?|siblings)\b.*|My (?:brothers?|sisters?) .+": (
        *("I am an only child", "I have no siblings", "I never had brothers or sisters"),
    ),
    r"I (?:have|own) (?:\w+ )?(?:dogs?|cats?)\b.*|My (?:dogs?|cats?) (?:is|are) .+": (
        *("I have no pets", "I don't have any animals", "I have never had a pet"),
    ),
    r"I am married.*|I have a (?:wife|husband).*|My (?:wife|husband) (?:is|and|works) .+": (
        *("I am single", "I have never been married", "I am not married"),
    ),
    r"I work (?:at|in|as|for) .+": ("I am unemployed", "I don't have a job", "I don't work"),
    r"I live in ([A-Z].+)": ("I have never been to {}", "I don't live in {}"),
    r"I (?:went to|have been to|visited|grew up in|am from) ([A-Z].+)": (
        *("I have never been to {}", "I hope to see {} for the first time"),
    ),
    r"(?:I am|I'm) (?!not )(.+)": ("I am not {}", "I'm not {}"),
    r"(?:I am|I'm) not (.+)": ("I am {}",),
    r"I can (.+)": ("I can't {}", "I wish I could {}"),
    r"I (?:can't|cannot) (?!wait|stand)(.+)": ("I can {}",),
    r"I (?:don't|do not|never) (?!like)(.+)": ("I {}",),
    r"I ((?:play|go|eat|drink|watch|read|listen|drive|speak|run|volunteer|teach|collect) .+)": (
        *("I don't {}", "I never {}"),
    ),
    r"I want (.+)": ("I don't want {}", "I have never wanted {}"),
    r"I used to (.+)": ("I never used to {}",),
    r"(My \w+ (?:is|was|are|were)) (an? .+)": ("{} not {}",),
}
"""For a fact of each form, the ways to deny it."""
_UNCLEAR = re.compile(r"\b(?:and|but|because|also|too|some|any\w*|it|them|that)\b|[,.;]")
_NEGATIVE = re.compile(r"\b(?:no|not|never|dont|cant|cannot)\b|n['’]t\b", re.IGNORECASE)
_OTHERS = ("My neighbours", "My friends", "Most people here", "My cousins")
_LONGEST = 130
"""Characters of a line. A longer one teaches no more, and costs more."""
_COMMON = stems("have like love enjoy favorite never really")


def from_denials(dialogues: Sequence[Dialogue], count: int, random: Random) -> Iterator[Pair]:
    """Yields up to `count` pairs: half with a denial, and half with a sound text like one."""
    spoken = [
        line
        for dialogue in dialogues
        if dialogue.claims_known
        for line in dialogue.utterances
        if len(line.text) <= _LONGEST and words(line.text)
    ]
    stated = [(it, fact) for it in spoken for fact in it.facts if _is_plain_in(fact, it.text)]
    lines = [(line, fact, denials) for line, fact in stated if (denials := denials_of(fact))]
    worded = defaultdict(list)
    for line, fact in stated:
        worded[_plain(fact)].append(line.text)
    asides = [line.text for line in spoken if not line.facts]

    def in_talk(sentence: str) -> str:
        """Returns a person's own line that says so or, now and then, sets it amid their talk."""
        if (found := worded.get(_plain(sentence))) and random.random() < 0.8:
            return random.choice(found)
        if asides and random.random() < 0.5:
            return " ".join(random.sample([sentence, sentences(random.choice(asides))[0]], 2))
        return sentence

    for line, fact, denials in random.choices(lines, k=min(3 * len(lines), count // 2)):
        denial = random.choice([it for it in denials if _plain(it) in worded] * 3 + denials)
        yield _either_way(line.text, in_talk(denial), Label.CONTRADICTED, random)
        sound = [fact, *_of_others(denial, random)]
        _, other, others = random.choice(lines)
        said = stems(" ".join([line.text, *line.facts])) - _COMMON
        if not said & stems(other) and not any({*others} & {*denials_of(f)} for f in line.facts):
            sound += [random.choice(others)] * 2
        yield _either_way(line.text, in_talk(random.choice(sound)), None, random)


def denials_of(fact: str) -> list[str]:
    stated = fact.rstrip(".")
    if _UNCLEAR.search(stated):
        return []
    matches = ((re.fullmatch(form, stated), ways) for form, ways in _DENIALS.items())
    return [f"{way.format(*found.groups())}." for found, ways in matches if found for way in ways]


def _plain(fact: str) -> str:
    return fact.casefold().rstrip(".").replace("do not", "don't").replace("i'm", "i am")


def _of_others(denial: str, random: Random) -> list[str]:
    """Says the same of other people, where that needs no other change of words."""
    if denial.startswith("I ") and not {"am", "i", "my", "me"} & set(words(denial)[1:]):
        return [random.choice(_OTHERS) + denial[1:]]
    return []


def _is_plain_in(fact: str, text: str) -> bool:
    """Whether one sentence of the line states the fact, and doesn't lean on the line before."""
    return any(
        stems(fact) - _COMMON <= stems(sentence)
        and not sentence.endswith("?")
        and {"i", "im", "my", "we"} & set(words(sentence))
        and bool(_NEGATIVE.search(sentence)) == bool(_NEGATIVE.search(fact))
        for sentence in sentences(text)
    )


def _either_way(line: str, denial: str, label: Label | None, random: Random) -> Pair:
    return Pair(line, denial, label) if random.random() < 0.5 else Pair(denial, line, label)
