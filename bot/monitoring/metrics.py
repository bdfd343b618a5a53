"""What a process counts for Prometheus. No label names a person or a chat."""

from prometheus_client import Counter, Gauge, Histogram

from agent.tally import WRITTEN

UPDATES = Counter("incharacter_updates", "Updates from Telegram, by what became of them", ["fate"])
FAILURES = Counter("incharacter_failures", "Tries at an update that failed")
APOLOGIES = Counter("incharacter_apologies", "Updates that were given up with an apology")
SENDS = Counter("incharacter_sends", "Calls from the outbox, by how they ended", ["result"])
TURN_SECONDS = Histogram(
    "incharacter_turn_seconds",
    "Time that the models took for a turn",
    ["route"],
    buckets=(0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300),
)
HUNG_TURNS = Gauge("incharacter_hung_turns", "Turns that ran out of time and are still running")
WAITING = Gauge("incharacter_queue_size", "Items in a queue, over all workers", ["queue"])
OLDEST = Gauge("incharacter_queue_age_seconds", "How long its oldest item has waited", ["queue"])
LEADER = Gauge("incharacter_leader", "1 in the process that polls, sends and keeps the schedule")
TOKENS = Gauge("incharacter_reply_tokens", "Tokens that the engine has written for replies")
TOKENS.set_function(lambda: WRITTEN.tokens)
STEPS = Gauge("incharacter_reply_steps", "Decoding steps that those tokens took")
STEPS.set_function(lambda: WRITTEN.steps)
