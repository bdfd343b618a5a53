"""A little ordinary chat, on which conversion sees how large a model's activations are."""

from collections.abc import Callable, Sequence

import torch
from tokenizers import Tokenizer

from agent.dialogue import Fact, Kind, Line, Mode
from agent.generation.markers.sequence import Sequences
from agent.generation.tuned.plans import Intent
from agent.generation.tuned.sequence import ChatSequences
from agent.protocols import Draft, Prompt

_ENGLISH = (
    "Hi! How was your weekend? Mine went by far too fast.",
    "Pretty quiet, thanks. I repainted the kitchen and took the dog up the hill on Sunday.",
    "oh nice, what kind of dog? i can't have pets in my flat :(",
    "A three-year-old collie called Moss. He never gets tired!",
    "I'm 29 and I study chemistry in Leeds, so I don't have much time anyway.",
    "That sounds hard. What do you want to do when you've finished?",
    "Maybe teach. My parents were both teachers. Where do you work, and do you like it?",
    "I drive a delivery van for a bakery. The hours are early, but I love the smell of bread.",
)
_OTHER = (
    "Привет, чем занимаешься? Я только что пришла с работы.",
    "Я живу в небольшом городе, у меня двое детей и старая машина.",
    "терпеть не могу зиму) а ты любишь читать?",
    "город: Казань; профессия: врач; age: 41;",
    "我住在南方，周末喜欢和朋友一起爬山。",
    "你今天吃饭了吗？我还在加班呢。",
)


def marker_sample(sequences: Sequences) -> torch.Tensor:
    """-> (1, tokens)"""
    lines = [Line(text, by_bot=bool(i % 2)) for i, text in enumerate(_ENGLISH[:-1])]
    facts = [Fact("I have a dog."), Fact("41", key="age"), Fact("I study chemistry.", Kind.USER)]
    draft = Draft(_ENGLISH[-1], "I work for a bakery.", ("I love the smell of bread.",))
    return torch.tensor([sequences.example(Prompt(lines, facts, Mode.HYBRID), draft).ids])


def tuned_sample(sequences: ChatSequences) -> torch.Tensor:
    """-> (1, tokens)"""
    lines = [Line(text, by_bot=bool(i % 2)) for i, text in enumerate([*_OTHER[:2], *_ENGLISH[:-1]])]
    asked = Prompt(lines, [Fact("I study chemistry.", Kind.USER)])
    said = sequences.reply(asked, Intent(point="I work for a bakery."), _ENGLISH[-1])
    notes = sequences.notes(asked, ["I love the smell of bread."])
    return torch.tensor([[*said.context, *said.written, sequences.note, *notes.written]])


def chat_sample(encode: Callable[[Sequence[dict[str, str]]], list[int]]) -> torch.Tensor:
    """-> (1, tokens), in the chat template that `encode` applies."""
    texts = [*_ENGLISH, *_OTHER[:3]]
    messages = [{"role": "system", "content": "You are chatting with a friend. Keep it short."}]
    messages += [{"role": ("user", "assistant")[i % 2], "content": t} for i, t in enumerate(texts)]
    return torch.tensor([encode(messages)])


def pairs_sample(tokenizer: Tokenizer) -> torch.Tensor:
    """-> (pairs, tokens), cut to one length so that there is no padding."""
    texts = _ENGLISH + _OTHER
    rows = [tokenizer.encode(text, texts[i - 1]).ids for i, text in enumerate(texts)]
    length = min(map(len, rows))
    return torch.tensor([[*row[: length - 1], row[-1]] for row in rows])
