"""What one epoch of the checker's training is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from agent.consistency.trees import Tree
from agent.corpora import Dialogue, Pair
from agent.corpora.pairs import Triple
from agent.corpora.records import WRITTEN
from agent.corpora.scenes import SceneTurn, read_scenes
from agent.protocols import Answer
from agent.training import answers, sources
from agent.training import pairs as built
from agent.training.denials import from_denials
from agent.training.inferences import from_patterns
from agent.training.profiles import Profiles
from agent.training.scenes import written_dialogues
from agent.training.triples import from_triples

_WRITTEN_PAIRS = 2500
_TOPIC_PAIRS = 400
_TOPIC_ANSWERS = 600
_TRIPLE_PAIRS = 3000
_UNRELATED_PAIRS = 300
_DIALOGUE_PAIRS = 4500
_PATTERN_PAIRS = {"*": 2500, "endings*": 2400, "*claims": 900}
"""By the files that they are drawn from."""
_DENIAL_PAIRS = 2400
_SELF_PAIRS = 300
_SCENE_PAIRS = 600
_NOTE_DRAWS = 2
_SOURCE_PAIRS = 700
"""From the corpora, and as many again from the written scenes."""


@dataclass
class Material:
    """All that a checker is trained on."""

    pairs: list[Pair] = field(default_factory=list)
    dialogues: list[Dialogue] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)
    treebanks: list[list[Tree]] = field(default_factory=list)
    """With none, the pairs' own parses are used, and the parser learns from those."""
    augmented: bool = True
    """Whether to add the written pairs and those built by rule. The paper's setting has neither."""


class Mix:
    """Draws the material's pairs, the written ones, and new ones by rule for each epoch."""

    def __init__(self, material: Material, random: Random) -> None:
        self._material = material
        self._random = random
        self._written = written_dialogues()
        self._turns = _written_turns()
        self._noted = sources.noted_turns()
        self.noise = built.Noise(self._written, random)

    def epoch(self) -> list[Pair]:
        random, written, turns = self._random, self._written, self._turns
        dialogues = [*written, *self._material.dialogues]
        talk = [pair for dialogue in dialogues for pair in built.from_dialogue(dialogue, random)]
        own = [pair for dialogue in written for pair in built.self_entailment(dialogue, random)]
        return [
            *self._labelled(),
            *self._some(built.written_pairs(), _WRITTEN_PAIRS),
            *(it for files, n in _PATTERN_PAIRS.items() for it in from_patterns(n, random, files)),
            *from_denials(self._material.dialogues, _DENIAL_PAIRS, random),
            *built.from_topics(_TOPIC_PAIRS, random),
            *from_triples(self._material.triples, _TRIPLE_PAIRS, random),
            *built.unrelated_pairs(written, _UNRELATED_PAIRS, random),
            *self._some(talk, _DIALOGUE_PAIRS),
            *self._some(own, _SELF_PAIRS),
            *answers.topic_answers(_TOPIC_ANSWERS, random),
            *self._some(list(answers.from_scenes(turns, random)), _SCENE_PAIRS),
            *sources.from_sources(list(sources.dialogue_sources(dialogues)), _SOURCE_PAIRS, random),
            *sources.from_sources(list(sources.scene_sources(turns)), _SOURCE_PAIRS, random),
            *(it for _ in range(_NOTE_DRAWS) for it in sources.from_notes(self._noted, random)),
        ]

    def _labelled(self) -> list[Pair]:
        """Returns the material's pairs, many of them varied in a way that suits their corpus."""
        random, pairs = self._random, self._material.pairs
        profiles = [pair for pair in pairs if isinstance(pair.premise, Mapping)]
        varied = list(Profiles(profiles, random).variants())
        # A pair that says whether it restates is a written one, and holds only as it stands.
        others = [pair for pair in pairs if not isinstance(pair.premise, Mapping)]
        free = [pair for pair in others if pair.restated is None]
        return [
            *(pair for pair in others if pair.restated is not None),
            *self._some([*profiles, *varied], len(profiles)),
            *answers.varied_answers([p for p in free if isinstance(p.text, Answer)], random),
            *(self._either_way(pair) for pair in free if isinstance(pair.text, str)),
        ]

    def _either_way(self, pair: Pair) -> Pair:
        """DNLI's labels follow from triples, so they hold in either direction."""
        if isinstance(pair.premise, str) and pair.label and self._random.random() < 0.5:
            return replace(pair, premise=pair.text, text=pair.premise)
        return pair

    def _some(self, pairs: Sequence[Pair], most: int) -> list[Pair]:
        return self._random.sample(pairs, min(most, len(pairs)))


def _written_turns() -> list[SceneTurn]:
    folders = ("chats", "scenes", "borders", "remarks")
    paths = [path for folder in folders for path in sorted(WRITTEN.glob(f"{folder}/*.txt"))]
    return [turn for path in paths for scene in read_scenes(path) for turn in scene]
