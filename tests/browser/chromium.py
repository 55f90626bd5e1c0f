"""The system's Chromium."""

import os
import shutil

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


async def launch(playwright):
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        pytest.skip("Install Chromium (apt install chromium fonts-noto-cjk), or set CHROMIUM to its path.")
    return await playwright.chromium.launch(executable_path=path, args=FLAGS)
