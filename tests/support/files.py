"""Real files of each type, made afresh."""

import io
from functools import cache
from pathlib import Path

import av
import docx as word
import numpy as np
import xlsxwriter
from PIL import Image


def picture(width=300, height=200, kind="PNG"):
    Image.new("RGB", (width, height), "teal").save(file := io.BytesIO(), kind)
    return file.getvalue()


@cache
def _movie(container, codec, seconds):
    with av.open(file := io.BytesIO(), "w", format=container) as target:
        stream = target.add_stream(codec, 5, width=320, height=180)
        for number in range(seconds * 5):
            frame = av.VideoFrame.from_image(Image.new("RGB", (320, 180), (number * 8 % 256, 128, 128)))
            target.mux(stream.encode(frame))
        target.mux(stream.encode())
    return file.getvalue()


def video(seconds=4):
    return _movie("webm", "libvpx", seconds)


def mp4(size=0, container="mp4"):
    """Padded to `size` with a box that players skip."""
    movie = _movie(container, "libx264", 2)
    room = size - len(movie)
    return movie + room.to_bytes(4) + b"free" + np.random.default_rng(0).bytes(room - 8) if size else movie


def voice(seconds=2):
    """AMR, as WeChat gives it: 50 frames a second at 12.2 kbit/s."""
    return b"#!AMR\n" + (b"\x3c" + bytes(range(31))) * 50 * seconds


def pdf():
    return (Path(__file__).parents[1] / "kb" / "policy.pdf").read_bytes()


def docx():
    document = word.Document()
    document.add_paragraph("维修申请")
    document.save(file := io.BytesIO())
    return file.getvalue()


def xlsx():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        workbook.add_worksheet().write(0, 0, "订单")
    return file.getvalue()
