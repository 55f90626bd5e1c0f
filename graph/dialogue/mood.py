"""How the customer feels, carried from the message that showed it to the turn that needs it."""

from collections.abc import Sequence

from graph.dialogue import commands as c
from graph.state.dialogue import Mood
from graph.values import Sentiment

# New questions or requests, calmly put, after which a feeling is over. Answers to the bot's own questions do not count.
_FADES_AFTER = 3


def mood_after(mood: Mood, heard: Sentiment, commands: Sequence[c.Command]) -> Mood:
    if heard is not Sentiment.NEUTRAL:
        # A grumble does not end anger.
        still_angry = mood.sentiment is Sentiment.ANGRY and heard is Sentiment.NEGATIVE
        return Mood(sentiment=Sentiment.ANGRY if still_angry else heard)
    if mood.sentiment is Sentiment.NEUTRAL or not any(isinstance(command, c.Run) for command in commands):
        return mood
    return mood.but(calm=mood.calm + 1) if mood.calm + 1 < _FADES_AFTER else Mood()
