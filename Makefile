# Every target sets up what it needs in .venv. `make` lists the targets.
# PARTS=ID,...|all chooses parts, and ARGS='...' passes further options to the command.

PYTHON ?= python3
SUBMISSION ?= solution
# These reach the commands through the environment, so that a path may hold spaces and quotes.
export SUBMISSION SUBMISSIONS OUT DIR SEED PARTS COPIES

# Without bytecode, each of the many short processes would compile the kit anew.
unexport PYTHONDONTWRITEBYTECODE

BIN := .venv/bin
# pip would call it a conflict that `make grade` leaves out the staff commands' libraries.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-warn-conflicts
SEARCHLAB := $(BIN)/searchlab
OPTIONS = $(if $(PARTS),--parts "$$PARTS") $(ARGS)
UNITS = $(shell $(BIN)/python -c 'from autograder.assignment import *; \
	print(*(id for id, part in load_assignment(packaged_root()).settings.parts.items() \
	if not part.enabled))')
# The clone's seed is published, so zips are built from a private copy with a secret one.
# Once that copy exists, it is also what grades.
COURSE = $$(test -d private-course && echo --course private-course)
COURSE_IF_MADE := $(if $(wildcard private-course),course)
GRADING_NEEDS := autograder/staff/packaging/files/grading.txt

.PHONY: help install course grade batch golden template audit handout gradescope quiz init new-term \
	check test test-quick test-windows lint fingerprints bench mutation seeds

help:
	@sed -n 's/^\([a-z-]*\):.*## /make \1 /p' Makefile

install: .venv/.staff ## - put every staff command in .venv/bin/searchlab

grade: .venv/.packages $(COURSE_IF_MADE) ## [SUBMISSION=path] - grade a folder or zip (default: the reference)
	@$(SEARCHLAB) grade "$$SUBMISSION" $(COURSE) $(OPTIONS)

batch: .venv/.staff $(COURSE_IF_MADE) ## SUBMISSIONS=path [OUT=dir] - grade a class
	@$(SEARCHLAB) batch "$${SUBMISSIONS:?name them: make batch SUBMISSIONS=path}" \
		--out "$${OUT:-dist/grades}" $(COURSE) $(OPTIONS)

golden: .venv/.staff ## - regenerate the golden files
	@$(SEARCHLAB) golden $(OPTIONS)

template: .venv/.staff ## - regenerate the template from the solution
	@$(SEARCHLAB) template $(OPTIONS)

audit: .venv/.staff ## - grade known right and wrong submissions
	@$(SEARCHLAB) audit $(OPTIONS)

course: .venv/.staff ## - make private-course/, or carry this clone's edits to it
	@$(BIN)/python -m autograder.staff.private_course "$$PARTS"

handout: course ## [OUT=zip|page.html] - build what students download, or its web page alone
	@$(SEARCHLAB) handout --out "$${OUT:-dist/handout.zip}" $(COURSE) $(OPTIONS)

gradescope: course ## [OUT=zip] - build what Gradescope takes, and its handout.zip beside it
	@$(SEARCHLAB) gradescope --out "$${OUT:-dist/gradescope.zip}" $(COURSE) $(OPTIONS)
	@$(SEARCHLAB) handout --out "$$(dirname "$${OUT:-dist/gradescope.zip}")/handout.zip" \
		$(COURSE) $(OPTIONS)

quiz: course ## COPIES=N [OUT=dir] - write a quiz on paper, and its key
	@$(SEARCHLAB) quiz --copies "$${COPIES:?say how many: make quiz COPIES=30}" \
		--out "$${OUT:-dist/quiz}" $(COURSE) $(OPTIONS)

init: .venv/.staff ## DIR=path - make a course's own copy
	@$(SEARCHLAB) init "$${DIR:?name a folder: make init DIR=path}"

new-term: .venv/.staff $(COURSE_IF_MADE) ## [SEED=text] - archive this term and draw new hidden problems
	@$(SEARCHLAB) new-term $(if $(SEED),--seed="$$SEED") $(COURSE) $(OPTIONS)

check: lint test ## - all that CI runs: lint, the tests, the generated files and the audits
	$(SEARCHLAB) template --check
	$(SEARCHLAB) golden --check --parts all
	$(SEARCHLAB) audit
	for unit in $(UNITS); do $(SEARCHLAB) audit --parts $$unit || exit; done

test: .venv/.dev ## - run the kit's own tests
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

test-quick: .venv/.dev ## - run the tests that are not marked slow
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m 'not slow' $(ARGS)

test-windows: .venv/.dev ## [WINDOWS_PYTHON=3.14] - run the handout and a batch under Wine
	$(BIN)/python -m pytest tests/under_wine.py $(ARGS)

lint: .venv/.dev ## - check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

fingerprints: .venv/.staff ## - record how each known mistake behaves on its battery
	$(BIN)/python -m autograder.staff.recorder $(ARGS)

bench: .venv/.bench ## - measure speed and memory
	$(BIN)/python -m benchmarks.bench $(ARGS)

mutation: .venv/.mutation ## - grade mutants of the reference
	$(BIN)/python -m benchmarks.mutation $(ARGS)

seeds: .venv/.staff ## - audit the hidden problems of 20 seeds
	$(BIN)/python -m benchmarks.seeds $(OPTIONS)

# Each of these files records an install that finished.
.venv/.grading: pyproject.toml $(GRADING_NEEDS) autograder/staff/pytest_entry.py
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
		{ echo "searchlab needs Python 3.10 or newer: make PYTHON=/path/to/python" >&2; exit 1; }
	@echo "Setting up .venv" >&2
	@test -x $(BIN)/pip || "$(PYTHON)" -m venv .venv
	@$(INSTALL) --requirement $(GRADING_NEEDS) vermin
	@$(INSTALL) --no-deps --editable .
	@touch $@

.venv/.packages: .venv/.grading assignment.toml
	@$(BIN)/python -m autograder.staff.packaging.requirements > $@.txt
	@test ! -s $@.txt || $(INSTALL) --requirement $@.txt
	@touch $@

.venv/.staff: .venv/.grading | .venv/.packages
	@$(INSTALL) --editable .
	@touch $@

.venv/.dev .venv/.bench .venv/.mutation: .venv/.%: .venv/.grading | .venv/.packages
	@$(INSTALL) --editable '.[$*]'
	@touch $@
