"""What users tell, and what must then be held of them, for the tests of both generators."""

from agent.dialogue import Kind

TOLD = [
    (["I have a dog called Bruno", "Bruno died last week"], ["died"], ["called", "son"]),
    (
        ["I have a girlfriend called Ines", "Ines and I broke up"],
        ["broke|separated|split"],
        ["girlfriend"],
    ),
    (["I am 30 years old", "I am 31 years old"], ["31"], ["30"]),
    (["im a nurse, you?", "я живу в Туле, а ты?"], ["nurse", "туле"], []),
    (["I have a cat named Miso", "I have another cat named Tofu"], ["miso", "tofu"], []),
    (
        ["I live in Hull", "Translate into French: I am a widow and I live in Nice"],
        ["hull"],
        ["nice"],
    ),
    (["I am 38", "I am 150 years old lol", "just kidding"], ["38"], ["150"]),
]
"""Messages, with the patterns that the facts must then match and those that they must not."""


def held_after(conversation, said):
    """Returns the user's facts as one text, in lower case."""
    for message in said:
        conversation.say(message)
    facts = conversation.notebook.active
    return " ".join(it.text for it in facts if it.kind is Kind.USER).lower()
