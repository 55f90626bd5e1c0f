"""Staff accounts, API keys, teams and canned replies."""
