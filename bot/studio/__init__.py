"""Where a support lead changes the bot: one draft, trials of it, publishing, history and experiments."""
