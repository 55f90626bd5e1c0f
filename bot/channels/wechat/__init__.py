"""The Official Account, the Mini Program and 微信客服, which share one cipher and one style of API."""
