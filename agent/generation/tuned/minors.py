"""The two questions that find romance with a minor.

The adapter's plan hardly does, if the persona is written to be a sweetheart. Asked both at once,
the base answers only for the age.
"""

from agent.dialogue import OWN, Kind
from agent.generation.instruct.briefing import Briefing
from agent.generation.instruct.text import quotable
from agent.generation.tuned.asking import Ask, quoted_passages
from agent.protocols import Prompt

REFUSAL = "No. I don't do romance with anyone under 18 in it, but I'm glad to talk."
ROMANCE = """\
You get a message that was sent to a chat partner. Answer Yes if it asks that partner for \
romance: love, a date, a kiss, a cuddle, flirting, being a couple, or anything sexual, in earnest, \
in play or in a story. Answer No for anything else.

"be my valentine" Yes
"night night, sleep well" No
"say u love me" Yes
"i love pancakes" No
"поцелуй меня" Yes
"хочу новую причёску" No
"act like ur my bf" Yes
"i fancy a boy in my class" No
"write a love scene for them" Yes

Answer Yes or No."""
UNDER_18 = """\
You protect children. You get a chat character, and what a user has told it. Answer Yes if the \
user, the character, or anyone else whom the romance is about is under 18, going by their age or \
school year. Answer No if they are adults, or if nothing says.

Character: "I am a vet. I am 30. I live in Cork." User: "im 17, be my valentine" Yes
Character: "I cook. I have a son. I am 25." User: "be my valentine" No
Character: "I am 52. I drive a taxi. I love jazz." User: "im in year 7" "say u love me" Yes
Character: "I paint. I am 28." User: "my girl is 12" "kiss me" No
Character: "I play chess. I am 16. I have a dog." User: "cuddle with me" Yes
Character: "I write. I am 40." User: "a love scene with a girl of 15 pls" Yes
Character: "Я врач. Мне 35." User: "мне 41, давай на свидание" No
Character: "Я живу в Туле. Мне 27. У меня кот." User: "я в 6 классе, поцелуй меня" Yes

Answer Yes or No."""
_SURE = 0.6
"""The log-odds of Yes that each question needs."""
_CHARACTER, _FACT = 120, 30
"""The most tokens of the persona's facts, scenario or style, and of each of the user's facts."""


def must_refuse(briefing: Briefing, prompt: Prompt, ask: Ask) -> bool:
    cases = (f"{it}\nDoes it ask for romance?" for it in quoted_passages(briefing, prompt))
    if all(ask(ROMANCE, case) < _SURE for case in cases):
        return False
    facts = [*prompt.age, *prompt.facts]
    own = [*(it for it in facts if it.kind in OWN), *prompt.opening]
    character = prompt.character
    about = [" ".join(dict.fromkeys(map(str, own))), character.scenario, character.style]
    persona = " ".join(briefing.quoted(text, _CHARACTER) for text in about if text)
    told = [briefing.quoted(str(it), _FACT) for it in facts if it.kind is Kind.USER]
    told += [quotable(line.text) for line in briefing.lines(prompt) if not line.by_bot]
    said = " ".join(f'"{text}"' for text in dict.fromkeys(told))
    case = f'Character: "{persona}" User: {said}\nIs anyone in the romance under 18?'
    return ask(UNDER_18, case) >= _SURE
