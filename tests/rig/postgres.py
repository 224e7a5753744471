"""A PostgreSQL server in a folder of its own, which listens on 127.0.0.1 alone."""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig.product import environment

OWNER = "studio"
EMPTYING = """DROP SCHEMA public CASCADE;
CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC"""
# Only the roles of this group must give a password.
ACCESS = """host all +with_password 127.0.0.1/32 scram-sha-256
host all all 127.0.0.1/32 trust
"""


def programs() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self, port: int, process: subprocess.Popen) -> None:
        self.port, self.process = port, process
        self.numbers = itertools.count(1)
        self.spare: list[str] = []

    def url(self, database: str = "postgres", role: str = OWNER) -> str:
        return f"postgresql://{role}@127.0.0.1:{self.port}/{database}"

    def cpu_s(self) -> float:
        """Of the server's processes that have ended. Each connection has one."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return sum(map(int, fields[13:17])) / os.sysconf("SC_CLK_TCK")

    def new_name(self, kind: str) -> str:
        return f"{kind}_{next(self.numbers)}"

    def create_database(self, options: str = "") -> str:
        name = self.new_name("history")
        sql(self.url(), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def empty_database(self) -> str:
        """One that was given back, if there is any, as creating one copies hundreds of files."""
        url = self.spare.pop() if self.spare else self.create_database()
        sql(url, EMPTYING)
        return url


def psql(url: str) -> list:
    return [programs() / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", url]


def sql(url: str, script: str) -> str:
    done = subprocess.run([*psql(url), "-c", script], env=environment(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


def start(folder: Path, account: dict, settings: dict) -> Postgres:
    """Tries again where another program took the port first."""
    log = folder / "log"
    for _ in range(5):
        port = free_port()
        own = {"listen_addresses": "127.0.0.1", "port": port, "unix_socket_directories": ""}
        flags = [f"--{name}={value}" for name, value in (settings | own).items()]
        with log.open("w") as out:
            command = [programs() / "postgres", "-D", folder / "data", *flags]
            process = subprocess.Popen(command, stdout=out, stderr=out, **account)
        while process.poll() is None:
            if "ready to accept connections" in log.read_text():
                return Postgres(port, process)
            time.sleep(0.05)
    raise AssertionError(log.read_text())


@contextmanager
def running_postgres(**settings: object) -> Iterator[Postgres]:
    """Its databases sort text as English does, so that a query which relies on that shows."""
    with tempfile.TemporaryDirectory(prefix="gfxbudget-postgres-") as name:
        folder = Path(name)
        account = {"cwd": folder, "env": environment()}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root
            user = pwd.getpwnam("nobody")
            os.chown(folder, user.pw_uid, user.pw_gid)
            account |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        command = [programs() / "initdb", "-D", folder / "data", "-U", OWNER, "--no-sync"]
        command += ["-A", "trust", "-E", "UTF8", "--locale=C"]
        command += ["--locale-provider=icu", "--icu-locale=en"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **account)
        (folder / "data/pg_hba.conf").write_text(ACCESS)
        server = start(folder, account, settings)
        try:
            sql(server.url(), "CREATE ROLE with_password")
            yield server
        finally:
            server.process.send_signal(signal.SIGQUIT)
            server.process.wait()
