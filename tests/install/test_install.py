"""Kefu installed outside the checkout. Its dependencies come from this environment, so nothing is downloaded."""

import re
import subprocess
import sys
import sysconfig
import venv

import aiohttp
import pytest

from tests.support.clients import Agent, until
from tests.support.server import ROOT


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the files as they stand, committed or not."""
    git = (
        "git",
        f"--git-dir={folder}",
        f"--work-tree={ROOT}",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
    )
    run("git", "init", "--bare", folder)
    run(*git, "add", ".", cwd=ROOT)
    run(*git, "commit", "--no-gpg-sign", "-m", "As it stands", cwd=ROOT)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_an_installed_kefu_serves_the_demo_with_its_pages_and_data(source, tmp_path, start_server):
    venv.create(environment := tmp_path / "environment", symlinks=True)
    python = environment / "bin/python"
    # A plain path, so that this environment's editable link to the checkout is not followed.
    (next(environment.glob("lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed")
    run(python, "-m", "pip", "install", *options, source(tmp_path / "source"), cwd=tmp_path)
    assert run(python, "-c", "import bot; print(bot.__file__)", cwd=tmp_path).startswith(str(environment))

    server = await start_server(demo=True, faq=None, command=[environment / "bin/kefu"])
    for path in (
        "/demo/",
        "/demo/static/shop.js",
        "/widget.js",
        "/chat",
        "/console",
        "/static/console.js",
        "/static/console-canvas.css",
        "/api/v1/openapi.json",
    ):
        async with aiohttp.request("GET", server.url + path) as response:
            assert response.status == 200, path
    customer = await server.customer()
    assert "99元" in (await customer.ask("买多少钱的东西才包邮呀"))[0]["text"]
    assert (await customer.ask("这个茶壶我想申请退款"))[-1]["kind"] == "ask"

    password = (await until(lambda: re.search(r"Password +(\S+)", server.log.read_text())))[1]
    server.clients.append(admin := await (await Agent(server.url).log_in("admin", password)).connect())
    await customer.press_button()
    await admin.gets("handoff", session_id=customer.session_id)
