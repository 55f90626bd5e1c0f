"""Hours, assignment and SLA policies, and who is alerted to deadlines."""

from bot.alerts import recipients
from bot.http.routing import Access, Call, Routes
from bot.wire.deadlines import Recipient, RecipientList, RecipientSetup
from bot.wire.desk import DeskChange, DeskSetup

routes = Routes()

# What alerts leave of a robot's 20 messages.
TESTS_PER_MINUTE = 4


@routes.add("GET", "/desk", Access.SUPERVISOR)
async def read_desk_settings(call: Call) -> DeskSetup:
    return await call.context.rules.setup()


@routes.add("PATCH", "/desk", Access.ADMIN)
async def change_desk_settings(call: Call, body: DeskChange) -> DeskSetup:
    """Every worker has the change within seconds, and work under way gets its new deadlines."""
    return await call.context.rules.change(body)


@routes.add("DELETE", "/desk", Access.ADMIN)
async def reset_desk_settings(call: Call) -> DeskSetup:
    """Goes back to what kefu.toml and the environment say."""
    rules = call.context.rules
    return await rules.change(rules.back_to_the_file())


@routes.add("GET", "/alerts", Access.ADMIN)
async def list_alert_recipients(call: Call) -> RecipientList:
    return await call.context.db.read(recipients.listed)


@routes.add("POST", "/alerts", Access.ADMIN)
async def add_alert_recipient(call: Call, body: RecipientSetup) -> Recipient:
    return await call.context.db.write(recipients.save, call.context.settings.webhooks, body, None)


@routes.add("PUT", "/alerts/{id}", Access.ADMIN)
async def change_alert_recipient(call: Call, id: str, body: RecipientSetup) -> Recipient:
    return await call.context.db.write(recipients.save, call.context.settings.webhooks, body, id)


@routes.add("DELETE", "/alerts/{id}", Access.ADMIN)
async def remove_alert_recipient(call: Call, id: str) -> None:
    await call.context.db.write(recipients.remove, id)


@routes.add("POST", "/alerts/{id}/test", Access.ADMIN)
async def send_a_test_alert(call: Call, id: str) -> Recipient:
    """`error` is absent when it got through."""
    await call.context.rates.count("test alerts", id, TESTS_PER_MINUTE)
    return await call.context.alerts.test(id)
