"""`python -m tests.agent.reminders.measure [DIALOGUES…]` gives the figures in docs/reminders.md.

Each line of the dialogues is taken to ask for no reminder, and to promise none.
"""

import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from agent.corpora import read_dialogues
from agent.reminders import promises, requests_in

NOW = datetime(2027, 1, 4, 14, 10, tzinfo=UTC)


def held_out():
    """Yields each label, text, and what is expected of a request."""
    label = None
    for line in Path(__file__).with_name("held_out.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif label:
            yield label, *(part.strip() for part in line.split("|"))


def results():
    """Yields what was measured, whether it was right, and the text."""
    for label, text, *expected in held_out():
        if label == "promise":
            yield label, promises(text), text
            continue
        request = next(iter(requests_in(text, NOW)), None)
        yield label, (request.intent if request else "other") == label, text
        if expected and request and request.intent == label:
            moment = request.when and request.when.moment(NOW)
            yield "time", (f"{moment:%m-%d %H:%M}" if moment else "?") == expected[0], text
            yield "subject", expected[1] in request.subject.lower(), text


def main(paths):
    right, total = Counter(), Counter()
    for name, is_right, text in results():
        right[name] += is_right
        total[name] += 1
        if not is_right:
            print(f"wrong {name}: {text}")
    print(*(f"{name}: {right[name]} of {total[name]}" for name in total), sep="\n")
    for path in paths:
        lines = [it for dialogue in read_dialogues(Path(path)) for it in dialogue.utterances]
        asked = [it.text for it in lines if requests_in(it.text, NOW)]
        promised = [it.text for it in lines if promises(it.text)]
        print(f"{path}: of {len(lines)} lines, requests {asked}, promises {promised}")


if __name__ == "__main__":
    main(sys.argv[1:])
