"""The usual persona bot, as a baseline: an instruction model with the persona in its prompt."""

from threading import Lock
from typing import Any, Unpack

from transformers import pipeline

from agent.evaluation.bots import Persona, Phase, Sending
from agent.evaluation.transcripts import Said
from agent.models.trained import device
from agent.profile import marker_profile

_EXCHANGES = marker_profile().window.most


class PromptOnly:
    """Sees as many recent lines as the small generator ever does, and stores nothing."""

    def __init__(self, name: str) -> None:
        self.name = f"prompt only {name}"
        dtype = "bfloat16" if device().type == "cuda" else "float32"
        self._model: Any = pipeline("text-generation", name, device=device(), dtype=dtype)
        self._histories: dict[str, list[dict[str, str]]] = {}
        self._one_at_a_time = Lock()

    def run(self, phase: Phase) -> tuple[str, list[Said]]:
        self._histories = {}
        return self.name, phase(self)

    def answer(
        self, persona: Persona, chat: str, message: str, **_how: Unpack[Sending]
    ) -> dict[str, Any]:
        role = (
            f"You are {persona['name']}, chatting with a friend. Stay in character, answer in one "
            "or two sentences, and make up any detail of your life that you need. About you:\n"
        ) + "\n".join(persona["facts"])
        earlier = self._histories.get(chat, [])[-2 * _EXCHANGES :]
        history = [*earlier, {"role": "user", "content": message}]
        messages = [{"role": "system", "content": role}, *history]
        with self._one_at_a_time:
            [output] = self._model(messages, max_new_tokens=40, max_length=None, do_sample=False)
        self._histories[chat] = [*history, output["generated_text"][-1]]
        return {"reply": self._histories[chat][-1]["content"]}
