"""Pictures to send, and the ways to hand one to a page that Playwright lacks."""

import base64
import io

from PIL import Image

GIVE_FILE = """(target, [type, data]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "a.png", { type: "image/png" }));
  const init = { bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer };
  target.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, init));
}"""


def png(width=300, height=200):
    Image.new("RGB", (width, height), "teal").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def give_picture(target, way):
    """`way` is "paste" or "drop"."""
    await target.evaluate(GIVE_FILE, [way, base64.b64encode(png()).decode()])
