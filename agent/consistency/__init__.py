"""KvBERT (Song et al.) and the filter built on it."""
