"""How a visit's customer sounded."""

from bot.insight.story import Visit
from graph.interpret.sentiment import sentiment_of
from graph.values import Role, Sentiment

_STRONGEST_FIRST = (Sentiment.ANGRY, Sentiment.NEGATIVE, Sentiment.POSITIVE)


def sentiment_in(visit: Visit) -> Sentiment:
    heard = {sentiment for facts in visit.turns.values() for sentiment in facts.sentiments}
    # No turn has read what was written to a person.
    heard |= {sentiment_of(entry.text) for entry in visit.messages if entry.role == Role.CUSTOMER and entry.text}
    return next((sentiment for sentiment in _STRONGEST_FIRST if sentiment in heard), Sentiment.NEUTRAL)
