"""The Telegram channel: updates go through the inbox to handlers, answers through the outbox."""
