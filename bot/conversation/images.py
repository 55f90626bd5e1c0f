"""Making an uploaded image safe to keep and to show."""

import io
from typing import IO, NamedTuple

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
LONGEST_SIDE = 2560
# Long screenshots are common in support, and must stay readable.
LONGEST_SCREENSHOT = 12_000
JPEG_QUALITY = 85


class BrokenImage(Exception):
    """Not a whole JPEG, PNG, WebP or GIF image."""


class TooManyPixels(Exception):
    pass


class CleanImage(NamedTuple):
    media_type: str
    content: bytes
    size: tuple[int, int]


def clean(file: IO[bytes], max_pixels: int) -> CleanImage:
    """Only the pixels are copied, so no location, camera or comment survives. Blocks."""
    from PIL import Image, ImageOps

    try:
        with Image.open(file, formats=FORMATS) as source:
            if source.width * source.height > max_pixels:
                raise TooManyPixels
            is_photo = source.format in ("JPEG", "MPO")
            side = LONGEST_SCREENSHOT if max(source.size) > 3 * min(source.size) else LONGEST_SIDE
            source.thumbnail((side, side))
            pixels = ImageOps.exif_transpose(source).convert("RGBA" if source.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise TooManyPixels from None
    except (OSError, ValueError, SyntaxError) as error:
        raise BrokenImage from error
    pixels.info.clear()
    saved = io.BytesIO()
    pixels.save(saved, "JPEG" if is_photo else "PNG", quality=JPEG_QUALITY)
    return CleanImage("image/jpeg" if is_photo else "image/png", saved.getvalue(), pixels.size)


def as_jpeg_within(content: bytes, max_bytes: int) -> bytes:
    """Scales a clean image down until it fits. Blocks."""
    from PIL import Image

    with Image.open(io.BytesIO(content), formats=FORMATS) as source:
        pixels = Image.alpha_composite(Image.new("RGBA", source.size, "white"), source.convert("RGBA")).convert("RGB")
    while True:
        pixels.save(saved := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
        if saved.tell() <= max_bytes or pixels.size == (1, 1):
            return saved.getvalue()
        pixels = pixels.resize((max(1, pixels.width * 3 // 4), max(1, pixels.height * 3 // 4)))
