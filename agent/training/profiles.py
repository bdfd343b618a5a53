"""Augments KvPI by changing the profile that a response is compared with.

The places come from the corpus's own profiles, which pair each city with its province.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from agent.consistency.filter import Label
from agent.corpora import Pair
from agent.protocols import words_of

_KEYS = {
    "loc": ("location", "city", "地点"),
    "constellation": ("star sign", "星座"),
    "gender": ("性别",),
}
_OPPOSITE = {"male": "female", "female": "male"}
_FLIPPED = {Label.ENTAILED: Label.CONTRADICTED, Label.CONTRADICTED: Label.ENTAILED}
_NOWHERE = ("其他", "海外")
""""Other" and "abroad", which Weibo offers in place of a province."""


class Profiles:
    def __init__(self, pairs: Sequence[Pair], random: Random) -> None:
        self._random = random
        self._rows = [
            (pair, pair.premise)
            for pair in pairs
            if isinstance(pair.premise, Mapping) and pair.premise.keys() == _KEYS.keys()
        ]
        places = sorted({profile["loc"] for _, profile in self._rows})
        self._places = [place for place in places if not place.startswith(_NOWHERE)]
        self._cities = [p.split() for p in self._places if " " in p and not p.endswith("区")]
        self._signs = sorted({profile["constellation"] for _, profile in self._rows} - {""})

    def variants(self) -> Iterator[Pair]:
        for pair, profile in self._rows:
            key = self._subject(words_of(pair.text))
            if key == "loc" and self._random.random() < 0.6:
                pair, profile = self._moved(pair, profile)
            label, value = pair.label, profile.get(key or "", "")
            if key and self._random.random() < 0.6:
                label, value = self._changed(pair, key, value)
            entries = dict(profile) | ({key: value} if key else {})
            if key and self._random.random() < 0.25:
                entries = {key: value}
            if self._random.random() < 0.2:
                entries = {self._random.choice(_KEYS[k]): v for k, v in entries.items()}
            shuffled = dict(self._random.sample(list(entries.items()), len(entries)))
            yield Pair(shuffled, pair.text, label)

    def _subject(self, text: str) -> str | None:
        """Returns the one attribute that the response names, if it names just one."""
        named = {
            "constellation": bool(self._named_signs(text)),
            "loc": bool(self._named_places(text)),
            "gender": "男" in text or "女" in text.replace("处女", ""),
        }
        keys = [key for key, found in named.items() if found]
        return keys[0] if len(keys) == 1 else None

    def _named_signs(self, text: str) -> list[str]:
        return [sign for sign in self._signs if sign[:2] in text]

    def _named_places(self, text: str) -> list[str]:
        return [place for place in self._places if place.split()[-1] in text]

    def _moved(self, pair: Pair, profile: Mapping[str, str]) -> tuple[Pair, Mapping[str, str]]:
        """Moves the profile and the response together to another city."""
        home, said = profile["loc"].split(), words_of(pair.text)
        if pair.label is not Label.ENTAILED or home not in self._cities or home[1] not in said:
            return pair, profile
        province, city = self._random.choice(self._cities)
        text = said.replace(home[0], province).replace(home[1], city)
        place = self._random.choice([f"{province} {city}", province])
        return replace(pair, text=text), {**profile, "loc": place}

    def _changed(self, pair: Pair, key: str, value: str) -> tuple[Label | None, str]:
        """Returns another value for the attribute, and the label that follows from it."""
        random, label, said = self._random, pair.label, words_of(pair.text)
        if key == "gender":
            flips = label is not None and value in _OPPOSITE
            return (
                (_FLIPPED.get(label, label), _OPPOSITE[value])
                if label and flips
                else (label, value)
            )
        named = self._named_signs(said) if key == "constellation" else self._named_places(said)
        other = random.choice(self._signs if key == "constellation" else self._places)
        if label is Label.IRRELEVANT:
            return label, random.choice([other, *named])
        if label is Label.ENTAILED and other[:2] not in {v[:2] for v in (value, *named)}:
            return Label.CONTRADICTED, other
        if label is Label.CONTRADICTED and len(named) == 1 and named[0][:2] != value[:2]:
            return Label.ENTAILED, named[0]
        return label, value
