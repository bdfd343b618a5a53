"""What faces people: the command line, Telegram, and the turn service between them."""
