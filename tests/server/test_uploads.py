import io

import pytest
from PIL import Image

from bot.conversation.images import clean
from bot.settings.groups import LimitSettings
from tests.support.clients import Customer, refusal

ORIENTATION, CAMERA_MAKER = 0x0112, 0x010F


def saved(image, kind, **options):
    image.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def photo():
    exif = Image.Exif()
    exif[ORIENTATION], exif[CAMERA_MAKER] = 6, "telltale"
    return saved(Image.new("RGB", (40, 20), "red"), "JPEG", exif=exif, comment=b"telltale")


async def test_a_photo_is_turned_upright_and_loses_its_metadata(server):
    customer = await server.customer()
    image = await customer.http("POST", "/uploads", data=photo())
    content = await customer.http("GET", f"/uploads/{image['id']}")
    assert (image["width"], image["height"]) == Image.open(io.BytesIO(content)).size == (20, 40)
    assert b"telltale" not in content


@pytest.mark.parametrize("size", [(8192, 6144), (9248, 6936)], ids=["50 MP", "64 MP"])
def test_a_phones_full_size_photo_is_taken(size):
    assert clean(io.BytesIO(saved(Image.new("L", size), "JPEG")), LimitSettings().upload_pixels).size == (2560, 1920)


async def test_an_image_is_only_for_its_conversation_and_for_staff(server):
    owner, other, agent = await server.customer(), await server.customer(), await server.agent()
    image = await owner.http("POST", f"/uploads?session_id={other.session_id}", data=photo())
    path = f"/uploads/{image['id']}"
    assert await agent.http("GET", path) == await owner.http("GET", path)
    assert await refusal(other.http("GET", path)) == "not_found"
    assert await refusal(other.send("", image_id=image["id"])) == "not_found"
    assert await refusal(Customer(server.url).http("GET", path)) == "bad_token"


async def test_the_bot_acknowledges_an_image_and_attaches_it_to_the_ticket(server):
    customer, agent = await server.customer(), await server.agent()
    await customer.ask("请把订单555500002222的钱退给我")
    image = await customer.http("POST", "/uploads", data=photo())
    assert {reply["kind"] for reply in await customer.ask("", image_id=image["id"])} <= {"text", "ticket"}
    assert (await agent.about("open", customer))["tickets"][0]["image_ids"] == [image["id"]]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "bad_image"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "bad_image"),
        (saved(Image.effect_noise((200, 200), 50), "PNG")[:5000], "bad_image"),
        (saved(Image.new("1", (8100, 8100)), "PNG"), "too_large"),
        (b"x" * 10_000_001, "too_large"),
    ],
    ids=["empty", "SVG", "cut short", "too many pixels", "too many bytes"],
)
async def test_what_is_not_a_fit_image_is_refused(server, content, code):
    customer = await server.customer()
    assert await refusal(customer.http("POST", "/uploads", data=io.BytesIO(content))) == code
