import pytest

from tests.web.hands import finish
from tests.web.horde.group import Group


@pytest.fixture
def api(api):
    """The shared client, once the rules are compiled."""
    finish(api, api.post("/horde/ready"))
    return api


@pytest.fixture
def group(api):
    return Group(api)
