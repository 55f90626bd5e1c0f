"""What Coze and Dify apps have been asked."""

from sqlalchemy import Column, Double, Integer, Table, Text

from bot.store.tables import metadata

# The user and the conversation that an app knows one of ours by. `remote_id` is empty until it has one.
app_threads = Table(
    "app_threads",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("app", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("remote_id", Text, nullable=False),
)

# An ask stands for its message until its turn has been committed.
app_asks = Table(
    "app_asks",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("app", Text, primary_key=True),
    # Of the message's words and pictures.
    Column("digest", Text, primary_key=True),
    Column("turn", Integer, nullable=False),
    Column("due_at", Double, nullable=False, index=True),
    # The app's ids for its reply, from the first event on.
    Column("chat", Text),
    Column("answer", Text),
)
