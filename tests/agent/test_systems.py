"""The five systems, from a message to token ids and back, on a tiny tuned model in torch."""

import math
from dataclasses import replace

import pytest

from agent.agent import Agent
from agent.conversation import Conversation
from agent.dialogue import Route, System
from agent.generation.tuned.generator import TunedGenerator
from agent.generation.tuned.plans import Plan
from agent.loading import Sources, load_generator
from agent.notebook import Bank
from agent.replies import BEAMS
from bot.bench.scripted import LastWordChecker, WordEncoder
from tests.agent import tiny

FACT, LINE = "My kayak is green.", "Good morning!"
OPENING = [f"I have {number} hats." for number in range(16)]
"""The facts that are in every prompt, so that `FACT` gets into one only by being retrieved."""


class Brief:
    """Runs the model, and ends its random words as a sentence so that they can be sent.

    It never plans a warning, which would take the place of whatever the system asks for.
    """

    def __init__(self, trained):
        self._model = load_generator(Sources(trained.folder, torch=True)).completer
        self.generator = TunedGenerator(trained, self)
        stop = trained.tokenizer().encode(" so.", add_special_tokens=False).ids
        self._end = [*stop, self.generator.sequences.close]
        self.requests, self.contexts = [], []

    def logits(self, ids, tokens, lasting):
        self.contexts.append(ids)
        warn = self.generator.sequences.plans[Plan.WARN]
        scored = zip(tokens, self._model.logits(ids, tokens), strict=True)
        return [-math.inf if token == warn else logit for token, logit in scored]

    def complete(self, request):
        self.requests.append(request)
        self.contexts.append(request.ids)
        written = self._model.complete(replace(request, limit=4))
        return [[*ids, *self._end] for ids in written]

    def reply_contexts(self):
        """The text before each reply. Plans, points and notes have the [note] marker instead."""
        sequences = self.generator.sequences
        texts = [sequences.read(it.ids) for it in self.requests if sequences.note not in it.ids]
        return [text for text in texts if text.startswith("system\nYou are Ada")]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return tiny.tuned(tmp_path_factory.mktemp("tuned"))


def play(trained, system, message):
    model = Brief(trained)
    agent = Agent(model.generator, WordEncoder(), LastWordChecker())
    bank = Bank(agent.encoder, [LINE])
    chat = Conversation(agent, [*OPENING, FACT], name="Ada", system=system, bank=bank)
    return chat.say(message), model


@pytest.mark.parametrize(
    ("system", "drafts", "grounded", "templated"),
    [
        (System.PLAIN, 1, False, False),
        (System.RETRIEVE_REFINE, 1, False, False),
        (System.PERSONIFIER, 1, True, True),
        (System.GENERATE_RETRIEVE, BEAMS, True, False),
        (System.RETRIEVE_REFINE_KG, 1, True, False),
    ],
)
def test_each_system_generates_from_what_it_is_meant_to_see(
    trained, system, drafts, grounded, templated
):
    outcome, model = play(trained, system, "is your kayak green")
    assert (outcome.route, outcome.reply.endswith("so.")) == (Route.GENERATED, True)
    assert len(model.reply_contexts()) == drafts
    seen = " ".join(model.generator.sequences.read(ids) for ids in model.contexts)
    assert (FACT in seen, LINE in seen) == (grounded, templated)


@pytest.mark.parametrize("system", System)
def test_only_the_refining_systems_send_a_close_bank_line_as_it_is(trained, system):
    outcome, model = play(trained, system, "good morning")
    refines = system in (System.RETRIEVE_REFINE, System.RETRIEVE_REFINE_KG)
    assert (outcome.reply == LINE, not model.reply_contexts()) == (refines, refines)
