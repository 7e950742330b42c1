"""Cheap boards: native sshds on loopback that pass for armhf boards at the probe.

Each sandbox has its own user, mount and process namespaces, an unprivileged login, a home, a /tmp
and a host key. It sees the host's /usr and /etc, read-only, under the files that make it a Pi 3.
It runs shell scripts at full speed, and is not meant to run Arm programs.
"""

import contextlib
import functools
import json
import os
import select
import signal
import subprocess
import time
from pathlib import Path

from .ports import free_port

USER = "board"
ARMHF_LIBRARIES = Path("/usr/arm-linux-gnueabihf/lib")
PI3 = {
    "proc/cpuinfo": (
        "processor\t: 0\n"
        "model name\t: ARMv7 Processor rev 4 (v7l)\n"
        "Features\t: half thumb fastmult vfp edsp neon vfpv3 tls vfpv4 idiva idivt vfpd32 lpae evtstrm crc32\n"
        "CPU implementer\t: 0x41\n"
        "CPU architecture: 7\n"
        "CPU part\t: 0xd03\n"
    ),
    "sys/firmware/devicetree/base/model": "Raspberry Pi 3 Model B Rev 1.2\0",
    "sys/firmware/devicetree/base/compatible": "raspberrypi,3-model-b\0brcm,bcm2837\0",
    "usr/bin/dir": ARMHF_LIBRARIES / "ld-linux-armhf.so.3",
    "usr/lib/arm-linux-gnueabihf": ARMHF_LIBRARIES,
    "usr/bin/python3": Path("/nonexistent"),
    "etc/group": f"{USER}:x:1000:\n",
    "etc/shadow": "",
    "etc/nsswitch.conf": "passwd: files\ngroup: files\nshadow: files\nhosts: files\n",
}
SSHD_CONFIG = """\
ListenAddress 127.0.0.1:{port}
HostKey /etc/sandbox/host_key
AuthorizedKeysFile .ssh/authorized_keys /etc/sandbox/authorized_keys
KexAlgorithms curve25519-sha256
PidFile none
# Unless root runs the tests, the sandbox sees nobody as the owner of /.
StrictModes no
LogLevel VERBOSE
Subsystem sftp internal-sftp
"""


def make_key(path):
    """Make a key pair, and return the public key."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text().strip()


@functools.cache
def privilege():
    """What goes before `unshare`: nothing, or sudo where only the privileged may make a user namespace."""
    trial = subprocess.run(["unshare", "--map-root-user", "--mount", "true"], capture_output=True)
    if trial.returncode == 0:
        return []
    sudo = ["sudo", "--askpass" if "SUDO_ASKPASS" in os.environ else "--non-interactive"]
    user = [f"--reuid={os.getuid()}", f"--regid={os.getgid()}", "--clear-groups"]
    return [*sudo, "setpriv", *user, "--inh-caps=+sys_admin", "--ambient-caps=+sys_admin"]


class Sandbox:
    """One board.

    `files` adds to or replaces its files below etc, usr, var/lib and sys/firmware, and proc/cpuinfo: text or bytes
    make a file, and a Path makes a link. `sshd` is more lines for sshd_config. With `disk_mb`, the home is
    a tmpfs of that size, which a restart empties. With `password`, the fleet's key is not authorized.
    """

    def __init__(self, fleet, name, *, port=None, files=None, sshd="", disk_mb=None, password=None):
        self.fleet = fleet
        self.name = name
        self.port = port or free_port()
        self.folder = fleet.folder / f"board{len(fleet)}"
        self.disk_mb = disk_mb
        self.process = None
        (self.folder / "home").mkdir(parents=True)
        own = {
            "etc/passwd": f"{USER}:{_hashed(password) if password else '*'}:1000:1000::/home/{USER}:/bin/bash\n",
            "etc/sandbox/sshd_config": f"{sshd}\n{SSHD_CONFIG.format(port=self.port)}",
            "etc/sandbox/authorized_keys": "" if password else fleet.public_key,
        }
        for path, content in (PI3 | own | (files or {})).items():
            _put(self.folder / "files" / path, content)
        self.host_key = make_key(self.folder / "files/etc/sandbox/host_key")

    @property
    def home(self):
        """The login's home, as the host reaches it. On the board it is /home/board."""
        return Path(f"/proc/{self.pid}/root/home/{USER}") if self.disk_mb else self.folder / "home"

    @property
    def log(self):
        return (self.folder / "sshd.log").read_text(errors="replace")

    def commands(self):
        """Count the commands and transfers that sshd has started since the board did."""
        return self.log.count("Starting session:")

    def start(self):
        namespaces = ["unshare", "--map-root-user", "--mount", "--pid", "--kill-child"]
        script = [Path(__file__).with_name("sandbox.sh"), *([str(self.disk_mb)] if self.disk_mb else [])]
        with (self.folder / "sshd.log").open("w") as log:
            self.process = subprocess.Popen(
                [*privilege(), "setpriv", "--pdeathsig=KILL", *namespaces, *script],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        while "Server listening" not in self.log:
            if self.process.poll() is not None:
                raise RuntimeError(f"The sandbox {self.name} did not start: {self.log}")
            time.sleep(0.01)
        self.pid = int((self.folder / "pid").read_text())

    def stop(self):
        """Pull the plug: every process of the board dies, and its port refuses connections."""
        if self.process and self.process.poll() is None:
            os.kill(self.pid, signal.SIGKILL)
            self.process.wait()

    def processes(self):
        """Map the host's number of each process on the board, other than the listening sshd, to its name."""
        namespace = os.readlink(f"/proc/{self.pid}/ns/pid")
        found = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.readlink(entry / "ns/pid") == namespace and int(entry.name) != self.pid:
                    found[int(entry.name)] = (entry / "comm").read_text().strip()
        return found

    def cut_connections(self):
        """End every SSH connection, and leave the commands to find out."""
        _kill(pid for pid, name in self.processes().items() if name.startswith("sshd"))

    def kill_processes(self):
        """Kill all but the listening sshd. Unlike a restart, this keeps a tmpfs home."""
        while found := self.processes():
            _kill(found)

    def ssh(self):
        """The command line that logs in."""
        return ["ssh", "-F", str(self.fleet.ssh_config), "-p", str(self.port), f"{USER}@127.0.0.1"]

    def run(self, command, *, check=True):
        return subprocess.run([*self.ssh(), command], check=check, capture_output=True, text=True, input="")


class Fleet(list):
    """Sandboxes that share a login key and a known_hosts file. Leaving the `with` block stops them."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.key = self.folder / "key"
        self.public_key = make_key(self.key)
        self.known_hosts = self.folder / "known_hosts"
        self.ssh_config = self.folder / "ssh_config"
        self.ssh_config.write_text(
            f'IdentityFile "{self.key}"\nIdentitiesOnly yes\n'
            f'UserKnownHostsFile "{self.known_hosts}"\nStrictHostKeyChecking yes\n'
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for board in self:
            board.stop()

    def add(self, name=None, *, known=True, **options):
        """Start one more board, with the options of Sandbox. With known=False its host key is not recorded."""
        board = Sandbox(self, name or f"board{len(self)}", **options)
        self.append(board)
        board.start()
        if known:
            with self.known_hosts.open("a") as stream:
                stream.write(f"[127.0.0.1]:{board.port} {board.host_key}\n")
        return board

    def inventory(self, host_vars=None, **variables):
        """Write an inventory with every board in `boards`, and return its path."""
        hosts = {b.name: {"ansible_port": b.port, **(host_vars or {}).get(b.name, {})} for b in self}
        login = {
            "ansible_host": "127.0.0.1",
            "ansible_user": USER,
            "ansible_ssh_common_args": f"-F '{self.ssh_config}'",
        }
        # A small disk is a tmpfs, and so may the host's temporary folder be.
        variables = {"crossfleet_allow_volatile_home": True, **variables}
        path = self.folder / "inventory.json"
        path.write_text(
            json.dumps({"all": {"vars": variables}, "boards": {"hosts": hosts, "vars": login}}, default=str)
        )
        return path


@contextlib.contextmanager
def sandboxes(folder, count, *, first_port=None, **options):
    """Yield a Fleet of boards named board0, board1 and so on, all with the same options of Sandbox."""
    with Fleet(folder) as fleet:
        for number in range(count):
            fleet.add(port=first_port and first_port + number, **options)
        yield fleet


def _hashed(password):
    command = ["openssl", "passwd", "-6", "-stdin"]
    return subprocess.run(command, input=password, check=True, capture_output=True, text=True).stdout.strip()


def _put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        path.symlink_to(content)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(0o755)


def _kill(pids):
    """Kill processes, and wait until they have ended."""
    with contextlib.ExitStack() as stack:
        handles = []
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                handle = os.pidfd_open(pid)
                stack.callback(os.close, handle)
                signal.pidfd_send_signal(handle, signal.SIGKILL)
                handles.append(handle)
        for handle in handles:
            select.select([handle], [], [])
