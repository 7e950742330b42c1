"""A series of power cuts on one VM. The release that one trial leaves live is the next one's old release."""

import hashlib
import random
import select
import time
from dataclasses import dataclass

from .machine import DATA, PAYLOAD_BYTES, PRODUCT

# The call that confirms a release: that of several apps, and that of one.
CONFIRMATIONS = ("mv -T .confirmed.new .confirmed", "rm -f pending")
# Each phase begins after the first call that has any of these words.
PHASES = {
    "upload": (),
    "check": ("sync settings",),
    "activation": ("pending.new pending",),
    "unconfirmed": ("current.new current",),
    "confirmed": CONFIRMATIONS,
}
AFTERWARDS = "after the run"
# ext4 commits its journal every 5 s, and writes data back after 30. A cut comes before or after each.
MOST_SECONDS_STILL = 7
MOST_SECONDS_AFTERWARDS = 60
PATIENCE_SECONDS = 600


@dataclass
class Outcome:
    number: int
    apps: int = 1
    phase: str = ""
    call: str = ""  # what the board was about to run
    seconds: float = 0  # from that point, or from the run's end, to the cut
    left: str = ""  # the release that was live after the boot: "old" or "new"
    went_back: bool = False  # the board did so by itself, and status said so
    error: str = ""


def phases_of(calls):
    """The phase that each call is in."""
    waiting = list(PHASES)[1:]
    phase, found = "upload", []
    for call in calls:
        found.append(phase)
        if waiting and any(words in call for words in PHASES[waiting[0]]):
            phase = waiting.pop(0)
    return found


class Series:
    def __init__(self, machine, rehearse=True):
        self.machine = machine
        self.old = machine.release("first")
        machine.passes("deploy", self.old)
        self.phases = []
        if rehearse:
            self._rehearse()

    def _rehearse(self):
        """Learn the calls of a deploy that has a release to prune, as each later one has."""
        self.machine.passes("deploy", self.machine.release("second"))
        self.old = self.machine.release("third")
        with self.machine.armed("rehearsal") as gate:
            self.machine.passes("deploy", self.old)
            self.calls = _calls(gate, ask=True)
        self.phases = phases_of(self.calls)
        assert set(self.phases) == set(PHASES), f"A deploy no longer has each phase: {self.calls}"

    def try_cut(self, seed, number):
        """The phases take turns. All else follows from the seed and the number."""
        chance = random.Random(f"{seed}-{number}")
        phase = [*PHASES, AFTERWARDS][number % (len(PHASES) + 1)]
        stops = [place + 1 for place, each in enumerate(self.phases) if each == phase]
        most = MOST_SECONDS_STILL if stops else MOST_SECONDS_AFTERWARDS
        # Short waits are the likelier, since they lose the most.
        seconds = round(most * chance.random() ** 2, 1)
        return self.cut_at(number, chance.choice(stops or [0]), seconds, chance.randrange(PAYLOAD_BYTES))

    def cut_at(self, number, stop, seconds, upload_bytes=0):
        """`stop` is the number or the words of the call before which the cut comes. With 0, it comes after the run."""
        outcome = Outcome(number, len(self.machine.apps), seconds=seconds)
        new = self.machine.release(f"v{number}")
        try:
            self._cut(outcome, new, stop, upload_bytes)
            self.machine.switch_on()
            self._judge(outcome, new)
            report = self.machine.passes("deploy", new)
            assert _live(report) == new.names, "The rerun did not make the new release live."
            self.old = new
        except AssertionError as error:
            outcome.error = str(error)
        return outcome

    def _cut(self, outcome, new, stop, upload_bytes):
        with self.machine.armed(new.version, stop, upload_bytes) as gate:
            controller = self.machine.start("deploy", new)
            deadline = time.monotonic() + PATIENCE_SECONDS
            while controller.poll() is None and not select.select([gate.stdout], [], [], 0.1)[0]:
                assert time.monotonic() < deadline, "The deploy hangs."
            if controller.returncode is None:
                calls = _calls(gate)
                outcome.phase, outcome.call = phases_of(calls)[-1], calls[-1][:80]
                time.sleep(outcome.seconds)
            else:
                assert controller.returncode == 0, f"The deploy failed with no cut: {new.report['reason']}"
                outcome.phase = AFTERWARDS
                time.sleep(outcome.seconds)
                _calls(gate, ask=True)
            self.machine.cut_power()
            has_passed = controller.wait(PATIENCE_SECONDS) == 0
            assert not has_passed or outcome.phase in ("confirmed", AFTERWARDS), "The deploy passed unconfirmed."

    def _judge(self, outcome, new):
        lives = {self._live_after_the_boot(app, new) for app in self.machine.apps}
        assert len(lives) == 1, "The apps did not switch as one."
        [live] = lives
        outcome.left = "new" if live is new else "old"
        if outcome.phase != "confirmed":  # where the confirmation may or may not have reached the disk
            assert (live is new) == (outcome.phase == AFTERWARDS), f"The {outcome.left} release is live."

        report = self.machine.passes("status", new)
        assert _live(report) == live.names
        found = {
            name: condition for stack in report["stacks"].values() for name, condition in stack["services"].items()
        }
        running = {name: "running" for app in self.machine.apps for name in self.machine.services_of(app)}
        assert found == running | ({"nightly": "scheduled"} if self.machine.apps == PRODUCT else {})
        outcome.went_back = any("rolled back by itself" in note for note in report["notes"])
        if outcome.phase == "unconfirmed" or live is new:
            assert outcome.went_back == (live is not new), f"status has the notes {report['notes']}."

    def _live_after_the_boot(self, app, new):
        found = self.machine.inspect(new.version, app)
        live = {f"releases/{each.names[app]}": each for each in (self.old, new)}.get(found.get("current"))
        assert live, f"current is neither the old release nor the new one: {found}"
        assert found == {
            "current": f"releases/{live.names[app]}",
            "files": live.digests[app],
            **dict.fromkeys(self.machine.services_of(app), " ".join(["active", *[live.version] * 3])),
            "data": hashlib.sha256(DATA).hexdigest(),
            "unsynced": "",
        }, f"After the boot, with {live.version} live: {found}"
        return live


def _live(report):
    return {name: stack["live"] for name, stack in report["stacks"].items()}


def _calls(gate, ask=False):
    if ask:
        gate.stdin.write(b"\n")
        gate.stdin.flush()
    lines = []
    while (line := gate.stdout.readline()) not in (b"end\n", b""):
        lines.append(line.decode().strip())
    return lines
