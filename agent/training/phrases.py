"""Counting the large generator's usual phrases, which speed up its decoding."""

from collections.abc import Iterator, Sequence

from agent.corpora import Dialogue
from agent.corpora.scenes import Scene
from agent.generation.markers.phrases import Phrases
from agent.generation.tuned.sequence import ChatSequences
from agent.models.trained import Trained


def count_phrases(trained: Trained, scenes: Sequence[Scene], dialogues: Sequence[Dialogue]) -> None:
    """Writes the table into the model's folder."""
    sequences = ChatSequences.of(trained)
    texts = [*_of_scenes(scenes), *((it.text, False) for d in dialogues for it in d.utterances)]
    examples = (sequences.phrasing(text, is_note=is_note) for text, is_note in texts if text)
    Phrases.count(trained.settings["first_marker"], examples).save(trained)


def _of_scenes(scenes: Sequence[Scene]) -> Iterator[tuple[str, bool]]:
    """Yields each text, and whether it is a note."""
    for turn in (turn for scene in scenes for turn in scene):
        yield "\n".join(turn.told), True
        for draft in turn.replies:
            yield draft.reply, False
            yield "\n".join(draft.claims), True
