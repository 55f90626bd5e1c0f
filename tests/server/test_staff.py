import uuid

from tests.support.clients import Agent, refusal, until
from tests.support.server import PASSWORD


async def test_no_staff_event_or_route_works_without_a_login(server):
    customer, stranger = await server.customer(), Agent(server.url)
    for stranger.token in (None, "guess", customer.token):
        assert await refusal(stranger.connect()) == "bad_token"
        assert await refusal(stranger.http("GET", "/staff")) == "bad_token"
    assert await refusal(server.customer(token=(await server.agent()).token)) == "bad_token"


async def test_a_wrong_password_and_an_unknown_name_get_the_same_answer(server):
    name = server.add_staff()
    assert await refusal(Agent(server.url).log_in(name, "wrong")) == "bad_login"
    assert await refusal(Agent(server.url).log_in("nobody", "no such account")) == "bad_login"
    assert (await Agent(server.url).log_in(name.upper(), PASSWORD)).token


async def test_a_disabled_account_loses_its_sockets_and_its_customers_go_back_to_the_queue(server):
    admin, agent, customer = await server.agent(role="admin"), await server.agent(), await server.customer()
    await agent.about("claim", customer)
    assert await refusal(agent.http("PATCH", f"/staff/{admin.id}", json={"disabled": True})) == "forbidden"
    await admin.http("PATCH", f"/staff/{agent.id}", json={"disabled": True})

    await until(lambda: not agent.connected)
    assert await refusal(agent.connect()) == "bad_token"
    assert await refusal(agent.log_in(agent.name, PASSWORD)) == "bad_login"
    await customer.gets("status", status="queued")


async def test_a_password_set_by_command_signs_the_account_out(server):
    agent = await server.agent()
    server.kefu("staff", "password", agent.name, "--password-stdin", stdin="a new password\r\n")
    await until(lambda: not agent.connected)
    assert (await agent.log_in(agent.name, "a new password")).token


async def test_a_team_with_members_cannot_be_removed(server):
    admin, team = await server.agent(role="admin"), f"售后 {uuid.uuid4().hex[:6]}"
    new = {"name": uuid.uuid4().hex, "password": PASSWORD, "teams": [team], "approval_limit": "200.50"}
    assert await refusal(admin.http("POST", "/staff", json=new)) == "invalid"
    await admin.http("POST", "/teams", json={"name": team})
    member = await admin.http("POST", "/staff", json=new)
    assert await refusal(admin.http("DELETE", f"/teams/{team}")) == "in_use"

    changed = await admin.http("PATCH", f"/staff/{member['id']}", json={"teams": [], "approval_limit": None})
    assert (member["approval_limit"], changed.get("approval_limit")) == ("200.50", None)
    await admin.http("DELETE", f"/teams/{team}")
    assert {"name": team} not in (await admin.http("GET", "/teams"))["items"]


async def test_two_editors_of_a_canned_reply_cannot_overwrite_each_other(server):
    agent = await server.agent()
    made = await agent.http("POST", "/canned", json={"shortcut": uuid.uuid4().hex, "text": "您好"})
    await agent.http("PUT", f"/canned/{made['id']}", json=made | {"text": "一"})
    assert await refusal(agent.http("PUT", f"/canned/{made['id']}", json=made | {"text": "二"})) == "conflict"
    await agent.http("DELETE", f"/canned/{made['id']}")


def test_the_command_names_why_it_refuses_an_account(server):
    name = server.add_staff()
    taken = server.kefu("staff", "add", name, "--password-stdin", stdin=PASSWORD, check=False)
    short = server.kefu("staff", "add", "new", "--password-stdin", stdin="short", check=False)
    assert (taken.returncode, taken.stderr) == (1, f"kefu: there is already an account named {name}\n")
    assert (short.returncode, short.stderr) == (1, "kefu: password: String should have at least 8 characters\n")
