"""Finding replies and facts with a bi-encoder."""
