"""Splitting live conversations, and what is concluded from them."""

import asyncio
from collections import Counter

import numpy as np
import pytest

from bot.studio import intervals
from bot.studio.results import Side, compared
from bot.wire.experiments import ExperimentView
from tests.support.clients import refusal, until
from tests.support.server import identity

# A single look's boundary, for which the published figures are given.
Z = 1.959964
VARIANT = "您好呀，这是新版问候。"
EXPERIMENT = ExperimentView(
    id="1", name="", control="a", variant="b", share=50, sample=100, author="", started_at=0, status="running",
    ended_at=None, ended_by=None,
)  # fmt: skip


async def start(lead):
    version = (await lead.greet_with(VARIANT))["graph"]["version"]
    return await lead.post("/experiments", name="新问候", variant=version, sample=30)


async def has_variant(customer):
    return (await customer.ask("你好"))[0]["text"] == VARIANT


async def test_each_customer_stays_on_one_side_and_is_counted_once(lead, studio):
    earlier = await studio.customer()
    await earlier.ask("你好")
    experiment = await start(lead)

    async def visit(number):
        customer = await studio.customer(identity=identity(f"buyer-{number}"))
        side = await has_variant(customer)
        await customer.ask("运费怎么算")
        assert await has_variant(customer) == side
        if side:
            await customer.press_button()
        return side

    # All 24 fall on one side once in eight million runs.
    sides = await asyncio.gather(*map(visit, range(24)))
    assert 0 < sum(sides) < 24
    assert not await has_variant(earlier)

    async def counted():
        results = await lead.get(f"/experiments/{experiment['id']}")
        measures = {measure["name"]: measure for measure in results["measures"]}
        totals = (measures["resolved"]["control"]["count"], measures["handoffs"]["variant"]["count"])
        return totals == (24 - sum(sides), sum(sides)) and results

    results = await until(counted)
    assert (results["control"]["counted"], results["variant"]["counted"]) == (24 - sum(sides), sum(sides))
    assert {measure["finding"] for measure in results["measures"]} == {"too_early"}

    await lead.post(f"/experiments/{experiment['id']}/stop")
    customer, agent = await studio.customer(identity=identity(f"buyer-{sides.index(True)}")), await studio.agent()
    for event in ("claim", "release"):
        await agent.about(event, customer)
    assert not await has_variant(customer)


async def test_the_flow_holds_still_for_an_experiment_and_a_promotion_makes_the_variant_live(lead, studio):
    experiment = await start(lead)
    assert (await lead.get("/draft"))["experiment"] == "新问候"
    assert await refusal(lead.post("/experiments", name="又一个", variant=experiment["variant"])) == "in_use"
    await lead.post("/words", text="盖碗", synonyms=["三才碗"])
    assert await refusal(lead.publish()) == "in_use"
    assert (await lead.get("/draft"))["words"] == 1
    await lead.publish(parts=["knowledge"])

    assert (await lead.post(f"/experiments/{experiment['id']}/promote"))["status"] == "promoted"
    assert all([await has_variant(await studio.customer()) for _ in range(5)])
    assert await lead.items("/draft/changes") == []
    assert await refusal(lead.post(f"/experiments/{experiment['id']}/stop")) == "conflict"
    assert await refusal(lead.post("/experiments", name="同一版", variant=experiment["variant"])) == "same_version"
    await lead.undo_latest("flow")
    assert not await has_variant(await studio.customer())


def ends(estimate):
    return pytest.approx((estimate.low, estimate.high), abs=1e-4)


def test_intervals_of_rates_are_newcombes_published_ones():
    # The worked examples of R. G. Newcombe, Statistics in Medicine 17 (1998).
    assert ends(intervals.wilson(81, 263, Z)) == (0.2553, 0.3662)
    assert ends(intervals.wilson(0, 20, Z)) == (0, 0.1611)
    assert ends(intervals.newcombe((48, 80), (56, 70), Z)) == (0.0524, 0.3339)


def test_the_interval_of_ratings_is_scipys():
    from scipy.stats import ttest_ind

    control, variant = Counter({1: 4, 3: 9, 5: 20}), Counter({2: 3, 4: 30, 5: 41})
    theirs = ttest_ind([*variant.elements()], [*control.elements()], equal_var=False).confidence_interval()
    assert ends(intervals.welch(control, variant, Z)) == tuple(theirs)


def findings(control, variant):
    sides = (Side(0, Counter(left=left, handed_off=handed_off)) for left, handed_off in (control, variant))
    return {measure.name: measure.finding for measure in compared(EXPERIMENT, *sides).measures}


def test_nothing_is_concluded_before_both_sides_have_their_sample():
    assert set(findings((0, 500), (99, 0)).values()) == {"too_early"}
    assert findings((50, 50), (80, 20)) == {
        "resolved": "variant_better",
        "confirmed": "no_clear_difference",
        "handoffs": "variant_better",
        "rating": "too_early",
    }
    assert findings((80, 20), (50, 50))["handoffs"] == "variant_worse"


def share_called_different(differ, rates, days=60, a_day=100, planned=400, runs=400):
    """Of experiments that are looked at every day once they have their sample."""
    counts = np.random.default_rng(7).binomial(a_day, rates, (runs, days, 2)).cumsum(axis=1).tolist()

    def called(run):
        looks = (((a, day * a_day), (b, day * a_day)) for day, (a, b) in enumerate(run, 1) if day * a_day >= planned)
        return any(not (one := differ(*look)).low <= 0 <= one.high for look in looks)

    return sum(map(called, counts)) / runs


def test_daily_looks_find_few_false_winners_and_still_find_a_true_one():
    def single_look(a, b):
        return intervals.newcombe(a, b, Z)

    def any_look(a, b):
        return intervals.rate_difference(a, b, 400)

    shares = [share_called_different(differ, (0.6, 0.6)) for differ in (single_look, any_look)]
    print("false winners:", shares)
    assert shares[1] <= 0.05 and shares[0] > 0.2
    assert share_called_different(any_look, (0.5, 0.64), days=4) > 0.75


def test_few_ratings_give_an_interval_of_possible_scores():
    assert ends(intervals.mean(Counter({1: 1, 5: 1}))) == (1, 5)
    assert ends(intervals.mean_difference(Counter({1: 1, 5: 1}), Counter({2: 1, 5: 1}))) == (-4, 4)
