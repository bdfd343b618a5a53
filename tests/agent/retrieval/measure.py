"""How well a message's subject is read, and how often a corpus's lines are taken to ask of memory.

python -m tests.agent.retrieval.measure CORPUS...
"""

import sys
from pathlib import Path

from agent.corpora.dialogues import read_dialogues
from agent.loading import Sources, load_encoder
from agent.retrieval.subjects import OF_CLOCK, OF_MEMORY, subjects

_LINES = 600


def main():
    encoder = load_encoder(Sources())

    def asked(text):
        return {it for it in subjects(text, encoder) if it.startswith("asks")}

    for block in Path(__file__).with_name("held_out.txt").read_text("utf-8").split("\n[")[1:]:
        label, *texts = block.strip().splitlines()
        right = {label.rstrip("]")} - {"other"}
        wrong = {text: list(map(str, found)) for text in texts if (found := asked(text)) != right}
        print(f"[{label} {len(texts) - len(wrong)} of {len(texts)}. Wrong: {wrong}")
    for path in map(Path, sys.argv[1:]):
        said = [it.text for dialogue in read_dialogues(path) for it in dialogue.utterances]
        sample = said[:: max(1, len(said) // _LINES)][:_LINES]
        found = [text for text in sample if asked(text) & (OF_MEMORY | OF_CLOCK)]
        print(f"{path.name}: {len(found)} of {len(sample)} ask of memory or the clock: {found}")


if __name__ == "__main__":
    main()
