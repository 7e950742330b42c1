"""Ansible's display, as a command's TaskDisplay."""

from __future__ import annotations

from dataclasses import dataclass

from ansible.errors import AnsiblePromptInterrupt, AnsiblePromptNoninteractive
from ansible.utils.display import Display


@dataclass(frozen=True)
class AnsibleDisplay:
    display: Display

    def show(self, text: str, color: str | None = None) -> None:
        self.display.display(text, color=color)

    def warn(self, text: str) -> None:
        self.display.warning(text)

    def prompt(self, question: str) -> str:
        try:
            answer: bytes = self.display.prompt_until(question)
        except (AnsiblePromptNoninteractive, AnsiblePromptInterrupt):
            return ""
        return answer.decode(errors="replace")
