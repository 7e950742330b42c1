"""Where Python lies in a release. A prefix for a build or for tests is laid out like its `python`."""

PREFIX = "python"
SITE = "lib/python3/dist-packages"  # where Debian's Python looks, whatever its version
INTERPRETER = f"{PREFIX}/bin/python3"
SCRIPTS = "app"  # the project's folder, if it is no package or a program is one of its scripts
