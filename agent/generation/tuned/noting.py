"""What the model is shown to take notes on a user's message.

It is shown no persona. In character, it stops after a fact or two, and mixes up the two lives.
"""

from dataclasses import replace

from agent.dialogue import Line
from agent.generation.instruct.briefing import Briefing
from agent.protocols import Prompt

INSTRUCTION = """\
You take notes on what a user tells of their life. List every lasting fact of their last message, \
one a line, as a short sentence in their own first person and language. Miss none. Note nothing \
from questions, wishes, jokes, idioms, role-play or text to translate.

"im ola, 40, a nurse. scared of moths, my cat fig is on my lap"
My name is Ola.
I am 40.
I am a nurse.
I am scared of moths.
I have a cat called Fig.

"брата зовут Глеб, ему 30. а я завтра сдаю на права"
Моего брата зовут Глеб.
Моему брату Глебу 30 лет.
Завтра я сдаю на права."""
_EARLIER = 60
"""The most tokens of each line of the exchange before."""


def lines(briefing: Briefing, prompt: Prompt) -> list[Line]:
    """Returns the message, after the exchange that tells who "he" is, or what "two" answers.

    The background comes first, as if it had just been told.
    """
    *earlier, said = prompt.lines[-3:]
    if known := " ".join(map(str, prompt.background)):
        earlier.insert(0, Line(known))
    short = [replace(it, text=briefing.quoted(it.text, _EARLIER)) for it in earlier]
    return briefing.lines(replace(prompt, lines=[*short, said]))
