"""A gap is fixed while the live bot answers it, and "why" follows a paused run across a publish."""

from tests.support.clients import until

ASKED = "火星上的骆驼会滑雪吗"
UNTICKED = "鲸鱼为什么要唱歌"


async def phrasings(lead, state):
    gaps = (await lead.get("/gaps", state=state))["items"]
    return {one["text"]: one | {"gap": gap["id"]} for gap in gaps for one in gap["phrasings"]}


async def listed(lead, text):
    async def found():
        return (await phrasings(lead, "open")).get(text)

    return await until(found)


async def state_of(lead, text):
    (state,) = [state for state in ("open", "fixed") if text in await phrasings(lead, state)]
    return state


async def test_only_what_is_live_fixes_a_gap(lead, studio):
    for text in (ASKED, UNTICKED):
        await (await studio.customer()).ask(text)
    gap, other = [(await listed(lead, text))["gap"] for text in (ASKED, UNTICKED)]
    await lead.post(f"/gaps/{other}/merge", into=gap)

    await lead.post("/entries", question=ASKED, answer="不会。")
    await lead.patch(f"/gaps/{gap}", state="fixed")
    assert [(await listed(lead, text))["drafted"] for text in (ASKED, UNTICKED)] == [True, False]
    await lead.tidy_up()
    assert not (await listed(lead, ASKED))["drafted"]

    await lead.post("/entries", question=ASKED, answer="不会。", where=["email"])
    await lead.publish()
    assert await state_of(lead, ASKED) == "open"
    await lead.edit_entry(ASKED, where=[])
    await lead.publish()
    assert [await state_of(lead, text) for text in (ASKED, UNTICKED)] == ["fixed", "open"]
    await lead.undo_latest("knowledge")
    assert await state_of(lead, ASKED) == "open"


async def test_a_rejected_answer_fixes_nothing_until_it_changes_or_is_vouched_for(lead, studio):
    question = "钢琴的琴键有几个"
    await lead.post("/entries", question=question, answer="八个。")
    await lead.publish()
    customer = await studio.customer()
    for text in (question, "不对"):
        await customer.ask(text)
    gap = (await listed(lead, question))["gap"]
    await lead.post("/words", text="琴键", synonyms=["键子"])
    await lead.publish()
    assert await state_of(lead, question) == "open"
    for state in ("fixed", "open"):
        await lead.patch(f"/gaps/{gap}", state=state)
        assert await state_of(lead, question) == state
    await lead.edit_entry(question, answer="八十八个。")
    await lead.publish()
    assert await state_of(lead, question) == "fixed"


async def test_why_names_the_request_and_the_version_that_its_run_began_on(lead, studio):
    customer = await studio.customer()
    await customer.ask("帮我开发票")
    await lead.greet_with("换了问候。")
    await lead.publish()
    await customer.ask("880126000101")
    await customer.ask("算了")
    await customer.ask("运费怎么算")
    path = f"/conversations/{customer.session_id}/traces"
    first, second, *_, last = await lead.items(path)
    assert first["flow_version"] == second["flow_version"] != last["flow_version"]
    trace = await lead.get(f"{path}/{second['turn']}")
    assert [(run["request"], run["flow_version"]) for run in trace["runs"]] == [("invoice", first["flow_version"])]
    assert trace["request_titles"]["invoice"]["zh"] == "开票申请"
