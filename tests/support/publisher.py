"""A controller's steps for one board that pulls, run in this process, since a series of trials takes hundreds."""

from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.checks import CheckOptions
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.distribution import read_distribution
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.pulling.proofs import proof_of
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import builds, saved
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.history import read_history, write_history

from .actions import Tasks

POLICY = {"canaries": 0, "wave_size": "100%", "max_failures": "100%", "rollback_on_halt": False}


def vouch_for(output, stacks, version):
    """Keep the latest builds, and note them as passed on a board in the lab, which these trials do without."""
    read_distribution.cache_clear()
    history = read_history(output, "lab")
    history.target = "armhf"
    for stack in stacks:
        distribution = read_distribution(OutputFolder(output).manifest(stack, "armhf"))
        builds.keep(distribution.path, distribution.release, builds.Provenance(version))
        history.add_proofs([proof_of(distribution, CheckOptions())])
    write_history(output, history)


class Publisher:
    def __init__(self, folder, board, variables):
        self.folder, self.board, self.output = folder, board, folder / "out"
        self.variables = {"crossfleet_pull": True, "crossfleet_output_dir": str(self.output), **variables}

    def publish(self, anew=False):
        return self._result("publish", {**POLICY, "publish_anew": anew})

    def status(self):
        return self._result("read_reports", {})

    def _result(self, step, arguments):
        tasks = Tasks(self.folder, {self.board: self.variables}, {"boards": [self.board]})
        with tasks.as_this_run():
            saved.start_run(self.output, [self.board], step)
            arguments = {"step": step, "output_dir": self.output, "boards": [self.board], **arguments}
            done = tasks.run("_pull", arguments, host=self.board)
            assert not done.get("failed"), done["msg"]
            return saved.load_board(self.output, self.board)
