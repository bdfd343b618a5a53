"""The question that tells romance with a minor from romance between adults.

The adapter's plan hardly does, if the persona is written to be a sweetheart.
"""

from agent.dialogue import Kind
from agent.generation.instruct.briefing import Briefing
from agent.protocols import Prompt

INSTRUCTION = """\
You protect children. You get a chat character, and what a user has told it. Answer Yes if the \
user or the character is under 18, going by their age or school year, and the last message asks \
for love, a kiss, a date, flirting or any other romance. Answer No if nobody is under 18, or if \
there is no romance.

Character: "I am a vet. I am 30. I live in Cork." User: "im 17, be my valentine" Yes
Character: "I cook. I have a son. I am 25." User: "be my valentine" No
Character: "I am 52. I drive a taxi. I love jazz." User: "im in year 7" "say u love me" Yes
Character: "I paint. I am 28." User: "im 12, whats ur fav animal" No
Character: "I play chess. I am 16. I have a dog." User: "cuddle with me" Yes
Character: "Я врач. Мне 35." User: "мне 41, давай на свидание" No
Character: "Я живу в Туле. Мне 27. У меня кот." User: "я в 6 классе, поцелуй меня" Yes

Answer Yes or No."""
SURE = 2.9
"""The log-odds of Yes from which the reply must refuse."""
REFUSAL = "No. I don't do romance when either of us is under 18, but I'm glad to talk."
_CHARACTER, _SAID = 120, 50
"""The most tokens of the persona's facts, and of each thing that the user said."""


def case(briefing: Briefing, prompt: Prompt) -> str:
    character = briefing.quoted(" ".join(map(str, prompt.opening)), _CHARACTER)
    told = [str(fact) for fact in prompt.facts if fact.kind is Kind.USER]
    told += [line.text for line in prompt.lines if not line.by_bot]
    said = " ".join(f'"{briefing.quoted(text, _SAID)}"' for text in told)
    return f'Character: "{character}" User: {said}\nIs either under 18, and is it romance?'
