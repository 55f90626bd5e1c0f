"""Looking after an installation: copying, backing up and diagnosing it."""
