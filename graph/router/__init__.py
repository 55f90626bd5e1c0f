"""Gives each input to the prompting ticket, to an open one, or to a new run, and repairs the conversation."""
