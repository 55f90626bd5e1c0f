"""Staff accounts, teams and canned replies."""
