"""Making each kind of order from what is wanted and the board's facts, and putting one in words. All of it is pure."""

from __future__ import annotations

from collections.abc import Mapping

from ...module_utils.errors import some_of
from .admission import guards_for
from .checks import CheckOptions, ordered_checks
from .distribution import Distribution
from .order import Guard, Hooks, Order, OrderedCheck, OrderedStack, OrderKind
from .profile import Profile
from .revisions import release_of, settings_of
from .state import StackState

States = Mapping[str, StackState]


def deploy_order(
    profile: Profile, distributions: list[Distribution], states: States, options: CheckOptions, keep: int
) -> Order:
    guards = [guard for each in distributions for guard in guards_for(each.manifest.needs)]
    guards += [Guard("access", (name,), name) for app in profile.apps.values() for name in app.access]
    stacks = [
        OrderedStack(
            each.stack,
            each.revision,
            keep,
            each.version,
            _lineage_to_note(each, states[each.stack]),
            each.settings.watch if each.settings else None,
            ordered_checks(each, each.revision, options, states[each.stack]) if options.run_checks else [],
        )
        for each in distributions
    ]
    return Order(OrderKind.DEPLOY, _in_starting_order(stacks, profile), list(dict.fromkeys(guards)), profile.hooks)


def going_back_order(kind: OrderKind, revisions: Mapping[str, str], profile: Profile) -> Order:
    """A rollback or an undo. An empty revision leaves its stack with no release live."""
    stacks = [OrderedStack(stack, revision) for stack, revision in revisions.items()]
    return Order(kind, _in_starting_order(stacks, profile), hooks=profile.hooks)


def verify_order(live: list[Distribution], states: States, options: CheckOptions, drifted: set[str]) -> Order:
    stacks = []
    for each in live:
        revision = states[each.stack].revision
        checks = ordered_checks(each, revision, options, None)
        stacks.append(OrderedStack(each.stack, revision, checks=checks, is_trusted=each.stack not in drifted))
    return Order(OrderKind.VERIFY, stacks)


def service_order(states: States, wanted: str, profile: Profile, only: str = "") -> Order:
    """The services are to be "started", "stopped" or "restarted". Of the hooks, only the health check runs."""
    stacks = [OrderedStack(stack, state.revision) for stack, state in states.items() if state.services]
    health_check = Hooks(health_check=profile.hooks.health_check, timeout=profile.hooks.timeout)
    stacks = _in_starting_order(stacks, profile)
    return Order(OrderKind.SERVICE, stacks, hooks=health_check, service_state=wanted, only_service=only)


def remove_order(stacks: list[str], *, with_data: bool) -> Order:
    return Order(OrderKind.REMOVE, [OrderedStack(stack) for stack in stacks], with_data=with_data)


def describe(order: Order, states: States) -> str:
    """For check mode: the order, with what each part of it means for this board."""
    sentences = [f"Would {_aim(order, stack, states[stack.stack])}." for stack in order.stacks]
    if order.guards:
        sentences.append(f"The board must have {', '.join(guard.description for guard in order.guards)}.")
    if order.hooks.commands:
        sentences.append(f"The hooks are {', '.join(order.hooks.commands)}.")
    return " ".join(sentences)


def _in_starting_order(stacks: list[OrderedStack], profile: Profile) -> list[OrderedStack]:
    """Each comes after the apps that it uses and those in its services' `after`, and otherwise keeps its place."""
    earlier = {
        name: {*app.settings.earlier_apps, *app.uses} - {name} for name, app in profile.apps.items() if app.settings
    }
    waiting = {each.stack: each for each in stacks}
    ordered = []
    while waiting:
        ready = [name for name in waiting if not waiting.keys() & earlier.get(name, set())]
        ordered.append(waiting.pop((ready or list(waiting))[0]))  # none is ready in a circle, which systemd breaks too
    return ordered


def _aim(order: Order, stack: OrderedStack, state: StackState) -> str:
    name, release = stack.stack, release_of(stack.revision)
    match order.kind:
        case OrderKind.DEPLOY:
            return f"deploy {name} {release}{_in_brackets(stack.version)}: {'; '.join(_parts_of_deploy(stack, state))}"
        case OrderKind.ROLLBACK | OrderKind.UNDO:
            return f"roll {name} back to {release or 'no release'}"
        case OrderKind.VERIFY:
            return f"check {name} {release}"
        case OrderKind.SERVICE:
            return f"have {order.only_service or 'the service'} of {name} {order.service_state}"
        case OrderKind.PRUNE:
            return f"keep {stack.keep} releases of {name}"
        case OrderKind.REMOVE:
            return f"remove {name}, and {'its data too' if order.with_data else 'keep its data'}"


def _parts_of_deploy(stack: OrderedStack, state: StackState) -> list[str]:
    release, settings = release_of(stack.revision), settings_of(stack.revision)
    is_live = state.is_at(stack.revision)
    checks = [each.check.name + _in_brackets(_remark(each, state)) for each in stack.checks]
    parts = {
        "upload the release": release not in state.releases,
        "look for drift": release in state.releases and not (release == state.live and state.untouched),
        "upload its settings": bool(settings) and settings not in state.settings,
        "repair it": is_live and state.needs_repair,
        f"check {some_of(checks)}": bool(checks),
        f"make it live in place of {state.last_good or 'no release'}": not is_live,
        f"watch its service for {stack.watch} s": not is_live and stack.watch is not None,
        f"keep {stack.keep} releases": True,
    }
    return [words for words, applies in parts.items() if applies]


def _remark(check: OrderedCheck, state: StackState) -> str:
    if not check.is_plain:
        return "judged by the controller"
    return "passed before" if state.has_passed(check.key) else ""


def _in_brackets(text: str) -> str:
    return f" ({text})" if text else ""


def _lineage_to_note(distribution: Distribution, state: StackState) -> str:
    """Several commits can give one release. The board keeps the newest, or the one that brings other settings."""
    own, noted = distribution.lineage, state.lineages.get(distribution.release)
    if not own or own == noted:
        return ""
    brings_settings = distribution.release == state.live and distribution.revision != state.revision
    return own.text() if not noted or noted.is_older_than(own) or brings_settings else ""
