"""Published flows: their files, their stored versions, and which one a conversation gets."""
