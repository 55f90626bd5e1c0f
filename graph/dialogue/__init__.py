"""Commands, and what each does to the conversation. Nothing here reads words."""
