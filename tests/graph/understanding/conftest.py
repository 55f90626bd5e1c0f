import pytest

from graph.interpret.reader import Reader
from kb.embedding import load_embedder


@pytest.fixture(scope="session")
def embedder():
    return load_embedder()


@pytest.fixture(scope="session")
def reader(embedder):
    return Reader(embedder)


@pytest.fixture(scope="session")
def read(reader):
    return reader.read
