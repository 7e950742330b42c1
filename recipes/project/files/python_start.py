"""What a release's Python runs at each start."""

import os
import site
import sys


def prepare() -> None:
    sys.dont_write_bytecode = True  # a release is never changed
    # These are for the board's own Python. A release that uses that one is a virtual environment.
    if sys.prefix == sys.base_prefix:
        sys.path[:] = [folder for folder in sys.path if folder != site.USER_SITE]
    # Or a service's lines would reach the journal 8 kB at a time.
    if "JOURNAL_STREAM" in os.environ and hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(line_buffering=True)


prepare()
