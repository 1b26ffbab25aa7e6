"""Celery, as the scheduler and the workers both set it up, and what a config must be for it."""

import ssl
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec

from monitor.config import Config, shareable_sources
from monitor.model import MonitorError, UsageError
from monitor.store.database import is_server

if TYPE_CHECKING:
    from celery import Celery

TASK = "monitor.work"  # its one argument is a list of ticket numbers
CHECKS, BROWSER = "checks", "browser"  # the queues
_TIMEOUT = 5  # seconds; a broker that has gone silent must not hold up the scheduler's commits


def sources_for_workers(config: Config) -> dict[str, str]:
    """Each source as a ticket carries it, by name."""
    return {name: msgspec.json.encode(table).decode() for name, table in shareable_sources(config).items()}


def celery_app(config: Config) -> "Celery":
    if not config.broker:
        raise UsageError(f'{config.path}: a worker needs a broker, as in broker = "redis://host:6379/0"')
    if not is_server(config.database):
        raise UsageError(f"{config.path}: a broker needs a database that workers can reach: a postgresql:// URL")
    _refuse_garbled(config.broker)
    if not all(map(find_spec, ("celery", "redis"))):
        raise MonitorError('a broker needs Celery; in monitor\'s folder, run: pip install ".[cluster]"')
    from celery import Celery

    app = Celery("monitor", set_as_current=False, fixups=[])
    app.conf.update(
        broker_read_url=config.broker,
        broker_write_url=config.broker,
        broker_transport_options={"max_retries": 0, "socket_timeout": _TIMEOUT, "socket_connect_timeout": _TIMEOUT},
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_serializer="json",
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
    )
    if config.broker.startswith(("rediss:", "amqps:")):
        app.conf.broker_use_ssl = _verified_tls(config.broker)
    return app


def _verified_tls(url: str) -> dict[str, Any]:
    """Options that make kombu verify the certificate. Those in the URL, such as `ssl_ca_certs`, still win."""
    if url.startswith("rediss:"):
        return {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    return {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": urlsplit(url).hostname}


def _refuse_garbled(url: str) -> None:
    """A password that is not encoded spills into the other parts, which Celery's messages quote."""
    try:
        parts = urlsplit(url)
        sound = parts.port != 0 and "@" not in parts.fragment + parts.query + (parts.path if parts.netloc else "")
    except ValueError:
        sound = False
    if not sound and not url.startswith("redis+socket:"):
        raise UsageError("broker: is not a URL like redis://:password@host:6379/0; in a password, write / as %2F")
