"""The steps of the role `builder`, other than the module `distribution`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import build, farm, store, wants


class ActionModule(Action):
    COMMANDS = {
        "examine": build.examine,
        "look_ahead": build.look_ahead,
        "start_worker": farm.start_worker,
        "join_worker": farm.join_worker,
        "stop_worker": farm.stop_worker,
        "library": build.build_library,
        "sdks": build.export_sdks,
        "gather_sources": build.gather_sources,
        "require_every_board": wants.require_every_board,
        "prune_store": store.prune_store,
    }
