import pytest

from tests.graph.stage import open_stage


@pytest.fixture(scope="session")
async def stage(tmp_path_factory):
    async with open_stage(tmp_path_factory.mktemp("stage")) as opened:
        yield opened


@pytest.fixture
def talk(stage):
    """A guest's conversation on the default flow, with no shop and no model."""
    return stage.talk()
