"""Making the shipped weights, or others. Serving never imports this."""
