"""Making an uploaded image safe to keep and to show."""

import io
from typing import NamedTuple

from bot.refusal import Refusal

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
LONGEST_SIDE = 2560
# Long screenshots are common in support, and must stay readable.
LONGEST_SCREENSHOT = 12_000
JPEG_QUALITY = 85


class CleanImage(NamedTuple):
    media_type: str
    content: bytes
    size: tuple[int, int]


def clean(content: bytes, max_pixels: int) -> CleanImage:
    """Only the pixels are copied, so no location, camera or comment survives. Blocks."""
    from PIL import Image, ImageOps

    too_many_pixels = Refusal("too_large", f"the image has more than {max_pixels:,} pixels")
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as source:
            if source.width * source.height > max_pixels:
                raise too_many_pixels
            is_photo = source.format in ("JPEG", "MPO")
            side = LONGEST_SCREENSHOT if max(source.size) > 3 * min(source.size) else LONGEST_SIDE
            source.thumbnail((side, side))
            pixels = ImageOps.exif_transpose(source).convert("RGBA" if source.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError) as error:
        raise Refusal("bad_image", "this is not a whole JPEG, PNG, WebP or GIF image") from error
    pixels.info.clear()
    saved = io.BytesIO()
    pixels.save(saved, "JPEG" if is_photo else "PNG", quality=JPEG_QUALITY)
    return CleanImage("image/jpeg" if is_photo else "image/png", saved.getvalue(), pixels.size)
