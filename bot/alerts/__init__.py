"""Telling staff of deadlines in their group chats and by email."""
