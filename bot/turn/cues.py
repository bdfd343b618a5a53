"""What the character says when it writes first."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from agent.dialogue import Mode, Outcome, Reason, Route, System
from agent.reminders import pleads, promises
from bot.translation import gettext as _
from bot.turn.reminders.texts import arrival
from bot.turn.storing import Loaded

log = logging.getLogger(__name__)


async def write_first(loaded: Loaded, respond: Callable[[Loaded], Awaitable[Outcome]]) -> Outcome:
    """Returns the generator's words if it has fit ones, and otherwise a fixed line."""
    cue = loaded.turn.cue
    assert cue is not None
    # A cue is no question: nothing is looked up for it, and nothing need be made up.
    turn = replace(
        loaded.turn,
        mode=Mode.MODEL,
        system=System.RETRIEVE_REFINE_KG,
        given_facts=(),
        out_of_view=0,
    )
    outcome = Outcome("", Route.FALLBACK, turn.mode, turn.system, turn.seed)
    if loaded.agent.profile.follows_cues:
        try:
            written = await respond(replace(loaded, turn=turn))
        except Exception as error:  # The fixed line is better than a late one, or none.
            log.warning("The generator couldn't write first (%s)", type(error).__name__)
        else:
            outcome = written if _is_fit(written) else replace(outcome, rejected=written.rejected)
    if cue.reason is Reason.REMINDER:
        return replace(outcome, reply=arrival(cue.about, outcome.reply))
    question = _("You told me: “{fact}” How did it go?").format(fact=cue.about)
    return replace(outcome, reply=outcome.reply or question)


def _is_fit(written: Outcome) -> bool:
    is_own = written.route is Route.GENERATED
    return is_own and not (promises(written.reply) or pleads(written.reply))
