"""Note which packages a board's live releases carry. What goes wrong is noted too: the listing reports it."""

from __future__ import annotations

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import NoArguments, TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.fleet.audit import live_releases
from ..plugin_utils.fleet.session import BoardSession
from ..plugin_utils.output.audits import AUDITS, BoardAudit


class ActionModule(FleetAction[NoArguments]):
    ARGUMENTS = NoArguments

    def work(self, args: NoArguments) -> TaskResult:
        profile = self.own_profile()
        session = BoardSession(self.board(), profile, self.record, 0, self._tell_of_host, profile.new_result())
        try:
            audit = BoardAudit(self.host, live_releases(session))
        except CrossfleetError as error:
            audit = BoardAudit(self.host, fault=" ".join(str(error).split()))
        self.record.put(AUDITS, self.host, audit)
        return {}
