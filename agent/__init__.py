"""The method: retrieval, generation and the consistency filter, with no Telegram and no SQL."""
