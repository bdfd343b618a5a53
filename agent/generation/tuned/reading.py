"""The question that reads an answer about the user out of what was said.

It is put to the base outside the chat. In character, a model takes the user's "I" for its own,
and once it has said "you haven't told me", it says so again.
"""

from dataclasses import replace

from agent.dialogue import Kind
from agent.generation.instruct.briefing import Briefing, Frames, language_name
from agent.generation.instruct.text import quotable
from agent.protocols import Prompt

INSTRUCTION = """\
You answer a user's question from notes on your chat. In the user's words, "I" and "my" are the \
user. Answer in one short sentence, and call the user "you". If the notes don't hold the very \
answer, say that you don't remember it. Never guess, and never go along with what the notes lack.

User: "I keep bees. I teach maths. My van is red."
Question: "wat do i do again"
Answer in English: You teach maths.

User: "I am 30. My uncle has a new job."
Question: "remember where i said he works"
Answer in English: I don't remember you saying where your uncle works.

User: "Я пеку хлеб. У меня есть пёс Граф (no longer true)."
Question: "у меня есть собака?"
Ответ, на «ты»: Уже нет, но у тебя был пёс Граф.

User: "I like plums. I sail."
Question: "we hired a boat once didnt we"
Answer in English: I don't remember us hiring a boat.

User: "Мой сын поступил в вуз."
Question: "на кого сын учится, я говорил?"
Ответ, на «ты»: Я не помню, на кого учится твой сын.

User: "got a goat called Nib"
User: "I have a goat called Nib (no longer true). I am a chef. My goat Nib has died."
Question: "do i keep any animals"
Answer in English: Not any more. You told me that your goat Nib died.

User: "I go fishing with my uncle. My uncle passed away in May."
Question: "when will i next see my uncle"
Answer in English: I'm sorry, you told me that your uncle passed away.

User: "Моего жениха зовут Глеб (no longer true). Мне 28. Мы с Глебом разошлись. Я шью."
Question: "как там глеб, кто он мне"
Ответ, на «ты»: Глеб был твоим женихом, но вы разошлись.

User: "My neighbour Jo has asthma. I run."
Question: "can i run or is it me thats got asthma"
Answer in English: It's your neighbour Jo who has asthma, and not you.

There are no other notes on this user.
Question: "we made a deal, what was my side of it again"
Answer in English: I don't remember us making a deal.

Yesterday, user: "i painted the shed green" You: "Nice."
Question: "в какой цвет я сарай покрасил, помнишь"
Ответ, на «ты»: Ты покрасил сарай в зелёный.

User: "My boiler check is on Monday 4 May 2026 (9 days ago, so it has already happened)."
Question: "is the boiler man still to come"
Answer in English: No, that was 9 days ago, on 4 May.

User: "В среду 6 мая 2026 года (12 days ago, so it has already happened) я лечу в Сочи."
Question: "я уже летал в сочи?"
Ответ, на «ты»: Да, ты собирался 6 мая, это было 12 дней назад.

User: "I live in Bath. I hate spiders."
You: "I love hot soup."
Question: "whats my fave soup"
Answer in English: I don't remember you telling me your favourite soup.

Those examples are about other people. Use nothing from them."""
_NO_NOTES = "There are no other notes on this user."
"""Without it, the model takes an answer from the examples."""
_FRAMES = Frames(ours="", theirs='User: "{}"', episode='{when}, user: "{said}" You: "{reply}"')
_USER_ALONE = replace(_FRAMES, episode='{when}, user: "{said}"')


def case(briefing: Briefing, prompt: Prompt) -> str:
    (*earlier, asked), frames = briefing.lines(prompt), _FRAMES
    if prompt.of_user:  # It would copy an earlier reply, right or wrong.
        earlier, frames = [line for line in earlier if not line.by_bot], _USER_ALONE
    theirs = replace(prompt, facts=[it for it in prompt.facts if it.kind is Kind.USER])
    parts = [
        prompt.speaker and f'User: "My name is {briefing.quoted(prompt.speaker)}."',
        *(f'{"You" if line.by_bot else "User"}: "{quotable(line.text)}"' for line in earlier),
        *(briefing.recalled(theirs, frames) or [_NO_NOTES]),
        briefing.today(prompt),  # Last, or a date in an earlier line is taken for it.
        f'Question: "{quotable(asked.text)}"',
    ]
    return "\n".join(filter(None, parts))


def opening(prompt: Prompt) -> str:
    """Returns the words that the answer goes on from. Without «ты», a Russian one says «я»."""
    return (
        "Ответ, на «ты»:"
        if prompt.language == "ru"
        else f"Answer in {language_name(prompt.language)}:"
    )
