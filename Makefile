# `make` builds build/gfxbudget. docs/contributing.md lists the other targets.

# Not from the environment, where CI jobs and conda use this name for other things.
BUILD := build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
# Debian's own Python, which sees the python3-* packages.
PYTHON ?= /usr/bin/python3
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gfxbudget/tools/bin

PACKAGES := yaml-0.1 libcjson libcurl sqlite3 libpq zlib libzstd expat libzip libelf libpng
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -pthread -Iharness \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
# The C++ runtime demangles function names. Naming its file spares the build a C++ compiler.
LIBRARIES := $(shell pkg-config --libs $(PACKAGES)) -lunistring -l:libstdc++.so.6 -lm -pthread
# CI sets WERROR. A user's newer compiler may know more warnings, and must still build.
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wcast-qual -Wvla -Wundef \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings $(WERROR)

# $(call files,FOLDERS,GLOB) gives the files at any depth whose path ends in GLOB.
files = $(sort $(shell find $1 -type f -path '*/$2' ! -name '.*' ! -path 'tests/rig/*'))

SOURCES := $(filter-out harness/agent/% harness/tracer/%,$(call files,harness,*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
CLI_OBJECTS := $(filter $(BUILD)/harness/cli/%,$(OBJECTS))
ARCHIVE := $(BUILD)/libgfxbudget.a
AGENT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(call files,harness/agent,*.c))
AGENT := $(if $(AGENT_OBJECTS),$(BUILD)/gfxbudget-agent)
TRACER_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(call files,harness/tracer,*.c))
# The tracer needs the graphics APIs' headers. Without them, all but the host target still works.
TRACER_HEADERS := vulkan/vk_layer.h GL/glx.h EGL/egl.h
TRACER := $(shell $(CC) $(CPPFLAGS) $(TRACER_HEADERS:%=-include %) -E -xc /dev/null >/dev/null 2>&1 && \
	echo $(BUILD)/libgfxbudget-tracer.so)
EMBEDDED := $(sort $(wildcard devices/*.yaml ci/examples/*) $(call files,harness,assets/*))
NPM_TARBALL := $(BUILD)/generated/gfxbudget-1.0.0.tgz

UNIT_SOURCES := $(call files,tests,test_*.c)
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/fuzz_*.c))

.PHONY: all clean install uninstall dist deb quick test checked unit e2e fuzzers fuzz bench format
.PHONY: lint tidy lint-c lint-layers lint-shell lint-python
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/gfxbudget $(AGENT) $(TRACER)

$(BUILD)/gfxbudget: $(CLI_OBJECTS) $(ARCHIVE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# The Android target alone. It travels to AWS Device Farm's hosts with the libraries it links.
$(BUILD)/gfxbudget-agent: $(AGENT_OBJECTS) $(ARCHIVE)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(filter-out -lcurl -lsqlite3 -lpq,$(LIBRARIES))

# It is loaded into games, so it links the C library alone and takes no sanitizer.
TRACER_FLAGS = $(filter-out -fsanitize=%,$(CFLAGS)) -fPIC -fvisibility=hidden -pthread
$(BUILD)/libgfxbudget-tracer.so: $(TRACER_OBJECTS)
	$(CC) $(TRACER_FLAGS) $(LDFLAGS) -shared -Wl,-z,defs,-z,nodelete,-Bsymbolic -o $@ $^ -ldl

$(TRACER_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(TRACER_FLAGS) -MMD -MP -c -o $@ $<

$(ARCHIVE): $(filter-out $(CLI_OBJECTS),$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/harness/%.o: harness/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The folders are listed too, so that a removed file is noticed.
$(BUILD)/embedded_files.c: ci/embed $(EMBEDDED) $(sort $(dir $(EMBEDDED))) $(NPM_TARBALL)
	@sh ci/embed $(EMBEDDED) $(NPM_TARBALL) > $@

# AWS Device Farm wants one in each test package. The options make every build's the same.
$(NPM_TARBALL): harness/farm/aws/package.json
	@mkdir -p $(@D)
	@tar -czf $@ -C $(<D) --transform 's,^,package/,' --format=ustar --mtime=@0 --mode=644 \
		--owner=0 --group=0 --numeric-owner $(<F)

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c
	$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

# Packages

VERSION := $(shell sed -n 's/.*GFXBUDGET_VERSION "\(.*\)"/\1/p' harness/base/version.h)
ROOT = $(DESTDIR)$(PREFIX)
TRACER_PLACE := libexec/gfxbudget/libgfxbudget-tracer.so
# Each is "source:place under PREFIX", so that install and uninstall read one list.
PROGRAMS = $(BUILD)/gfxbudget:bin/gfxbudget ci/gfxbudget-ci:bin/gfxbudget-ci \
	$(AGENT:%=%:libexec/gfxbudget/gfxbudget-agent) $(TRACER:%=%:$(TRACER_PLACE))
DATA = $(BUILD)/gfxbudget.1:share/man/man1/gfxbudget.1 \
	$(BUILD)/gfxbudget.bash:share/bash-completion/completions/gfxbudget \
	$(foreach file,$(wildcard README.md LICENSE docs/*.* budgets/*.* devices/*.* schemas/*.* \
		ci/action.yml ci/examples/* ci/engines/*),$(file):share/doc/gfxbudget/$(file))

# `sudo make install` leaves these two to root, so they are removed before they are written.
$(BUILD)/gfxbudget.1: $(BUILD)/gfxbudget
	@rm -f $@
	$< manual > $@

$(BUILD)/gfxbudget.bash: $(BUILD)/gfxbudget
	@rm -f $@
	$< completion > $@

install: all $(BUILD)/gfxbudget.1 $(BUILD)/gfxbudget.bash
	@set -e; for pair in $(PROGRAMS); do install -D "$${pair%:*}" "$(ROOT)/$${pair##*:}"; done
	@set -e; for pair in $(DATA); do install -Dm644 "$${pair%:*}" "$(ROOT)/$${pair##*:}"; done
	@echo "installed $(ROOT)/bin/gfxbudget$(if $(TRACER),, without the host target's tracer)"

# The tracer is named even if the headers that built it have gone since.
uninstall:
	@set -e; for pair in $(PROGRAMS) $(TRACER_PLACE) $(DATA); do rm -f "$(ROOT)/$${pair##*:}"; done
	@for folder in "$(ROOT)/libexec/gfxbudget" "$(ROOT)/share/doc/gfxbudget"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done

# What is committed, so that no stray file of the checkout is published.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=gfxbudget-$(VERSION)/ -o $(BUILD)/gfxbudget-$(VERSION).tar.gz HEAD

deb:
	rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb/debian/gfxbudget PREFIX=/usr
	sh ci/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

# Tests

CORES = $(shell nproc)
export PYTHONPYCACHEPREFIX := $(abspath $(BUILD))/pycache

SANITIZERS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
CHECKED := BUILD=$(BUILD)/checked CFLAGS='$(SANITIZERS)' WERROR=-Werror
FUZZING := BUILD=$(BUILD)/fuzzing CC=clang CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link'

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -Itests -Wall $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(UNIT_TESTS): %: %.o $(SUPPORT_OBJECTS) $(ARCHIVE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LIBRARIES)

$(FUZZERS): %: %.o $(ARCHIVE)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

# Builds GOALS (by default the program) under the sanitizers, in $(BUILD)/checked.
checked:
	@$(MAKE) --no-print-directory $(CHECKED) $(GOALS)

unit: $(UNIT_TESTS)
	@status=0; for test in $^; do $$test || status=1; done; exit $$status

e2e: all checked
	$(PYTHON) -m pytest $(PYTEST_FLAGS) tests/e2e

# On the ordinary build, which is usually there already and starts faster than the sanitized one.
quick:
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES)) all unit
	GFXBUDGET=$(abspath $(BUILD))/gfxbudget $(PYTHON) -m pytest --quick -n $(CORES) \
		$(PYTEST_FLAGS) tests/e2e

fuzzers: $(FUZZERS)

fuzz:
	@$(MAKE) --no-print-directory $(FUZZING) fuzzers
	PYTHONPATH=tests $(PYTHON) tests/fuzz/run.py $(BUILD)/fuzzing/tests/fuzz $(FUZZ_FLAGS)

test:
	@$(MAKE) --no-print-directory checked GOALS='all unit'
	@$(MAKE) --no-print-directory fuzz FUZZ_FLAGS=--short
	@$(MAKE) --no-print-directory e2e

bench: all
	PYTHONPATH=tests $(PYTHON) tests/bench/run.py $(BENCH)

# Style

C_FILES := $(call files,harness tests,*.[ch])
TIDY_STAMPS := $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
SCRIPTS = $(shell grep -rlE '^\#!.*(/| )(ba)?sh$$' .ci ci tests)
# Ruff takes the place of its cache from the settings of the folder that it starts in.
RUFF = cd tests && PATH="$(TOOLS):$$PATH" ruff

# clang-tidy drops the flags that would list a file's headers, so the compiler lists them.
$(BUILD)/tidy/%.ok: % .clang-tidy Makefile
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) -Itests -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	clang-tidy --quiet $< -- $(LANGUAGE) -Itests 2>/dev/null
	@touch $@

lint: lint-c lint-shell lint-python

tidy: $(TIDY_STAMPS)

lint-c: tidy lint-layers
	@clang-format --dry-run --Werror $(C_FILES)

lint-layers: $(OBJECTS) $(AGENT_OBJECTS) $(TRACER_OBJECTS)
	sh ci/check-layers
	sh ci/check-circles harness $(BUILD)/harness

lint-shell:
	shellcheck $(SCRIPTS) harness/cli/assets/completion.bash

lint-python:
	$(RUFF) check
	$(RUFF) format --check

format:
	@clang-format -i $(C_FILES)
	$(RUFF) format

-include $(wildcard $(patsubst %.c,$(BUILD)/%.d,$(filter %.c,$(C_FILES)) embedded_files.c) \
	$(TIDY_STAMPS:.ok=.d))
