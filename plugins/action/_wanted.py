"""Find what is wanted for which targets, clone the apps that are in git, and say what the builder lacks."""

from __future__ import annotations

from ..module_utils.builder.requests import Describe, SetUpTarget
from ..module_utils.errors import CrossfleetError
from ..module_utils.toolchain.target import Target
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.adapter.vaulted_options import refuse_vaulted_options
from ..plugin_utils.building import armv6, built_in, checkouts, inputs, projects, texts, users
from ..plugin_utils.building.arguments import JobArguments
from ..plugin_utils.building.catalog import Catalog
from ..plugin_utils.building.progress import WANTS, Goal, Want
from ..plugin_utils.output import saved
from ..plugin_utils.output.topics import BOARD_WANTS, CANNOT_BUILD, BoardWants
from ..plugin_utils.schema.variables import BoardVariables, BuildVariables


class ActionModule(BuildAction[JobArguments]):
    ARGUMENTS = JobArguments

    def work(self, args: JobArguments) -> TaskResult:
        job = args.job
        variables = self.build_variables(job.builder, job.variables)
        refuse_vaulted_options(self._templar, [job.builder, *job.boards[:1]])
        catalog = users.extended(built_in.catalog(), variables)
        if job.library:
            users.require("The role's library", "library", [job.library.name], catalog.builds)
            wants = [Want(job.library.name, job.library.target)]
        elif saved.problems(job.output_dir):  # an earlier step has failed, so say that at once
            wants = []
        else:
            wants = self._of_boards(job.boards, variables, catalog)
            users.require(
                "crossfleet_stacks", "stack", [want.name for want in wants], [*catalog.stacks, *variables.apps]
            )
        if job.goal == Goal.SDKS:
            wants = _stacks_under(wants, variables)
        targets = sorted({want.target for want in wants})
        users.require("crossfleet_target", "target", targets, catalog.targets)
        self.record.put(WANTS, self.host, wants)
        apps = {
            want.name: variables.apps[want.name] for want in wants if want.name in variables.apps and not job.library
        }
        with self.task_environment():  # in check mode too, since the plan needs the files
            for name, app in apps.items():
                if app.git:
                    checkouts.fetch(name, app, job.output_dir)
        packages = [each for name, app in apps.items() for each in projects.builder_packages(name, app, job.output_dir)]
        packages += inputs.builder_packages(job.goal, wants, variables, catalog)
        is_ready = self._is_ready([catalog.targets[name] for name in targets], packages, variables)
        return {"targets": targets, "packages": sorted(set(packages)), "is_ready": is_ready}

    def _is_ready(self, targets: list[Target], packages: list[str], variables: BuildVariables) -> bool:
        """Whether the toolchain role would find nothing to do. It always looks at a user's own tools."""
        if not targets or any(target.is_own for target in targets):
            return not targets
        compilers = [f"g++-{target.triplet}" for target in targets]
        builder = self.ask(Describe(variables.cache_dir, [*built_in.toolchain_packages(), *compilers, *packages]))
        plans = [texts.setup_plan(target, builder) for target in targets]
        return not builder.missing and not any(self.ask(SetUpTarget(plan, only_look=True)).changed for plan in plans)

    def _of_boards(self, boards: list[str], variables: BuildVariables, catalog: Catalog) -> list[Want]:
        """Each stack and target once. A board with no known target needs nothing."""
        found = [self._of_board(name, variables, catalog) for name in boards] or [self._of_localhost(variables)]
        wants = [Want(stack, board.target) for board in found if board.target for stack in board.stacks]
        return list(dict.fromkeys(wants))

    def _of_board(self, name: str, variables: BuildVariables, catalog: Catalog) -> BoardWants:
        wants = self.record.get(BOARD_WANTS, name)
        if not (wants.target and wants.is_probed):
            return wants
        try:
            for stack in wants.stacks:
                armv6.check_wanted(stack, variables.apps.get(stack), catalog.targets[wants.target], catalog)
        except CrossfleetError as error:
            # The rest of the fleet carries on.
            self.record.put(CANNOT_BUILD, name, str(error))
            self.trouble(name, str(error))
            return BoardWants("", [])
        return wants

    def _of_localhost(self, variables: BuildVariables) -> BoardWants:
        given = self.host_variables("localhost", ["crossfleet_stacks", "crossfleet_target"])
        board = BoardVariables.read(given)
        are_apps_the_default = variables.apps and "crossfleet_stacks" not in given
        return BoardWants(board.target, list(variables.apps) if are_apps_the_default else board.stacks)


def _stacks_under(wants: list[Want], variables: BuildVariables) -> list[Want]:
    """With each app replaced by the stack that it uses."""
    names = {name: app.stack for name, app in variables.apps.items()}
    stacks = [Want(name, want.target) for want in wants if (name := names.get(want.name, want.name))]
    if wants and not stacks:
        raise CrossfleetError("The apps use no stack, so there is no SDK. Name a stack in crossfleet_stacks.")
    return list(dict.fromkeys(stacks))
