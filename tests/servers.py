"""Real PostgreSQL, MariaDB and Redis servers on loopback, each started once for a test session.

Import the fixtures of a server into a test module, both the `*_server` and the `*_url`. Each `*_url` is an empty
database of the test's own. A `Server` can be stopped and started again, and keeps its port and data.
"""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

PASSWORD = "s3cret-of-the-tests"
PATIENCE = 60  # seconds for a server to start or stop on a loaded machine
_numbers = itertools.count()


class Server:
    def __init__(self, folder, user):
        self.folder, self.user = folder, user
        self.command, self.connect, self.stop_signal, self.process = [], None, signal.SIGTERM, None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def prepare(self, *command):
        done = subprocess.run(command, user=self.user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self.command, user=self.user, cwd=self.folder, stdout=output, stderr=output)
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return self.connect().close()
            except Exception:
                assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait(PATIENCE)

    def execute(self, sql):
        with closing(self.connect()) as connection:
            connection.cursor().execute(sql)


@contextmanager
def _server():
    """The databases refuse to run as root, and another user cannot enter pytest's own folders."""
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="monitor-") as folder:
        if user:
            shutil.chown(folder, user)
        server = Server(Path(folder), user)
        try:
            yield server
        finally:
            server.stop()


def _program(name, package):
    """Debian keeps servers off a user's PATH."""
    folders = [*os.get_exec_path(), "/usr/sbin", *sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))[::-1]]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found or pytest.skip(f"{name} is not installed: apt-get install {package}")


def _client(module, extra):
    return pytest.importorskip(module, reason=f'{module} is not installed: pip install ".[{extra}]"')


@pytest.fixture(scope="session")
def postgresql_server():
    psycopg = _client("psycopg", "postgresql")
    initdb, postgres = _program("initdb", "postgresql"), _program("postgres", "postgresql")
    with _server() as server:
        (server.folder / "password").write_text(PASSWORD)
        options = ("--auth=scram-sha-256", "--pwfile=password", "--encoding=UTF8", "--locale=C", "--no-sync")
        server.prepare(initdb, "-D", "data", "-U", "monitor", *options)
        server.url = f"postgresql://monitor:{PASSWORD}@127.0.0.1:{server.port}"
        server.command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(server.port), "-k", "", "-F"]
        server.connect = lambda: psycopg.connect(f"{server.url}/postgres", autocommit=True)
        server.stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave
        server.start()
        yield server


@pytest.fixture(scope="session")
def mariadb_server():
    pymysql = _client("pymysql", "mysql")
    install, mariadbd = _program("mariadb-install-db", "mariadb-server"), _program("mariadbd", "mariadb-server")
    with _server() as server:
        options = ("--no-defaults", f"--datadir={server.folder / 'data'}", "--innodb-log-file-size=8M")
        server.prepare(install, *options, "--skip-test-db")
        (setup := server.folder / "setup.sql").write_text(
            f"GRANT ALL ON *.* TO 'monitor'@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n"
        )
        server.url = f"mysql://monitor:{PASSWORD}@127.0.0.1:{server.port}"
        server.command = [mariadbd, *options, "--bind-address=127.0.0.1", f"--port={server.port}"]
        server.command += [f"--socket={server.folder / 'socket'}", f"--init-file={setup}", "--skip-name-resolve"]
        server.connect = lambda **options: pymysql.connect(
            host="127.0.0.1", port=server.port, user="monitor", password=PASSWORD, autocommit=True, **options
        )
        server.start()
        yield server


@pytest.fixture(scope="session")
def redis_server():
    redis, program = _client("redis", "redis"), _program("redis-server", "redis-server")

    def connect():
        client = redis.Redis.from_url(server.url, decode_responses=True)
        client.ping()
        return client

    with _server() as server:
        server.url = f"redis://:{PASSWORD}@127.0.0.1:{server.port}"
        server.command = [program, "--bind", "127.0.0.1", "--port", str(server.port), "--requirepass", PASSWORD]
        server.command += ["--save", ""]  # so a restart empties it
        server.connect = connect
        server.start()
        yield server


def _new_database(server):
    name = f"test{next(_numbers)}"
    server.execute(f"CREATE DATABASE {name}")
    return f"{server.url}/{name}"


@pytest.fixture
def postgresql_url(postgresql_server):
    return _new_database(postgresql_server)


@pytest.fixture
def mariadb_url(mariadb_server):
    return _new_database(mariadb_server)


@pytest.fixture
def redis_url(redis_server):
    with closing(redis_server.connect()) as client:
        client.flushall()
    return f"{redis_server.url}/0"
