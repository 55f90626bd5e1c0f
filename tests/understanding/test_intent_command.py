import asyncio
import json
import os
import sys
from pathlib import Path

from tests.llm.endpoint import Endpoint, says

KEFU = Path(sys.executable).with_name("kefu")
UNCLEAR = "这单到底算怎么回事"


async def kefu_intent(data, lines, *options, **env):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(
        KEFU, "intent", "--data", data, *options, env=os.environ | env, **pipes
    )
    out, err = await process.communicate(lines)
    assert process.returncode == 0, err.decode()
    return [json.loads(line) for line in out.splitlines()]


async def test_every_line_gets_one_answer_and_settings_apply(tmp_path):
    (tmp_path / "kefu.toml").write_text("[understanding.patterns]\norder = '88\\d{8}'\n")
    lines = "\ufeff给我转人工\r\n\n8812345678到哪了\n".encode() + b"\xff\xfe"
    person, empty, parcel, _ = await kefu_intent(tmp_path, lines, "--full")
    assert (person["intent"], person["layer"]) == ("human", "rules")
    assert empty["parts"] == []
    assert (parcel["request"], parcel["entities"]) == ("track", [{"kind": "order", "value": "8812345678"}])


async def test_the_model_reads_all_but_what_is_settled_and_its_failure_keeps_the_guess(tmp_path):
    async with Endpoint(says({"intent": "refund", "request": "status", "confidence": 0.9}), 401) as provider:
        env = {"KEFU_LLM__BASE_URL": f"{provider.url}/v1", "KEFU_LLM__MODEL": "test"}
        sure, asked, failed = await kefu_intent(tmp_path, f"给我转人工\n{UNCLEAR}\n{UNCLEAR}\n".encode(), **env)
    assert [sure["layer"], asked["layer"], failed["layer"]] == ["rules", "model", "examples"]
    assert (asked["intent"], asked["request"], asked["confidence"]) == ("refund", "status", 0.9)
    assert len(provider.calls) == 2
