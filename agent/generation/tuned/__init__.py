"""The large generator: an instruction model, the markers, and an adapter that plans replies."""
