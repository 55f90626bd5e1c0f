"""Telling, keeping, linking and forgetting files, on each database."""

import io
import json
import time
import tracemalloc
import zipfile
from pathlib import Path

import av
import pytest
from alembic import command
from alembic.config import Config
from PIL import Image
from sqlalchemy import func, select, text, update

from bot.conversation import files, views
from bot.conversation.file_types import BY_MEDIA_TYPE, detect, name_as
from bot.refusal import Refusal
from bot.settings.groups import LimitSettings
from bot.store import log
from bot.store.connect import connect_database
from bot.store.migrate import SCRIPTS, migrate
from bot.store.tables.conversations import upload_parts, uploads
from bot.store.tokens import DAY_S
from tests.support import files as samples

SHEETS = Path(__file__).parents[1] / "kb"


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "<a/>")
    return file.getvalue()


TOLD = {
    "a video named as a program": ("clip.exe", samples.mp4(), "clip.exe.mp4"),
    "an iPhone's video": ("IMG_1.MOV", samples.mp4(container="mov"), "IMG_1.MOV"),
    "WebM": ("a.mp4", samples.video(), "a.webm"),
    "PDF with no name": ("", samples.pdf(), "file.pdf"),
    "Word": ("v1.2", samples.docx(), "v1.2.docx"),
    "Excel": ("a.docx", samples.xlsx(), "a.xlsx"),
    "old Excel": ("a", (SHEETS / "looks.xls").read_bytes(), "a.xls"),
    "old Excel that does not say so": ("a.xls", (SHEETS / "old-format.xls").read_bytes(), "a.xls"),
    "OpenDocument": ("a", (SHEETS / "looks.ods").read_bytes(), "a.ods"),
    "slides in an unusual order": ("a", zipped("other.xml", "ppt/presentation.xml"), "a.pptx"),
    "an electronic invoice": ("发票.ofd", zipped("OFD.xml"), "发票.ofd"),
    "any other archive": ("a.docx", zipped("a.exe"), None),
    "a page": ("a.pdf", b"<!doctype html><script>alert(1)</script>", None),
    "SVG": ("a.png", b"<svg xmlns='http://www.w3.org/2000/svg'/>", None),
    "a program": ("a.mp4", b"MZ" + bytes(500), None),
    "nothing": ("a.pdf", b"", None),
}


@pytest.mark.parametrize(("name", "content", "kept_as"), TOLD.values(), ids=TOLD)
def test_the_content_decides_the_type_and_the_extension(name, content, kept_as):
    found = detect(io.BytesIO(content), name)
    assert (found and name_as(name, found, "file")) == kept_as


@pytest.mark.parametrize(
    ("given", "kept"),
    [("C:\\me\\a.pdf", "a.pdf"), ("a\u202efdp.exe", "afdp.exe.pdf"), ("..", "file.pdf"), ("a\0\ud800b", "ab.pdf")],
    ids=["folders", "reversed text", "dots", "unstorable"],
)
def test_a_name_is_made_plain(given, kept):
    assert name_as(given, BY_MEDIA_TYPE["application/pdf"], "file") == kept


def test_a_long_name_fits_a_file_system():
    assert len(name_as("😀" * 500, BY_MEDIA_TYPE["application/pdf"], "file").encode()) < 255


@pytest.fixture
def keep(store, store_settings):
    def keep(source, name="a", conversation="c", **limits):
        settings = store_settings.model_copy(update={"limits": LimitSettings(**limits)})
        return files.keep(store, settings, conversation, name, source, "en")

    return keep


def count(store, table):
    return store.read_now(lambda conn: conn.execute(select(func.count()).select_from(table)).scalar())


async def test_a_large_file_is_never_whole_in_memory_or_in_one_row(store, keep):
    movie = samples.mp4(8_000_000)

    async def arriving():
        for start in range(0, len(movie), 65_536):
            yield movie[start : start + 65_536]

    await files.read(store, await keep(samples.pdf()))
    tracemalloc.start()
    try:
        file, offset = await keep(arriving()), 0
        async for chunk in files.chunks(store, file):
            assert len(chunk) <= files.PART_BYTES and chunk == movie[offset : offset + len(chunk)]
            offset += len(chunk)
        assert offset == len(movie) and tracemalloc.get_traced_memory()[1] < len(movie) / 2
    finally:
        tracemalloc.stop()


async def test_each_limit_is_named_and_a_refused_file_leaves_nothing(store, keep):
    async def endless():
        while True:
            yield bytes(100_000)

    with pytest.raises(Refusal, match=r"“a” is too large\. The limit is 0\.5 MB"):
        await keep(endless(), file_bytes=500_000, upload_bytes=1000)
    with pytest.raises(Refusal, match=r"The limit is 0\.0001 MB"):
        await keep(samples.picture(), upload_bytes=100)
    await keep(samples.mp4(600_000))
    with pytest.raises(Refusal, match="up to 200 files and 1 MB"):
        await keep(samples.mp4(600_000), file_bytes_per_conversation=1_000_000)
    with pytest.raises(Refusal, match="up to 1 files"):
        await keep(samples.pdf(), uploads_per_conversation=1)
    assert (count(store, uploads), count(store, upload_parts)) == (1, 3)


async def test_a_voice_message_becomes_something_that_a_browser_plays(store, keep):
    file = await keep(samples.voice(seconds=2), "")
    assert (file.kind, file.name, file.media_type) == ("audio", "voice.mp3", "audio/mpeg")
    with av.open(io.BytesIO(await files.read(store, file))) as sound:
        assert sound.duration / av.time_base == pytest.approx(2, abs=0.2)
    assert (await keep(b"#!AMR\n")).kind == "audio"


async def test_a_picture_is_scaled_down_for_a_channel_with_a_small_limit(store, keep):
    Image.effect_noise((600, 600), 80).save(noise := io.BytesIO(), "PNG")
    file = await keep(noise.getvalue())
    assert await files.picture_within(store, file, file.size) == (await files.read(store, file), "image/png")
    smaller, media_type = await files.picture_within(store, file, 50_000)
    assert len(smaller) <= 50_000 and media_type == "image/jpeg" and Image.open(io.BytesIO(smaller)).width > 150


async def test_a_link_opens_its_own_file_until_it_expires(store, keep):
    file, other = await keep(samples.pdf()), await keep(samples.pdf())
    link = await files.link(store, file.id, 60)
    token, expires = link.url.rpartition("/")[2], str(int(link.expires_at))
    assert (await store.read(files.behind_link, token, time.time())).id == file.id
    assert await store.read(files.behind_link, token, link.expires_at) is None
    for changed in (token.replace(file.id, other.id), token.replace(expires, f"{expires}0"), token[:-1], f"{token}é"):
        assert await store.read(files.behind_link, changed, time.time()) is None


async def test_abandoned_uploads_go_and_sent_files_stay_until_their_retention(store, keep):
    sent, abandoned = await keep(samples.mp4(3_000_000)), await keep(samples.mp4(3_000_000))
    await store.write(files.attach, "c", [sent.id])
    await store.write(lambda conn: conn.execute(update(uploads).values(created_at=time.time() - 3 * DAY_S)))
    fresh = await keep(samples.pdf())
    await files.forget_old(store, None)
    assert len(await files.read(store, sent)) == sent.size
    with pytest.raises(Refusal, match="no such file"):
        await store.write(files.attach, "c", [abandoned.id])
    await files.forget_old(store, 2.5)
    with pytest.raises(Refusal, match="no such file"):
        await files.read(store, sent)
    assert await files.read(store, fresh) == samples.pdf()
    assert (count(store, uploads), count(store, upload_parts)) == (1, 1)


async def test_a_picture_stored_by_the_first_release_becomes_its_messages_attachment(store_settings):
    content, image = samples.picture(), {"id": "old", "width": 300, "height": 200}

    def as_released(conn):
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(SCRIPTS))
        command.upgrade(config, "0006")
        conn.execute(text("INSERT INTO uploads VALUES ('old', 'c', 'image/png', 300, 200, 1, :b)"), {"b": content})
        columns = "conversation_id, position, at, seq, role, kind, text, extras"
        row = text(f"INSERT INTO log ({columns}) VALUES ('c', :n, 1, :n, 'customer', 'text', '', :extras)")
        for number, extras in enumerate([{"image": image}, {"sender": "image"}], 1):
            conn.execute(row, {"n": number, "extras": json.dumps(extras)})

    with connect_database(store_settings) as store:
        store.write_now(as_released)
        migrate(store)
        await files.forget_old(store, None)
        pictured, plain = map(views.message, store.read_now(log.after_seq, "c", 0, 10))
        assert (dict(pictured.image), plain.attachments) == (image, None)
        assert await files.read(store, pictured.attachments[0]) == content
        assert b"".join([part async for part in files.chunks(store, pictured.attachments[0], 5, 9)]) == content[5:9]
