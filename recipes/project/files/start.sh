# shellcheck shell=sh
# Sourced by each launcher, once it has set CROSSFLEET_RELEASE.

# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/.crossfleet/relocation.sh"
# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/env.sh"

# A deploy has relocated it. One that was unpacked or moved by hand is relocated at its first start.
is_ready() {
    is_relocated "$CROSSFLEET_RELEASE" || (
        flock 9
        is_relocated "$CROSSFLEET_RELEASE" || relocate "$CROSSFLEET_RELEASE" "$CROSSFLEET_RELEASE"
    ) 9<"$CROSSFLEET_RELEASE/.crossfleet/relocated" 2>/dev/null
    is_relocated "$CROSSFLEET_RELEASE"
}

# start PROGRAM ARGUMENT...: a release that cannot be relocated still starts, through the loader.
start() {
    if is_ready || ! grep -qzxF "${1#"$CROSSFLEET_RELEASE"/}" "$CROSSFLEET_RELEASE/.crossfleet/linked"; then
        exec "$@"
    fi
    exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$@"
}
