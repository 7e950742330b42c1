"""The one schema of all that users and we write: variables, recipes, stacks, targets, apps, models and checks."""

from __future__ import annotations

from pathlib import Path

COLLECTION = Path(__file__).resolve().parents[3]
