"""Real servers for a registry, as processes of the test: nginx, and rclone for S3."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from .ports import free_port

_START_SECONDS = 120
OPEN_TO_ALL = """
root "{folder}";
autoindex on;
dav_methods PUT DELETE;
dav_access user:rw group:r all:r;
create_full_put_path on;
client_max_body_size 0;
"""
_NGINX_CONFIG = """
daemon off;
master_process off;  # one process, which stays the test's user
pid "{scratch}/pid";
events {{ worker_connections 1000; }}
http {{
    log_format sizes '$request_method $uri $status $request_length $bytes_sent';
    access_log "{scratch}/access.log" sizes;
    client_body_temp_path "{scratch}/body";
    {unused_paths}
    server {{
        listen 127.0.0.1:{port};
        {rules}
    }}
}}
"""


@dataclass(frozen=True)
class Nginx:
    url: str
    access_log: Path  # each line is METHOD URI STATUS BYTES_RECEIVED BYTES_SENT

    def requests(self):
        return [line.split() for line in self.access_log.read_text().splitlines()]


@contextlib.contextmanager
def nginx(folder, port=None, rules=OPEN_TO_ALL):
    """Serve a folder. `rules` is the inside of a `server` block, in which {folder} stands for the folder."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    port = port or free_port()
    # It is beside the folder, so that an upload is put in place with one rename.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="nginx-") as name:
        scratch = Path(name)
        unused = " ".join(f'{kind}_temp_path "{scratch}/{kind}";' for kind in ("proxy", "fastcgi", "uwsgi", "scgi"))
        rules = rules.replace("{folder}", str(folder))
        config = _NGINX_CONFIG.format(scratch=scratch, port=port, rules=rules, unused_paths=unused)
        (scratch / "nginx.conf").write_text(config)
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        command = [program, "-e", "stderr", "-p", scratch, "-c", scratch / "nginx.conf"]
        with _running(command, port, scratch / "error.log"):
            yield Nginx(f"http://127.0.0.1:{port}", scratch / "access.log")


def install_rclone(folder):
    """Debian 12's is too old to serve S3, so this takes conda-forge's. Return the program."""
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", "rclone"]
    subprocess.run(command, check=True)
    return Path(folder) / "bin/rclone"


@contextlib.contextmanager
def s3(rclone, folder):
    """Serve each folder in `folder` as a bucket. Yield the environment with which a client finds it, and no other."""
    port, login, password = free_port(), "tester", secrets.token_hex(16)
    command = [rclone, "serve", "s3", "--config=", f"--addr=127.0.0.1:{port}", folder]
    with _running(command, port, Path(f"{folder}.log"), {"RCLONE_AUTH_KEY": f'"{login},{password}"'}):
        yield aws_environment(f"http://127.0.0.1:{port}", login, password)


def aws_environment(endpoint, login="tester", password="not-a-real-key"):
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_ACCESS_KEY_ID": login,
        "AWS_SECRET_ACCESS_KEY": password,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
    }


@contextlib.contextmanager
def _running(command, port, log, environment=None):
    with log.open("w") as stream:
        server = subprocess.Popen(
            ["setpriv", "--pdeathsig=KILL", *command],
            env=os.environ | (environment or {}),
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _listens(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
            time.sleep(0.02)
        yield
    finally:
        server.kill()
        server.wait()


def _listens(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False
