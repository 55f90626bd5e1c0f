"""Coze and Dify apps, which a flow may ask for an answer."""
