"""What an experiment counts, before and after its end."""

import pytest
from sqlalchemy import insert, update

from bot.flows import split
from bot.store.tables.studio import experiment_members, experiments
from bot.studio.experiments import get
from bot.studio.results import results


def begin(conn, conversation_ids):
    values = {"name": "", "control": "a", "variant": "b", "variant_source": "", "share": 50, "sample": 30}
    conn.execute(insert(experiments).values(**values, id=1, author="", started_at=0, status="running"))
    members = [{"experiment_id": 1, "conversation_id": id, "version": "b"} for id in conversation_ids]
    conn.execute(insert(experiment_members), members)


def stop(conn, at):
    split.end(conn, get(conn, 1), "stopped", None)
    conn.execute(update(experiments).values(ended_at=at))


@pytest.mark.parametrize("read_before_the_end", [True, False])
async def test_nothing_after_the_end_counts(desk, read_before_the_end):
    said = [["运费怎么算"], ["运费怎么算"], ["运费怎么算", "谢谢"], ["运费怎么算", "不对"], ["你好"]]
    customers = [desk.customer("10:00") for _ in said]
    desk.db.write_now(begin, [played.id for played in customers])
    for played, texts in zip(customers, said, strict=True):
        for text in texts:
            await played.says(text)
    if read_before_the_end:
        desk.catch_up()
    desk.db.write_now(stop, desk.moment("10:01"))
    for played, text in zip(customers, ["转人工", "不对", "保修多久", "保修多久", "保修多久"], strict=True):
        await played.after(120).says(text)
    desk.catch_up()
    await customers[0].votes(False)
    await customers[2].votes(False)
    desk.catch_up()
    found = desk.db.read_now(lambda conn: results(conn, get(conn, 1)))
    assert dict(found.variant) == {"conversations": 5, "counted": 4, "confirmed": 1, "assumed": 2}
    assert [measure.variant.count for measure in found.measures] == [3, 1, 0, None]
