# `make lab` and `make test` need only make and sudo. scripts/setup installs the rest, and puts .venv on PATH.
SETUP := scripts/setup
SHELL_SCRIPTS = $(shell scripts/shell-files)

# Each scenario of molecule/ is in one tier, by what it needs. CONTRIBUTING.md says what that is.
TIER_lab := targets default models
TIER_sshd := bootstrap canary rollback board-down
TIER_projects := apps projects pi-projects languages bazel
TIER_systems := field-boards arm64-builder remote-builder
TIER_vm := fleet vm product pulling
TIER_stacks := armnn-classic inference armnn tensorflow
SCENARIOS := $(TIER_lab) $(TIER_sshd)
LONG_SCENARIOS := $(TIER_projects) $(TIER_systems) $(TIER_vm) $(TIER_stacks)

.PHONY: setup lab lab-down try-hardware init docs check test test-long test-hosts test-newest-ansible check-pins lock
.PHONY: ansible-lint ruff shellcheck mypy imports galaxy sanity reference reference-check unit integration integration-long molecule faults power-cuts
.PHONY: random-edits benchmark-installed-files
.PHONY: benchmark-app benchmark-boards benchmark-build benchmark-compute-library benchmark-fleet benchmark-instructions
.PHONY: benchmark-no-change benchmark-projects benchmark-pulling benchmark-python benchmark-renamed-folder benchmark-uploads

setup:
	@$(SETUP)

# Build, deploy to the emulated boards, and check. More options go in ARGS: make lab ARGS='-e crossfleet_stacks=hello'
lab:
	@[ -d .venv ] || cat scripts/first-run.txt
	@$(SETUP) --lab ansible-playbook site.yml -i inventories/lab $(ARGS)

# A starting inventory and an example app, in a new folder: make init DIR=~/counter
init: DIR ?= ../counter
init:
	@$(SETUP) ansible-playbook playbooks/init.yml -i inventories/lab -e '{"crossfleet_init_dir": "$(DIR)"}'

# On your own boards: make try-hardware ARGS='-i hosts.yml'
try-hardware:
	@$(SETUP) python scripts/try_hardware.py out/hardware $(ARGS)

lab-down:
	@$(SETUP) ansible-playbook playbooks/lab_down.yml -i inventories/mixed $(ARGS)

check:
	@$(SETUP) --dev $(MAKE) --no-print-directory ruff shellcheck mypy imports reference-check unit

test:
	@$(SETUP) --dev --boards $(MAKE) --no-print-directory check docs ansible-lint integration molecule

# It goes on where it was interrupted, and ends with a table.
# For one tier: make test-long TIER=projects. For some parts: make test-long PARTS='sanity test-vm'
ifdef TIER
test-long: PARTS ?= $(addprefix test-,$(or $(TIER_$(TIER)),$(error There is no tier $(TIER). CONTRIBUTING.md lists them)))
else
test-long: PARTS ?= galaxy sanity integration-long test-newest-ansible $(addprefix test-,$(LONG_SCENARIOS)) test-hosts
endif
test-long:
	@$(SETUP) --dev --boards python scripts/test_long.py $(PARTS)

# One scenario of molecule/, as in: make test-field-boards
test-%:
	$(SETUP) --dev --boards $(if $(filter bazel,$*),--bazel) molecule test --no-command-borders --scenario-name $(subst -,_,$*)

# The README's first commands on stand-ins for other systems. It needs sudo. ARGS='-k cloud_image' picks one.
test-hosts:
	$(SETUP) --dev --boards pytest tests/hosts $(ARGS)

# The unit tests, and one run of site on an emulated board.
test-newest-ansible:
	$(SETUP) --dev --boards scripts/newest-ansible pytest --numprocesses=auto tests/newest_ansible tests/unit $(ARGS)

# Downloads every pinned file from each of its origins.
check-pins:
	PYTHONPATH=.collections $(SETUP) python scripts/check_pins.py $(ARGS)

ansible-lint:
	$(SETUP) --dev ansible-lint

ruff:
	$(SETUP) --dev ruff check
	$(SETUP) --dev ruff format --check

shellcheck:
	@$(SETUP) --dev shellcheck $(SHELL_SCRIPTS)

mypy:
	MYPYPATH=.collections $(SETUP) --dev mypy --package ansible_collections.crossfleet.arm.plugins
	MYPYPATH=.collections:tests $(SETUP) --dev mypy --follow-imports=silent $(wildcard benchmarks/*.py benchmarks/wheels/*.py scripts/*.py recipes/*/files/*.py)

imports:
	PYTHONPATH=. $(SETUP) --dev lint-imports --no-cache

galaxy:
	$(SETUP) --dev antsibull-changelog lint
	$(SETUP) --dev check-jsonschema --builtin-schema vendor.github-workflows .github/workflows/test.yml
	$(SETUP) --dev scripts/as-published import

sanity:
	$(SETUP) --dev scripts/as-published sanity

# The manual as a site with search, in out/site. It fails on a broken link.
docs:
	$(SETUP) --dev python scripts/site_pages.py out/site-pages
	$(SETUP) --dev zensical build --clean --strict

lock:
	$(SETUP) --dev uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate requirements-dev.txt -o requirements-lock.txt

reference:
	PYTHONPATH=.collections $(SETUP) --dev python scripts/render_reference.py

reference-check:
	PYTHONPATH=.collections $(SETUP) --dev python scripts/render_reference.py --check

unit:
	$(SETUP) --dev pytest --numprocesses=auto tests/unit

integration:
	$(SETUP) --dev --boards pytest --numprocesses=2 --dist=loadfile -m 'not long' tests/integration $(ARGS)

integration-long:
	$(SETUP) --dev --boards --bazel pytest --numprocesses=2 --dist=loadfile -m long tests/integration $(ARGS)

molecule:
	$(SETUP) --dev --boards $(MAKE) --no-print-directory --jobs=2 --output-sync $(addprefix test-,$(SCENARIOS))

faults:
	$(SETUP) --dev --boards python benchmarks/faults.py $(ARGS)

random-edits:
	PYTHONPATH=.collections:tests $(SETUP) --dev --bazel python benchmarks/random_edits.py $(ARGS)

power-cuts:
	$(SETUP) --dev python benchmarks/power_cuts.py $(ARGS)

benchmark-fleet:
	$(SETUP) --dev --boards python benchmarks/fleet.py $(ARGS)

benchmark-pulling:
	$(SETUP) --dev --boards python benchmarks/pulling.py $(ARGS)

# FOLDER must be new, and the lab running.
benchmark-build: FOLDER ?= out/build-benchmark
benchmark-build:
	PYTHONPATH=.collections:tests $(SETUP) --dev python benchmarks/cold_build.py $(FOLDER)
	PYTHONPATH=.collections:tests $(SETUP) --dev python benchmarks/same_library.py $(FOLDER)
	PYTHONPATH=.collections:tests $(SETUP) --dev python benchmarks/warm_build.py $(FOLDER)

benchmark-compute-library: FOLDER ?= out/compute-library-benchmark
benchmark-compute-library:
	PYTHONPATH=.collections:tests $(SETUP) --dev python benchmarks/compute_library.py $(FOLDER)

benchmark-instructions: FOLDER ?= out/instructions-benchmark
benchmark-instructions:
	PYTHONPATH=.collections:tests $(SETUP) --dev --boards python benchmarks/instructions.py $(FOLDER) $(ARGS)

# The same table in milliseconds, from your own boards: make benchmark-boards ARGS='-i hosts.yml'
benchmark-boards: FOLDER ?= out/boards-benchmark
benchmark-boards:
	PYTHONPATH=.collections:tests $(SETUP) --dev python benchmarks/boards.py $(FOLDER) $(ARGS)

benchmark-no-change:
	PYTHONPATH=.collections:tests $(SETUP) --dev --lab python benchmarks/no_change.py $(ARGS)

# It needs rsync and zstd. For Arm NN, after benchmark-build: ARGS='--changed out/build-benchmark/changed'
benchmark-uploads:
	PYTHONPATH=.collections:tests $(SETUP) --dev --lab python benchmarks/uploads.py $(ARGS)

benchmark-renamed-folder:
	PYTHONPATH=.collections:tests $(SETUP) --dev --boards python benchmarks/renamed_folder.py $(ARGS)

benchmark-installed-files:
	PYTHONPATH=.collections:tests $(SETUP) --dev python benchmarks/installed_files.py

benchmark-app:
	PYTHONPATH=.collections:tests $(SETUP) --dev --lab python benchmarks/app_edit.py
	PYTHONPATH=.collections:tests $(SETUP) --dev --boards python benchmarks/python_edit.py

benchmark-python: FOLDER ?= /var/tmp/crossfleet-python
benchmark-python:
	PYTHONPATH=.collections:tests $(SETUP) --dev --lab python benchmarks/python_apps.py $(FOLDER) $(ARGS)

# As root, on a throwaway machine.
benchmark-projects: FOLDER ?= /var/tmp/crossfleet-projects
benchmark-projects:
	PYTHONPATH=.collections:tests $(SETUP) --dev --lab python benchmarks/debian_projects.py $(FOLDER) $(ARGS)
