"""For other systems: API keys, the API channel, webhooks, metrics, and exporting or erasing a customer."""
