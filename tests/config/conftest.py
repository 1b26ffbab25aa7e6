import pytest

from monitor.config import load


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


@pytest.fixture
def loaded(path):
    """Load a config from its text."""

    def write_and_load(text, **options):
        path.write_text(text, encoding="utf-8")
        return load(path, **options)

    return write_and_load
