import io

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE, asking_for_refund
from tests.browser.pictures import give_picture
from tests.support import files


def picked(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def file_button(within, words):
    return within.get_by_role("button", name=words)


async def send_files(customer, given):
    uploaded = [
        await customer.http("POST", "/uploads", params={"name": name}, data=io.BytesIO(content))
        for name, content in given.items()
    ]
    await customer.send("", attachment_ids=[file["id"] for file in uploaded])


async def test_an_agent_sees_plays_and_downloads_what_the_customer_sent(console, served, tmp_path):
    given = {"a.png": files.picture(), "故障.webm": files.video(), "语音": files.voice(), "<b>发票.pdf": files.pdf()}
    await send_files(served, given)
    message = console.messages("customer").last
    await expect(message.locator("img")).to_have_js_property("naturalWidth", 300)
    await expect(message.locator("audio")).to_have_js_property("readyState", 4)
    video = message.locator("video")
    await expect(video).to_have_js_property("videoWidth", 320)
    await video.evaluate("video => { video.currentTime = 3.6; video.muted = true; return video.play() }")
    await expect(video).to_have_js_property("ended", True)
    assert await video.evaluate("video => video.played.start(0)") > 3
    for name, content in [("_b_发票.pdf", files.pdf()), ("故障.webm", files.video())]:
        async with console.page.expect_download() as started:
            await file_button(console.page, f"下载 {name}").click()
        download = await started.value
        await download.save_as(saved := tmp_path / download.suggested_filename)
        assert (saved.name, saved.read_bytes()) == (name, content)
    await console.button("查看大图").click()
    await expect(console.dialog.get_by_role("img")).to_have_js_property("naturalWidth", 300)


async def test_a_video_that_the_browser_cannot_play_says_so(console, served):
    await send_files(served, {"a.mp4": files.mp4()[:40] + bytes(2000)})
    await console.sees("无法在这里播放")
    await expect(file_button(console.page, "下载 a.mp4")).to_be_visible()


async def test_several_files_are_attached_in_order_outlive_a_reload_and_one_is_refused(console, served):
    for way in ("paste", "drop"):
        await give_picture(console.composer, way)
        await expect(console.page.locator(".draft-files img")).to_be_visible()
        await console.button("移除 a.png").click()
    given = [picked("说明.mp4", files.mp4(900_000)), picked("假的.pdf", b"words"), picked("单据.docx", files.docx())]
    await console.page.locator("[type=file]").set_input_files(given)
    await expect(console.toasts).to_contain_text("“假的.pdf”无法发送")
    await expect(file_button(console.page, "下载 单据.docx")).to_be_visible()
    await console.page.reload()
    await console.say("只有同事能看", note=True)
    await expect(console.messages("note").locator(".file")).to_have_count(0)
    await console.say("请查收")
    reply = await served.sees("请查收")
    assert [file["name"] for file in reply["attachments"]] == ["说明.mp4", "单据.docx"]
    await expect(console.page.locator(".draft-files")).to_have_count(0)


async def test_too_many_or_too_large_files_are_refused_before_they_are_uploaded(console, served, tmp_path):
    with (large := tmp_path / "长视频.mp4").open("wb") as file:
        file.truncate(50_000_001)
    picker = console.page.locator("[type=file]")
    await picker.set_input_files(large)
    await expect(console.toasts).to_have_text("“长视频.mp4”太大了，不能超过 50 MB。")
    await picker.set_input_files([picked(f"{number}.pdf", files.pdf()) for number in range(10)])
    await expect(console.toasts.last).to_contain_text("最多带 9 个文件")
    await expect(console.page.locator(".draft-files button.file")).to_have_count(9)


@pytest.mark.parametrize(
    "options", [{}, PHONE | {"locale": "en-GB", "color_scheme": "dark"}], ids=["desktop-light-zh", "phone-dark-en"]
)
async def test_a_reviewer_plays_the_video_that_came_with_a_request(new_console, desk, options):
    console, customer = await new_console(page=options), await asking_for_refund(desk)
    await console.open(customer.session_id, "reviews")
    await expect(console.reviews).to_be_visible()
    given = {"漏水.webm": files.video(), "a.png": files.picture(), "很长的名字" * 9 + ".pdf": files.pdf()}
    await send_files(customer, given)
    play = file_button(console.reviews, "漏水.webm")
    await expect(play).to_be_visible()
    assert await serious_faults(console.page) == []
    for box in (console.log, console.page.locator(".reviews")):
        assert await box.evaluate("box => box.scrollWidth <= box.clientWidth")
    await play.click()
    await expect(console.dialog.locator("video")).to_have_js_property("videoWidth", 320)
