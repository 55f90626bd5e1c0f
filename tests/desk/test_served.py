"""Supervision and the desk's settings, through a running server."""

import pytest

from tests.support.clients import Agent, refusal
from tests.support.robot import ALLOW_LOOPBACK, KEY, Robot
from tests.support.server import PASSWORD, Server

SETTINGS = f"{ALLOW_LOOPBACK}[timing]\nsweep_s = 0.1\n[desk]\noverdue_after_s = 45\ngrace_s = 60\n"


@pytest.fixture(scope="module")
async def shop(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("desk") / "data", settings=SETTINGS) as server:
        yield server


@pytest.fixture
async def admin(shop):
    yield (admin := await shop.agent(role="admin"))
    await admin.http("DELETE", "/desk")
    await shop.close_clients()


async def waiting(shop):
    customer = await shop.customer()
    await customer.press_button()
    return customer


async def test_an_edit_lies_over_the_file_key_by_key_and_needs_no_restart(shop, admin):
    before = await admin.http("GET", "/desk")
    change = {"overdue_after_s": 30, "grace_s": 60, "holidays": [{"first": "2000-01-01", "last": "2999-01-01"}]}
    after = await admin.http("PATCH", "/desk", json=change | {"revision": before["revision"]})
    assert (sorted(after["changed"]), after["open_now"]) == (["holidays", "overdue_after_s"], False)
    assert (await admin.call("sync"))["overdue_after_s"] == 30
    await (await waiting(shop)).sees(kind="offer")
    assert await refusal(admin.http("PATCH", "/desk", json={"revision": before["revision"]})) == "stale_edit"
    reset = await admin.http("DELETE", "/desk")
    assert (reset["rules"], reset["changed"], reset["rules"]["overdue_after_s"]) == (before["rules"], [], 45)


async def test_bad_settings_are_refused_whole(admin):
    policy = {"name": "A", "ticket_s": 1}
    for change, code in [
        ({"policies": [{"name": "A"}]}, "invalid"),
        ({"policies": [policy, policy]}, "invalid"),
        ({"policies": [policy | {"escalate_to": "nobody"}]}, "unknown_team"),
        ({"holidays": [{"first": "2026-10-07", "last": "2026-10-01"}]}, "invalid"),
        ({"max_wait_s": "inf"}, "invalid"),
    ]:
        assert await refusal(admin.http("PATCH", "/desk", json=change | {"auto_assign": True})) == code
    assert (await admin.http("GET", "/desk"))["changed"] == []


async def test_a_missed_deadline_reaches_the_console_and_the_group(shop, admin):
    async with Robot("dingtalk", "SECabc") as robot:
        added = await admin.http("POST", "/alerts", json=robot.setup)
        assert KEY not in str(added)
        assert "SECabc" not in str(added)
        assert "error" not in await admin.http("POST", f"/alerts/{added['id']}/test")
        policy = {"name": "Quick", "first_reply_s": 0.01, "escalate_to": "experts"}
        await admin.http("PATCH", "/desk", json={"policies": [policy]})
        key = (await waiting(shop)).session_id
        await admin.gets("deadline_passed", session_id=key, stage="missed", escalated_to="experts")
        await robot.hears("已超时", key[-4:].upper(), "已升级到专家组")
        assert key in [deadline["session_id"] for deadline in (await admin.call("sync"))["deadlines"]]
        await admin.http("DELETE", f"/alerts/{added['id']}")


async def test_a_supervisor_steers_their_own_teams_only(shop, admin):
    lead, stranger = [await shop.agent(role="supervisor", teams=[team]) for team in ("frontline", "experts")]
    agent, customer = await shop.agent(teams=["frontline"]), await waiting(shop)
    await agent.about("claim", customer)
    assert await refusal(stranger.about("transfer", customer, team="experts")) == "not_yours"
    await lead.about("transfer", customer, agent_id=lead.id)

    for who, whom in [(stranger, agent), (lead, admin)]:
        assert await refusal(who.http("PATCH", f"/board/agents/{whom.id}", json={"away": True})) == "forbidden"
    changed = await lead.http("PATCH", f"/board/agents/{agent.id}", json={"away": True, "capacity": 3, "role": "admin"})
    assert (changed["away"], changed["capacity"], changed["role"]) == (True, 3, "agent")


async def test_changing_ones_password_needs_the_old_one_and_ends_the_other_sign_ins(shop, admin):
    here = await shop.agent()
    elsewhere = await Agent(shop.url).log_in(here.name, PASSWORD)
    change = {"current": PASSWORD, "password": "another long one"}
    assert await refusal(here.http("POST", "/password", json=change | {"current": "no"})) == "wrong_password"
    await here.http("POST", "/password", json=change)
    await here.call("sync")
    assert await refusal(elsewhere.http("GET", "/staff")) == "bad_token"
    assert await refusal(elsewhere.log_in(here.name, PASSWORD)) == "bad_login"
    await elsewhere.log_in(here.name, change["password"])


async def test_no_two_teams_read_alike_and_one_that_a_policy_names_stays(admin):
    await admin.http("POST", "/teams", json={"name": "VIP 组"})
    for name in ("Frontline", "一线客服", "ｅｘｐｅｒｔｓ", "vip组", "专家\u200b组"):
        assert await refusal(admin.http("POST", "/teams", json={"name": name})) == "conflict"
    await admin.http("PATCH", "/desk", json={"policies": [{"name": "A", "teams": ["VIP 组"], "ticket_s": 60}]})
    assert await refusal(admin.http("DELETE", "/teams/VIP 组")) == "in_use"
