"""A broker reached over TLS."""

import socket
import ssl
import threading
from contextlib import suppress

import pytest
import trustme

from monitor import config as configs
from monitor.cluster.broker import celery_app


@pytest.mark.parametrize(
    ("scheme", "name", "trusted", "heard"),
    [
        ("rediss", "127.0.0.1", True, True),
        ("rediss", "127.0.0.1", False, False),
        ("rediss", "other.example", True, False),
        ("amqps", "127.0.0.1", False, False),
    ],
)
def test_only_a_broker_with_a_good_certificate_hears_from_us(app, scheme, name, trusted, heard):
    authority, context, received = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    authority.issue_cert(name).configure_cert(context)
    authority.cert_pem.write_to_path(roots := app.folder / "ca.pem")

    def serve():
        with listener, suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as connection:
            received.append(connection.recv(1000))

    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(30)
    url = f"{scheme}://:hunter22@127.0.0.1:{listener.getsockname()[1]}/0" + f"?ssl_ca_certs={roots}" * trusted
    app.settings = {"database": "postgresql://127.0.0.1/unused", "broker": url}
    app.write()
    (server := threading.Thread(target=serve)).start()
    with celery_app(configs.load(app.config)).connection_for_write() as connection, pytest.raises(Exception) as fault:
        connection.ensure_connection(max_retries=0)
    server.join()
    assert any(received) == heard
    assert ("certificate" in str(fault.value).lower()) != heard
