"""Pictures, videos and documents, both ways, whatever the network does."""

import asyncio
import random

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.pictures import give_picture
from tests.browser.shop_site import PHONE
from tests.support import files
from tests.support.clients import until

PHOTO = {"name": "破损.png", "mimeType": "image/png", "buffer": files.picture()}
INVOICE = {"name": "发票.pdf", "mimeType": "application/pdf", "buffer": files.pdf()}
UPLOADS = "**/uploads?*"
KEPT_FILES = """async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
  return done(database.transaction("files").objectStore("files").count());
}"""


async def choose(chat, *chosen, button="添加图片或文件"):
    async with chat.page.expect_file_chooser() as opening:
        await chat.button(button).click()
    await (await opening.value).set_files(list(chosen))


async def shows_picture(within):
    await expect(within.get_by_role("img")).to_have_js_property("naturalWidth", 300)


async def keeps(chat, count):
    async def so_many():
        return await chat.page.evaluate(KEPT_FILES) == count

    await until(so_many)


async def come_back_online(site, chat):
    url = chat.page.url
    await chat.page.goto("about:blank")
    site.proxy.mend()
    await chat.page.goto(url)


async def test_files_by_picker_camera_paste_and_drop_go_as_one_message_to_see_play_and_download(site, new_page):
    chat = await site.chat(await new_page(**PHONE))
    video = {"name": "漏水.webm", "mimeType": "video/webm", "buffer": files.video()}
    await choose(chat, video, INVOICE, {"name": "清单.xlsx", "mimeType": "", "buffer": files.xlsx()})
    await choose(chat, PHOTO, button="拍照")
    for way in ("paste", "drop"):
        await give_picture(chat.composer, way)
    await chat.button("关闭").click()
    await chat.open()
    await expect(chat.root.locator(".thumbnail")).to_have_count(6)
    assert await serious_faults(chat.page) == []
    await chat.say("收到时就破了")
    names = [file["name"] for file in (await until(lambda: site.received("message")))[0]["attachments"]]
    assert names == ["漏水.webm", "发票.pdf", "清单.xlsx", "破损.png", "a.png", "a.png"]
    await keeps(chat, 0)

    await chat.page.reload()
    message = chat.messages("customer")
    await shows_picture(message.locator(".picture").last)
    await message.locator("video").evaluate("video => { video.muted = true; return video.play(); }")
    await expect(message.locator("video")).to_have_js_property("videoWidth", 320)
    async with chat.page.expect_download() as downloading:
        await message.get_by_role("button", name="发票.pdf").click()
    download = await downloading.value
    assert (download.suggested_filename, (await download.path()).read_bytes()) == ("发票.pdf", files.pdf())
    assert await serious_faults(chat.page) == []
    await chat.say("下载后还能聊")


async def test_an_agents_picture_is_enlarged_and_a_video_that_cannot_be_played_is_a_download(site):
    chat = await site.chat()
    agent = await site.agent_joins()
    to = {"session_id": site.customer.session_id}
    sent = [("a.png", files.picture()), ("cut.webm", files.video()[:100])]
    uploaded = [await agent.http("POST", "/uploads", data=data, params=to | {"name": name}) for name, data in sent]
    await agent.say(site.customer, "", attachment_ids=[file["id"] for file in uploaded])
    await expect(chat.log.get_by_role("button", name="cut.webm")).to_contain_text("下载")
    await shows_picture(chat.messages("agent"))
    await chat.button("查看大图").click()
    await shows_picture(chat.root.get_by_role("dialog", name="图片"))
    await chat.page.keyboard.press("Escape")
    await expect(chat.button("查看大图")).to_be_focused()


async def test_files_sent_offline_wait_through_a_reload_in_their_place_and_leave_with_a_logout(site, tmp_path):
    chat = await site.chat()
    await site.proxy.cut()
    await expect(chat.connection).to_contain_text("正在重连")
    (photo := tmp_path / "photo.png").write_bytes(files.picture())
    await choose(chat, photo)
    await choose(chat, INVOICE)
    await chat.type("这是说明")
    await chat.type("就是这张")
    await keeps(chat, 2)
    # As a phone's camera does with its temporary file.
    photo.unlink()
    await come_back_online(site, chat)
    await expect(chat.messages("customer").last).to_have_attribute("data-state", "sent")
    await shows_picture(chat.messages("customer").first)
    assert await site.stored() == ["这是说明", "就是这张"]

    await site.proxy.cut()
    await choose(chat, PHOTO)
    await chat.send_button.click()
    await keeps(chat, 1)
    await chat.page.evaluate("Kefu.logout()")
    await keeps(chat, 0)


async def test_a_browser_that_cannot_keep_a_file_says_so_and_keeps_its_caption(site, page):
    await page.add_init_script("Object.defineProperty(window, 'indexedDB', { value: undefined })")
    chat = await site.chat(page)
    await site.proxy.cut()
    await choose(chat, PHOTO)
    await chat.type("这是说明")
    await come_back_online(site, chat)
    await chat.sees("浏览器没能保留“破损.png”")
    await chat.button("发送其余内容").click()
    assert await until(site.stored) == ["这是说明"]


async def test_text_waits_behind_an_upload_that_failed_and_goes_when_one_is_cancelled(site):
    chat = await site.chat()
    await site.agent_joins()
    await chat.page.route(UPLOADS, lambda route: route.abort())
    await choose(chat, PHOTO)
    await chat.type("先看图")
    await chat.sees("上传失败")
    await chat.type("后一句")
    await chat.sees("等待上一条发出")
    await chat.page.unroute(UPLOADS)
    await chat.button("重试").click()
    await expect(chat.messages("customer").last).to_have_attribute("data-state", "sent")

    stalled = asyncio.Queue()
    await chat.page.route(UPLOADS, stalled.put)
    await choose(chat, INVOICE)
    await chat.type("不要的")
    await chat.type("最后一句")
    await expect(chat.log.get_by_role("progressbar", name="发票.pdf")).to_be_visible()
    await chat.button("取消").click()
    await expect(chat.messages("customer").last).to_have_attribute("data-state", "sent")
    assert await site.stored() == ["先看图", "后一句", "最后一句"]


async def test_limits_are_told_by_name_and_what_is_within_them_still_goes(site, tmp_path):
    chat = await site.chat()
    with (long := tmp_path / "很长.mp4").open("wb") as file:
        file.truncate(site.customer.max_file_bytes + 1)
    await choose(chat, long)
    problem = chat.root.locator(".footer > .problem")
    await expect(problem).to_have_text("“很长.mp4”超过了 50 MB")
    await choose(chat, {"name": "安装.exe", "mimeType": "application/octet-stream", "buffer": b"MZ"})
    await expect(problem).to_contain_text("无法发送“安装.exe”")

    await choose(chat, PHOTO | {"name": "坏的.png", "buffer": b"no picture"}, *[PHOTO] * 9)
    await expect(problem).to_have_text("一次最多发送 9 个文件")
    await chat.send_button.click()
    await expect(chat.log.locator(".problem")).to_contain_text("坏的.png")
    await chat.button("发送其余内容").click()
    assert len((await until(lambda: site.received("message")))[0]["attachments"]) == 8


async def test_a_photo_over_the_upload_limit_is_made_small_enough(site, tmp_path):
    chat = await site.chat()
    photo = tmp_path / "photo.png"
    Image.frombytes("RGB", (30, 20), random.Random(1).randbytes(1800)).resize((3000, 2000)).save(
        photo, compress_level=0
    )
    assert photo.stat().st_size > site.customer.max_upload_bytes
    await choose(chat, photo)
    await chat.say("原图")
    image = (await until(lambda: site.received("message")))[0]["image"]
    assert image["width"] / image["height"] == pytest.approx(1.5, abs=0.01)
