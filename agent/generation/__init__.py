"""Writing replies and facts."""
