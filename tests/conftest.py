import pytest
from hypothesis import settings

import mailmind  # noqa: F401 - it limits BLAS threads, which works only before numpy loads

pytest.register_assert_rewrite("tests.support")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all-under-wine", action="store_true", help="Run all of the host's tests on Windows Python.")


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that no core is left idle at the end."""
    items.sort(key=lambda item: item.path.name != "test_under_wine.py")


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    """No test may touch the data of whoever runs it."""
    monkeypatch.setenv("MAILMIND_HOME", str(tmp_path / "data"))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name, directory in (("APPDATA", "AppData/Roaming"), ("LOCAL_APPDATA", "AppData/Local")):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(tmp_path / directory))
    for name in ("MAILMIND_RANKER", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "data"


@pytest.fixture
def sample():
    from mailmind.demo.sample import sample_mailbox

    return sample_mailbox()
