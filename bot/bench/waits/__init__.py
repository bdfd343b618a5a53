"""Times what people wait for besides a reply, at a usual size and at ten times that."""
