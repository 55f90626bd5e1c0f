"""What a conversation holds between turns, and what goes into and comes out of one."""
