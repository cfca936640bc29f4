# Shortcuts for CMake and Ninja.
#
#   make                 build build/tetwave
#   make demo            install what is missing, build for this machine alone, and run an example
#   make packages        install what the build needs
#   make test            install what is missing, build, and run the tests
#   make test-slow       the same for the long tests
#   make test-sanitize   test the readers of meshes and cases under the address and undefined-behaviour sanitizers
#   make test-installs   install from a wheel, a git URL, cmake --install and a .deb, and run jobs from each
#   make bench           build, and time every feature; BENCH='kernels --orders 4' chooses
#   make lint            check formatting, and run the static analysers
#   make clean           remove the build folder
#
# Options go to CMake, which remembers them: make CMAKE_FLAGS=-DTETWAVE_CUDA=OFF

BUILD ?= build
CMAKE_FLAGS ?=
PYTHON ?= python3

CONFIGURE = cmake -S . -G Ninja
CTEST = ctest --parallel $(shell nproc) --output-on-failure --no-tests=error

# The demo's options hold until the next full build, and never replace those of a finished one.
HOST_ONLY = $(BUILD)/host-only
GPU_FLAGS = $(if $(shell nvidia-smi -L 2>/dev/null | grep '^GPU'),-DTETWAVE_CUDA_ARCHITECTURES=native,-DTETWAVE_CUDA=OFF)
HOST_FLAGS = $(if $(wildcard $(BUILD)/tetwave),,-DTETWAVE_ISAS=native $(GPU_FLAGS))
FULL_FLAGS = $(if $(wildcard $(HOST_ONLY)),-UTETWAVE_ISAS -UTETWAVE_CUDA -UTETWAVE_CUDA_ARCHITECTURES)

# The argument says whether the tests are built.
define configure_full
$(CONFIGURE) -B $(BUILD) $(FULL_FLAGS) -DTETWAVE_TESTS=$(1) $(CMAKE_FLAGS) \
  || { echo 'If a program or a library is missing, "make packages" installs it.' >&2; exit 1; }
@rm -f $(HOST_ONLY)
endef

SANITIZED = tests/base tests/mesh tests/case

.PHONY: all demo packages test test-slow test-sanitize test-installs bench lint clean test-packages test-programs
.NOTPARALLEL:
.SILENT:

all:
	$(call configure_full,OFF)
	cmake --build $(BUILD)

demo: packages
	$(if $(HOST_FLAGS),mkdir -p $(BUILD) && touch $(HOST_ONLY))
	$(CONFIGURE) -B $(BUILD) $(HOST_FLAGS) -DTETWAVE_TESTS=OFF $(CMAKE_FLAGS)
	cmake --build $(BUILD) --target tetwave
	$(BUILD)/tetwave run examples/cavity/cavity.yaml

packages:
	scripts/install-packages build

test-packages:
	scripts/install-packages build test

test-programs: test-packages
	$(call configure_full,ON)
	cmake --build $(BUILD)

test: test-programs
	$(CTEST) --test-dir $(BUILD) --label-exclude slow

test-slow: test-programs
	$(CTEST) --test-dir $(BUILD) --label-regex slow

test-sanitize: test-packages
	$(CONFIGURE) -B $(BUILD)/sanitize -DTETWAVE_SANITIZE=ON -DTETWAVE_ISAS=baseline -DTETWAVE_CUDA=OFF $(CMAKE_FLAGS)
	cmake --build $(BUILD)/sanitize --target $(SANITIZED:%=%/all)
	set -e; for folder in $(SANITIZED); do $(CTEST) --test-dir $(BUILD)/sanitize/$$folder --label-exclude slow; done

test-installs: test-programs
	scripts/install-packages installs
	scripts/check-installs $(BUILD)

bench: all
	$(PYTHON) -B -m bench --program $(BUILD)/tetwave $(BENCH)

lint:
	scripts/install-packages build test lint
	$(call configure_full,ON)
	scripts/lint $(BUILD)

clean:
	rm -rf $(BUILD)
