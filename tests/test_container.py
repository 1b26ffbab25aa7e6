"""The container's files, as far as they can be tested without an engine."""

from pathlib import Path

from monitor.config import load

CONFIG = Path(__file__).parents[1] / "docker/config.toml"


def test_the_containers_config_serves_one_machine_or_a_cluster_by_its_variables(monkeypatch, tmp_path):
    monkeypatch.setenv("MONITOR_PASSWORD", "open sesame")
    for database, broker in (
        (str(tmp_path / "monitor.db"), ""),
        ("postgresql://db.test/monitor", "redis://queue.test/0"),
    ):
        monkeypatch.setenv("MONITOR_DATABASE", database)
        monkeypatch.setenv("MONITOR_BROKER", broker)
        config = load(CONFIG)
        assert (config.database, config.broker, config.password) == (database, broker or None, "open sesame")
