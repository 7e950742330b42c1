import pytest
from support.apps import AppBuilder


@pytest.fixture
def app(tmp_path, tmp_path_factory):
    return AppBuilder(tmp_path, cache=tmp_path_factory.getbasetemp() / "apps")
