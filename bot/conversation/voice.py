"""Voice messages come from WeChat as AMR, which no browser plays."""

import io
from typing import IO

# About ten minutes of speech. Anything longer is kept as it came.
CONVERTED_UP_TO_BYTES = 1_000_000
_SAMPLE_RATE, _BIT_RATE = 16_000, 32_000


def as_mp3(amr: IO[bytes]) -> bytes | None:
    """None for one that cannot be decoded. Blocks."""
    import av

    amr.seek(0)
    saved = io.BytesIO()
    try:
        with av.open(amr, "r", format="amr") as source, av.open(saved, "w", format="mp3") as target:
            stream = target.add_stream("mp3", _SAMPLE_RATE, layout="mono", bit_rate=_BIT_RATE)
            for frame in source.decode(audio=0):
                target.mux(stream.encode(frame))
            target.mux(stream.encode())
    except av.FFmpegError:
        return None
    return saved.getvalue() or None
