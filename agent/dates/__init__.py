"""The days that an English or Russian text names, and how they stand to the present."""

from agent.dates.mentions import mentions
from agent.dates.periods import Period
from agent.dates.tense import Tense
from agent.dates.wording import ago, anchored, as_fact, as_of, awaited_day

__all__ = ["Period", "Tense", "ago", "anchored", "as_fact", "as_of", "awaited_day", "mentions"]
