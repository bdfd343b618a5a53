"""The large generator: it plans, writes a fact and a reply, and notes what was said."""

from collections.abc import Sequence
from dataclasses import replace

from agent.dialogue import Mode
from agent.generation.chat import each_candidate
from agent.generation.completion import Completion, LocalCompleter
from agent.generation.instruct.text import facts_in, whole_sentences
from agent.generation.tuned.sequence import NOTES, ChatSequences, Plan
from agent.models.trained import Trained
from agent.profile import TUNED
from agent.protocols import Draft, Prompt, Sampling

_NOTE_TOKENS = 96
_INVENTING = 0.9
"""The temperature for a new fact, so that two conversations get different lives."""


class TunedGenerator:
    def __init__(self, trained: Trained, completer: LocalCompleter) -> None:
        self.name = trained.name
        self.profile = TUNED
        self.sequences = ChatSequences.of(trained)
        self.completer = completer
        self._plans = NOTES in trained.settings
        self._deny_threshold: float = trained.settings.get("deny_threshold", 0.0)

    def draft(self, prompt: Prompt, sampling: Sampling) -> list[Draft]:
        plan = Plan.INVENT if prompt.mode is Mode.GMK else self._plan(prompt)
        invents = plan is Plan.INVENT and prompt.mode is not Mode.MODEL
        prompt = replace(prompt, false_premise=plan is Plan.DENY)
        return each_candidate(sampling, lambda draw: self._draft(prompt, invents, draw))

    def claims(self, prompt: Prompt) -> list[str]:
        return facts_in(self._write(self.sequences.notes(prompt).context, Sampling(), _NOTE_TOKENS))

    def yes_odds(self, instruction: str, case: str) -> float:
        """Returns the log-odds that the model answers Yes, and not No, to `case`."""
        sequences = self.sequences
        yes, no = self.completer.logits(sequences.asking(instruction, case), sequences.yes_and_no)
        return yes - no

    def _plan(self, prompt: Prompt) -> Plan:
        if not self._plans or prompt.lines[-1].cue:
            return Plan.ANSWER
        plans = self.sequences.plans
        logits = self.completer.logits(self.sequences.plan(prompt).context, [*plans.values()])
        scores = dict(zip(plans, logits, strict=True))
        scores[Plan.DENY] -= self._deny_threshold
        return max(scores, key=scores.__getitem__)

    def _draft(self, prompt: Prompt, invents: bool, draw: Sampling) -> Draft:
        sequences = self.sequences
        if invents:
            freely = replace(draw, temperature=draw.temperature and _INVENTING)
            said = self._write(sequences.fact(prompt).context, freely, self.profile.fact_tokens)
            prompt = replace(prompt, written=next(iter(facts_in(said)), None))
        limit = sequences.briefing.reply_tokens(prompt)
        reply = self._write(sequences.reply(prompt).context, draw, limit)
        return Draft(reply, prompt.written) if reply else Draft("")

    def _write(self, context: Sequence[int], draw: Sampling, limit: int) -> str:
        """Returns one segment's text, in whole sentences."""
        close = self.sequences.close
        request = Completion(context, frozenset([close]), limit, draw, self.sequences.barred)
        [ids] = self.completer.complete(request)
        text = self.sequences.read(ids)
        return text if ids[-1] == close else whole_sentences(text)
