"""Which intent and request a text is about, learnt from examples."""
