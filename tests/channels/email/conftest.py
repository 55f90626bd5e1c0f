import pytest

from tests.channels.email.servers import Dovecot, ShopMailbox, Submission


@pytest.fixture(scope="session")
def dovecot():
    with Dovecot() as service:
        yield service


@pytest.fixture(scope="session")
async def smtp(dovecot):
    submission = Submission(dovecot.server_tls)
    await submission.start()
    yield submission
    for listener in submission.listeners:
        listener.close()


@pytest.fixture
def mailbox(dovecot, smtp):
    return ShopMailbox(dovecot, smtp)
