"""A pet shop's desk, with a stand-in for the language model."""

import contextlib

from tests.llm.endpoint import Endpoint, says
from tests.support.shop_desk import shop_desk

FAQ = """问题,答案
猫粮开封后能放多久,猫粮开封后请密封避光保存，30天内吃完。
运费怎么算,订单满149元包邮，不满149元收12元运费。
猫砂可以冲马桶吗,豆腐猫砂可以少量冲马桶，膨润土猫砂不可以。
"""
QUESTION = "猫粮拆开了还能放多久啊"
ANSWER = "您好，猫粮开封后请密封避光保存，30天内吃完。"


def replies(text):
    return says({"reply": text, "need_human": False})


def writes(text):
    return says({"text": text})


@contextlib.asynccontextmanager
async def assisted_desk(folder, **env):
    (faq := folder / "faq.csv").write_text(FAQ, encoding="utf-8")
    async with Endpoint(replies("")) as model:
        env |= {"KEFU_LLM__BASE_URL": f"{model.url}/v1", "KEFU_LLM__MODEL": "test", "KEFU_LLM__BREAKER_FAILURES": "99"}
        async with shop_desk(folder, faq=faq, env=env) as desk:
            desk.model = model
            yield desk
