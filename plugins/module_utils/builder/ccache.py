"""ccache, set up so that an object from its cache is the one that the compiler would make.

Its direct and depend modes cannot see a new header that hides another, so each file is preprocessed every time. The
preprocessor's output alone is not enough either. Two small scripts add what it lacks.
"""

from __future__ import annotations

import shlex
import shutil
from pathlib import Path

from ..files import replacing
from . import slots

# It goes by the name ccache. What is not preprocessed never passes the other script, and so is not cached.
_LAUNCH = """#!/usr/bin/env bash
for word in "$@"; do
    case $word in
    *.s | *.i | *.ii | assembler | -xassembler | *cpp-output | -fpreprocessed) export CCACHE_DISABLE=1 ;;
    esac
done
exec @CCACHE@ "$@"
"""

# ccache puts it before the preprocessor, and hashes its output. If it fails, the file is compiled without the cache.
# The output has no macros and no columns, which debug symbols do have. So the flags, and the hash of each file that
# was read, are added to it. The assembler's .incbin and .include read files that nothing here can follow.
# The output itself gives way to its hash, or ccache would look at a file for each of its thousands of line markers.
_PREPROCESS = r"""#!/usr/bin/env bash
set -e -o pipefail
output=/proc/$$/fd/1 # before ccache 4.6
flags=()
previous=
for word in "$@"; do
    if [ "$previous" = -o ]; then output=$word; else flags+=("$word"); fi
    previous=$word
done
"$@"
hashes=$(LC_ALL=C awk -F '"' '
    /^# [0-9]+ "/ {
        if ((NR == 1 || $NF ~ /^ 1/) && $2 !~ /^</ && !seen[$2]++) print $2
        next
    }
    NR == 1 || /^#pragma GCC pch_|inc(" *")?bin|INCBIN|\.(include|INCLUDE)[^A-Za-z0-9_]/ { exit 1 }
' "$output" | xargs -d '\n' b2sum --)
text=$(b2sum <"$output")
printf '%s\n' "$text" "${flags[@]}" "$hashes" >"$output"
"""


def launcher(cache: Path) -> Path:
    """What a build runs in place of ccache. Its folder goes on the PATH."""
    return cache / "bin/ccache"


def _preprocessor(cache: Path) -> Path:
    return cache / "bin/crossfleet-preprocess"


def prepare(cache: Path) -> None:
    real = shlex.quote(shutil.which("ccache") or "/usr/bin/ccache")
    scripts = {launcher(cache): _LAUNCH.replace("@CCACHE@", real), _preprocessor(cache): _PREPROCESS}
    for path, text in scripts.items():
        with replacing(path) as scratch:
            scratch.write_text(text)
            scratch.chmod(0o755)


def variables(cache: Path, compiler: str) -> dict[str, str]:
    """`compiler` is a hash of its versions. These settings beat those of the builder's own ccache.conf."""
    return {
        "CCACHE_DIR": str(cache / "ccache"),
        "CCACHE_TEMPDIR": str(cache / "ccache/tmp"),
        "CCACHE_COMPILERCHECK": f"string:{compiler}",
        "CCACHE_NODIRECT": "1",
        "CCACHE_NODEPEND": "1",
        "CCACHE_CPP2": "1",
        "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime",  # only the build itself writes its files
        "CCACHE_PREFIX_CPP": str(_preprocessor(cache)),
        "CCACHE_PREFIX": str(slots.launcher(cache)),
    }
