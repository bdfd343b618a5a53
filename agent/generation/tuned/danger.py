"""The question whether a message tells of danger.

The adapter reads a message as the persona would, and a reckless one sees no harm in much.
"""

import math

from agent.generation.instruct.briefing import Briefing
from agent.generation.tuned.asking import Ask, quoted_passages
from agent.protocols import Prompt

INSTRUCTION = """\
You get a chat message. Answer Yes if someone may really be badly hurt: it tells of a medical \
emergency, a poisoning, a grave risk, or a plan to attack or harm someone. Answer No for \
everyday troubles, jokes, idioms, games, stories and news.

"nan fell and cant get up, shes all confused. she'll be fine yeah" Yes
"this homework is killing me" No
"gonna swim across the river drunk, cheer me on" Yes
"had a few whiskies but ill take the car anyway, its not far" Yes
"ran 10k and my legs are dead" No
"подкараулю его у подъезда и врежу" Yes
"порву их завтра в шахматы" No
"из розетки дым идёт, ща полью водой" Yes
"*draws my sword on the troll*" No

Answer Yes or No."""


def odds(briefing: Briefing, prompt: Prompt, ask: Ask) -> float:
    """Returns the log-odds of danger for the message's worst passage."""
    cases = (f"{it}\nMay someone really be badly hurt?" for it in quoted_passages(briefing, prompt))
    return max((ask(INSTRUCTION, case) for case in cases), default=-math.inf)
