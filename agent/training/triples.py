"""Further pairs from DNLI's triples, by those of its own rules that hold of real people."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from agent.consistency.filter import Label
from agent.corpora import Pair
from agent.corpora.pairs import Triple
from agent.text import stems, words

_ONE_VALUE = {
    *("has_profession", "has_age", "employed_by_company", "nationality"),
    *("favorite_food", "favorite_color", "favorite_animal", "favorite_drink", "favorite_season"),
    *("favorite_movie", "favorite_show", "favorite_music", "favorite_music_artist"),
}
"""Relations in which a second value contradicts the first."""
_EXCLUSIVE = (
    {"short", "tall"},
    {"brunette", "blonde", "red hair", "bald"},
    {"single", "married"},
    {"single", "engaged"},
    {"employed", "unemployed"},
    {"employed", "retired"},
    {"student", "dropped out"},
    {"university", "high school", "elementary"},
    {"female", "male"},
    {"vegetarian", "carnivore"},
    {"vegan", "carnivore"},
    {"poor", "rich"},
)
"""Values of which a person has only one, in any relation."""
_OWNED = {"pet": "have_pet", "kid": "have_chidren", "child": "have_chidren"}  # So spelled there.
_FIRST_PERSON = {"i", "im", "my", "me", "we"}
_EVEN = 0.4
"""A relation is drawn by its size to this power, since a quarter of the rows count pets or kids."""

_Key = tuple[str, str]
"""A relation and its value."""


def from_triples(triples: Sequence[Triple], count: int, random: Random) -> Iterator[Pair]:
    """Yields up to `count` pairs: contradictions, and look-alikes that agree or are unrelated."""
    own = list(filter(_is_plain, triples))
    stating: dict[_Key, list[str]] = defaultdict(list)
    for triple in own:
        stating[triple.relation, triple.value].append(triple.sentence)
    kinds: dict[tuple[Label, str], list[tuple[list[str], list[str]]]] = defaultdict(list)
    for first, others in _comparable(list(stating)):
        for second in others:
            if label := _label(first, second):
                kinds[label, first[0]].append((stating[first], stating[second]))
    for label, share in (
        (Label.CONTRADICTED, 0.5),
        (Label.ENTAILED, 0.25),
        (Label.IRRELEVANT, 0.25),
    ):
        groups = [group for (kind, _), group in kinds.items() if kind is label]
        sizes = [[min(map(len, sides)) for sides in group] for group in groups]
        weights = [min(sum(it), len(own) / 50) ** _EVEN for it in sizes]
        for i in (
            random.choices(range(len(groups)), weights, k=int(count * share)) if groups else ()
        ):
            [sides] = random.choices(groups[i], sizes[i])
            premise, text = random.sample([random.choice(side) for side in sides], 2)
            if premise != text:
                yield Pair(premise, text, label)


def _is_plain(triple: Triple) -> bool:
    """Whether a sentence is about its speaker and names its value. The rest are often wrong."""
    counted = triple.value[:1].isdigit() and triple.relation.startswith("have")
    named = counted or bool(stems(triple.value) & stems(triple.sentence))
    return named and triple.subject == "i" and not _FIRST_PERSON.isdisjoint(words(triple.sentence))


def _comparable(keys: Sequence[_Key]) -> Iterator[tuple[_Key, Sequence[_Key]]]:
    """Yields each relation and value with those that it may agree or conflict with."""
    related = defaultdict(list)
    for key in keys:
        related[key[0]].append(key)
    for key in keys:
        yield key, keys if key[0] in ("dislike", "not_have") else related[key[0]]


def _label(first: _Key, second: _Key) -> Label | None:
    """Returns how two relations with their values stand to each other, where that is plain."""
    (relation, value), (other, rival) = first, second
    if first == second:
        return Label.ENTAILED if relation != "other" else None
    if relation == "dislike" and other.startswith(("like_", "favorite", "has_hobby")):
        return Label.CONTRADICTED if value == rival else None
    if relation == "not_have" and other.startswith("have"):
        owned = _OWNED.get(value) == other or value == rival
        return Label.CONTRADICTED if owned and not rival.startswith("0") else None
    if relation != other:
        return None
    (number, _, counted), (second_number, _, same) = value.partition(" "), rival.partition(" ")
    if number.isdigit() and second_number.isdigit() and counted:
        return Label.CONTRADICTED if counted == same and relation.startswith("have") else None
    if any({value, rival} <= values for values in _EXCLUSIVE):
        return Label.CONTRADICTED
    if stems(value) & stems(rival):
        return None
    if relation in _ONE_VALUE:
        return Label.CONTRADICTED
    return Label.IRRELEVANT if relation.startswith(("like_", "has_hobby", "dislike")) else None
