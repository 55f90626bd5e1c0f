"""From words to commands. Nothing here changes state."""
