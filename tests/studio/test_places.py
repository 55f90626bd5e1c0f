"""A lead gives some channels, sites and pages their own flow and their own entries."""

from tests.support.clients import refusal

NAME, PATH = "海外 站", "/side-flows/海外 站"
COM, CN = "https://www.tea.example.com/cart", "https://tea.example.cn/"
ABROAD, VARIANT = "这里是海外站。", "您好呀，这是新版问候。"


async def on(studio, page):
    customer = await studio.customer()
    await customer.call("context", url=page)
    return customer


async def said(customer, text="你好"):
    return (await customer.ask(text))[0]["text"]


async def set_in_side_flow(lead, *settings):
    flow = await lead.get("/flows/draft", flow=NAME)
    values = [{"path": path, "value": value} for path, value in settings]
    body = {"source": flow["source"], "revision": flow["revision"], "settings": values}
    return await lead.http("PUT", "/flows/draft", params={"flow": NAME}, json=body)


async def undo_latest(lead):
    [latest] = await lead.items("/history", subject="flow", side_flows="true", limit=1)
    assert (await lead.post(f"/history/flow/{latest['number']}/undo"))["live"]


async def test_a_side_flow_is_drafted_tried_replayed_published_and_rolled_back(lead, studio):
    main, history = await lead.get("/flows/draft"), await lead.items("/history", subject="flow")
    customer = await on(studio, COM)
    usual = await said(customer)
    await lead.post("/side-flows", name=NAME, where=["HTTPS://Tea.Example.com/"], copy_of="main")
    teams = ["frontline", "experts", "management", "overseas"]
    sample = [(["requests", "sample", "intent"], "consult"), (["requests", "sample", "title"], "茶样")]
    sample += [(["details", "leaf", "label"], "茶类")]
    drafted = await set_in_side_flow(lead, *sample, (["texts", "zh", "talk.greeting"], ABROAD), (["teams"], teams))
    summary = await lead.get("/draft")
    assert (summary["flow"], summary["side_flows"], await lead.get("/flows/draft")) == (False, 1, main)
    for start, flow in (({}, NAME), ({"target": "live"}, None)):
        turn = await (await lead.playground(customer={"page": "tea.example.com"}, **start))("你好")
        assert (turn.get("flow"), turn["replies"][0]["text"]) == (flow, ABROAD if flow else usual)
    [replayed] = (await lead.post("/replays", of="conversations", limit=1))["items"]
    assert replayed["steps"][0]["draft"]["replies"][0]["text"] == ABROAD
    assert await said(customer) == usual

    variant = (await lead.greet_with(VARIANT))["graph"]["version"]
    experiment = await lead.post("/experiments", name="问候", variant=variant, share=50, sample=30)
    assert (await lead.publish(parts=["side_flows"]))["live"]
    assert [await said(await on(studio, COM)) for _ in range(4)] == [ABROAD] * 4
    assert await said(customer) == ABROAD
    results = await lead.get(f"/experiments/{experiment['id']}")
    assert results["control"]["conversations"] + results["variant"]["conversations"] == 0
    await lead.tidy_up()
    assert await said(await on(studio, CN)) == usual
    assert await lead.items("/history", subject="flow") == history
    trace = (await lead.items(f"/conversations/{customer.session_id}/traces"))[-1]
    assert (trace["flow"], trace["flow_version"]) == (NAME, drafted["graph"]["version"])
    assert (await lead.get("/ticket-forms"))["others"] == {"sample": {"zh": "茶样", "en": "茶样"}}
    theirs = await lead.get("/ticket-forms", session_id=customer.session_id)
    assert "sample" in [form["name"] for form in theirs["requests"]]
    await lead.post("/teams", name="overseas")
    assert await refusal(lead.delete("/teams/overseas")) == "team_in_flow"

    [side] = await lead.items("/side-flows")
    await lead.delete(PATH, revision=side["revision"])
    await lead.publish()
    assert await said(customer) == usual
    await undo_latest(lead)
    assert await said(customer) == ABROAD
    first = (await lead.items("/history", subject="flow", side_flows="true"))[2]
    await lead.post(f"/history/flow/{first['number']}/undo")
    assert (await said(customer), await lead.items("/side-flows")) == (usual, [])
    assert (await lead.get("/ticket-forms"))["labels"]["leaf"]["zh"] == "茶类"


async def test_side_flows_are_ordered_and_bad_ones_are_refused(lead):
    await lead.post("/side-flows", name="site", where=["a.com"])
    _, page = (await lead.post("/side-flows", name=NAME, where=["a.com/help/*", "email"]))["items"]
    assert page["taken"] == ["a.com/help/*"]
    moved = (await lead.put(PATH, revision=page["revision"], place=1))["items"]
    assert [(side["name"], side["taken"]) for side in moved] == [(NAME, []), ("site", [])]
    for call, code in (
        (lead.put(PATH, revision=page["revision"], where=["b.com"]), "conflict"),
        (lead.post("/side-flows", name="SITE", where=["b.com"]), "duplicate_flow"),
        (lead.post("/side-flows", name="flow", where=["b.com"]), "bad_flow_name"),
        (lead.post("/side-flows", name="b", where=["help"]), "bad_where"),
        (lead.post("/side-flows", name="b", where=[" "]), "nowhere"),
        (lead.post("/side-flows", name="b", where=["b.com"], copy_of="gone"), "not_found"),
        (lead.get("/flows/draft", flow="flow"), "not_found"),
        (lead.post("/playgrounds", customer={"page": "help"}), "bad_where"),
    ):
        assert await refusal(call) == code


async def test_a_limited_entry_reaches_nobody_elsewhere(lead, studio):
    question = "可以寄到新加坡吗"
    added = await lead.post("/entries", question=question, answer="可以，七天到。", where=["TEA.example.com"])
    twin = {"question": question, "answer": "请到海外站下单。"}
    assert await refusal(lead.post("/entries", **twin, where=["tea.example.com", "/a"])) == "duplicate_question"
    await lead.post("/entries", **twin, where=["tea.example.cn"])
    # As a client written before there were limits would.
    kept = await lead.put(
        f"/entries/{added['id']}", question=question, answer="可以，五天到。", revision=added["revision"]
    )
    assert kept["where"] == ["tea.example.com"]
    starters = (await lead.get("/widget"))["suggestions"]["zh"]
    turns = [await (await lead.playground())(text) for text in starters]
    starter, entry_id = next(
        (s, t["replies"][0]["entry_id"]) for s, t in zip(starters, turns, strict=True) if "entry_id" in t["replies"][0]
    )
    await lead.edit_entry((await lead.get(f"/entries/{entry_id}"))["question"], where=["tea.example.cn"])
    await lead.publish()
    try:
        customers = [await on(studio, page) for page in (COM, CN, "https://other.example.org/")]
        abroad, home, elsewhere = [await customer.ask(question) for customer in customers]
        assert (abroad[0]["text"], home[0]["text"]) == ("可以，五天到。", "请到海外站下单。")
        assert question not in str(elsewhere) and "海外站" not in str(elsewhere) and "五天到" not in str(elsewhere)
        agent = await studio.agent()
        offered = [(await agent.about("suggest", customer))["suggestions"] for customer in customers]
        answers = [[one["answer"] for one in found if one["question"] == question] for found in offered]
        assert answers == [["可以，五天到。"], ["请到海外站下单。"], []]
        shown = [starter in (await lead.get("/widget", page=page))["suggestions"]["zh"] for page in (CN, COM)]
        assert shown == [True, False]
    finally:
        await lead.undo_latest("knowledge")
