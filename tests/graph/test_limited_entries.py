"""An entry that is limited to one site, as the graph and the language model meet it."""

from graph.state.turn import Customer
from tests.graph.stage import choices, open_stage, words
from tests.llm.endpoint import model_that, says

FAQ = """问题,相似问法,答案,限定范围
退货运费谁出,退货的邮费谁承担|退货要运费吗,海外退件每单收十二美元。,tea.example.com
换货运费谁出,换货的邮费谁承担|换货要运费吗,换货运费由我们承担。,
门店在哪里,有实体店吗,杭州西湖区。,
"""
COM, CN = Customer(page="https://tea.example.com/"), Customer(page="https://tea.example.cn/")


async def test_elsewhere_the_model_is_not_given_it_and_an_old_offer_does_not_bring_it(tmp_path):
    (tmp_path / "faq.csv").write_text(FAQ, encoding="utf-8")
    async with open_stage(tmp_path, tmp_path / "faq.csv") as stage:
        for customer, is_given in ((COM, True), (CN, False)):
            async with model_that(says({"reply": "", "need_human": True})) as (model, provider):
                await stage.talk("extends: shop\nstart: word", customer, model=model).say("寄回去的运费是谁出呢")
            assert ("十二美元" in str(provider.calls), "由我们承担" in str(provider.calls)) == (is_given, True)

        talk = stage.talk(customer=COM)
        assert "退货运费谁出" in choices(await talk.say("运费谁出"))
        talk.customer = CN
        assert "十二美元" not in words(await talk.say("退货运费谁出"))
