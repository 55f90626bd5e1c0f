import time

import pytest

from bot.conversation.admission import verified_identity
from bot.refusal import Refusal
from tests.support.server import IDENTITY_SECRET, identity


def signed(unit=1, **seconds_from_now):
    return identity("c1", **{claim: int((time.time() + ahead) * unit) for claim, ahead in seconds_from_now.items()})


@pytest.mark.parametrize(
    "claims", [{"aud": "shop"}, {"aud": ["a", "b"], "iss": "shop"}, {"jti": 7}, {"exp": 253402300799}]
)
def test_claims_that_a_shops_library_adds_are_no_obstacle(claims):
    assert verified_identity(identity("c1", **claims), IDENTITY_SECRET).sub == "c1"


@pytest.mark.parametrize("unit", [1, 1000, 1_000_000])
def test_the_shops_clock_may_be_ahead_and_count_in_any_unit(unit):
    assert verified_identity(signed(unit, iat=50, nbf=50, exp=600), IDENTITY_SECRET).sub == "c1"


@pytest.mark.parametrize("unit", [1, 1000, 1_000_000])
@pytest.mark.parametrize(("times", "named"), [({"exp": -30}, "expired"), ({"nbf": 600}, "not valid yet")])
def test_an_identity_holds_only_for_its_time_in_any_unit(unit, times, named):
    with pytest.raises(Refusal, match=named):
        verified_identity(signed(unit, **times), IDENTITY_SECRET)


@pytest.mark.parametrize(
    "exp", [None, "tomorrow", float("inf"), float("nan"), 10**400, [1]], ids=lambda exp: str(exp)[:9]
)
def test_an_expiry_that_is_no_time_is_refused(exp):
    with pytest.raises(Refusal, match="exp"):
        verified_identity(identity("c1", exp=exp), IDENTITY_SECRET)
