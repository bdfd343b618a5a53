"""Reading what a message asks about reminders, in English or Russian. Nothing is stored here."""

from agent.reminders.intents import Intent, calls_off, pleads, promises
from agent.reminders.requests import Request, asides, is_courtesy, requests_in, time_alone

__all__ = [
    "Intent",
    "Request",
    "asides",
    "calls_off",
    "is_courtesy",
    "pleads",
    "promises",
    "requests_in",
    "time_alone",
]
