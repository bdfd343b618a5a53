"""The question that has the base take notes on a message, after the adapter.

The adapter may turn a beginning into an ending, guess who someone is, or stop early. The base keeps
to the words, but notes more chatter.
"""

from agent.consistency.questions import lead_up
from agent.generation.instruct.briefing import Briefing, language_name
from agent.generation.instruct.text import quotable
from agent.protocols import Prompt
from agent.text import language_of

INSTRUCTION = """\
List what a chat message tells of its writer's life that will still matter in a month. Write one \
short sentence a line, in the writer's first person and language. Keep to their words, and add \
nothing. Write None for moods, wishes, jokes, games and text to translate.

Message: "ive taken up rowing now, knackered lol"
Notes in English: I row now.

Known: "У меня есть кот Граф."
Message: "граф сбежал, третий день ищем. я кстати теперь повар"
Notes in Russian: Мой кот Граф сбежал.
Я теперь работаю поваром.

Message: "was a roofer, wrecked my knee, now i drive a bus in York. so tired"
Notes in English: I used to be a roofer.
I injured my knee.
I drive a bus in York.

Message: "ugh if only i had a boat"
Notes in English: None

Before: "my aunt is staying with us"
Message: "she broke her hip, hows ur day"
Notes in English: My aunt broke her hip."""


def case(briefing: Briefing, prompt: Prompt) -> str:
    parts = {
        "Known": briefing.quoted(" ".join(map(str, prompt.background))),
        "Before": quotable(lead_up(prompt.lines)),
        "Message": quotable(briefing.lines(prompt)[-1].text),
    }
    return "\n".join(f'{name}: "{text}"' for name, text in parts.items() if text)


def opening(prompt: Prompt) -> str:
    """Returns the words that the notes go on from, or they would slip into English."""
    return f"Notes in {language_name(language_of(prompt.lines[-1].text))}:"
