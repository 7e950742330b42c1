"""Whether a board's login has the groups, devices, cgroup controllers and units that its apps need."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping


def access_refusals(login: str, access: Mapping[str, str], needs: Mapping[str, list[str]]) -> list[str]:
    """`needs` has each app's groups and devices, and `access` the board's answer for each."""
    apps = {name: app for app, own in needs.items() for name in own}
    answers = {name: access.get(name, "") for name in apps}
    user = shlex.quote(login)
    return [_refusal(apps[name], name, answer, user) for name, answer in answers.items() if answer != "usable"]


def _refusal(app: str, name: str, answer: str, user: str) -> str:
    kind, _, subject = name.partition(":")
    if kind == "unit":
        return (
            f"The service.after of {app} names {subject}, and the board has no such unit. Correct it, or install that."
        )
    if kind == "controller":
        remedy = _controller_remedy(subject, answer)
        return f"The service of {app} has a limit that needs the cgroup controller {subject}. {remedy}"
    is_device = name.startswith("/")
    need = f"The app {app} needs {name if is_device else f'the group {name}'}"
    if found := re.fullmatch(r"needs (\w[\w.-]{0,31})", answer, re.ASCII):
        return f"{need}, and {user} lacks access. Run on the board: sudo usermod -aG {found[1]} {user} && sudo reboot"
    if answer.startswith("stale"):
        return f"{need}, and {user} was given access after logging in. Run on the board: sudo reboot"
    if not is_device:
        grant = f"sudo groupadd --system {name} && sudo usermod -aG {name} {user} && sudo reboot"
        return f"{need}, and the board has no such group. Run on the board: {grant}"
    if answer == "missing":
        return f"{need}, and the board has no such device. Connect it, or turn it on: on a Pi, in raspi-config."
    rule = f'KERNEL=="{name.rpartition("/")[2]}", OWNER="{user}"'
    grant = f"echo {shlex.quote(rule)} | sudo tee -a /etc/udev/rules.d/99-{app}.rules && sudo reboot"
    return f"{need}, which {user} may not read and write. Run on the board: {grant}"


def _controller_remedy(controller: str, answer: str) -> str:
    if answer == "withheld":
        return (
            "The board does not give that to a user's services. Remove the setting, or run on the board: "
            f"sudo systemctl edit user@.service, add Delegate={controller} under [Service], and reboot."
        )
    if answer == "disabled":
        return (
            f"The board's kernel has that turned off. Remove the setting or, on a Pi, add cgroup_enable={controller} "
            "to the line in cmdline.txt, and reboot."
        )
    return "The board has no cgroups of version 2 for a user's services. Remove the setting, or use Debian 11 or later."
