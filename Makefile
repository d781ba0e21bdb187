# A front for CMake and scripts/. Each target works alone, and installs the Debian packages that it lacks.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL = $(JOBS)
export CTEST_PARALLEL_LEVEL = $(JOBS)

NEED = scripts/need.sh
BUILD = gcc libc6-dev cmake ninja-build pkg-config libxxhash-dev
CORE = $(BUILD) g++ libyajl-dev libzstd-dev
TESTS = $(CORE) libcmocka-dev libjansson-dev python3
ALL = $(TESTS) libsdl2-dev libenet-dev luajit lua-busted clang git love luarocks libluajit-5.1-dev

# $(call configure,FOLDER,OPTIONS) prepares build/FOLDER.
configure = cmake -S . -B build/$(1) -G Ninja --log-level=WARNING -DWEFT_RECORDING=ON $(2)
CHECKED = -DCMAKE_BUILD_TYPE=Debug -DWEFT_TESTS=ON -DWEFT_WERROR=ON
BENCH = -DWEFT_BENCH=ON -DWEFT_PEERS="$(abspath $(PEERS))"
SANITIZERS = address,undefined
CONFIGURE_TESTS = $(call configure,test,$(CHECKED) -DWEFT_EXAMPLES=ON -DWEFT_BENCH=ON -DWEFT_SANITIZE=$(SANITIZERS))
CTEST = ctest --output-on-failure --no-tests=error --timeout 600
# What reads TECS runs in another folder, so the path is made absolute. Not every shell expands a ~ after the =.
TECS_PATH = $(if $(filter ~/%,$(firstword $(TECS))),$(subst ~/,$(HOME)/,$(TECS)),$(TECS))
WITH_TECS = TECS="$(if $(filter-out /%,$(firstword $(TECS_PATH))),$(CURDIR)/)$(TECS_PATH)"

.PHONY: all demo colony play netplay bench bench-lua test test-packaging test-scale test-threads test-model test-released
.PHONY: test-portable fuzz coverage typecheck lint format docs dist clean

all:
	@$(NEED) $(CORE)
	$(call configure,release)
	cmake --build build/release

play: PACKAGES = libsdl2-dev
netplay: PACKAGES = libenet-dev
demo colony play netplay:
	@$(NEED) $(CORE) $(PACKAGES)
	$(call configure,release,-DWEFT_EXAMPLES=ON)
	cmake --build build/release --target weft_$@
	@"$$(find build/release/examples -type f -name weft_$@)" $(ARGS)

bench:
	@$(NEED) $(CORE)
	$(call configure,bench,$(BENCH))
	cmake --build build/bench --target weft_bench
	ROWS="$(ROWS)" ROUNDS="$(ROUNDS)" build/bench/bench/weft_bench build/bench.json

bench-lua:
	@$(NEED) $(CORE) luajit
	$(call configure,bench,$(BENCH))
	$(WITH_TECS) ROWS="$(ROWS)" VARIANTS="$(VARIANTS)" ROUNDS="$(ROUNDS)" cmake --build build/bench --target weft_bench_lua

test:
	@$(NEED) $(ALL)
	$(CONFIGURE_TESTS)
	cmake --build build/test
	$(WITH_TECS) $(CTEST) --test-dir build/test $(if $(ONLY),-R '$(ONLY)',-E '^packaging_')

# These make builds of their own.
test-packaging:
	@$(NEED) $(ALL)
	$(CONFIGURE_TESTS)
	$(CTEST) --test-dir build/test -R '^packaging_.*$(ONLY)'

# The sanitizers replace the default allocator's mappings with malloc, so these run in a release build.
test-scale:
	@$(NEED) $(TESTS)
	$(call configure,scale,-DWEFT_TESTS=ON -DWEFT_WERROR=ON)
	cmake --build build/scale --target scale_default_allocator portable_growth portable_mappings
	$(CTEST) --test-dir build/scale -R '^(scale_default_allocator|portable_growth|portable_mappings)$$'

test-threads: THREADED = test_jobs|test_buffers|test_prefabs|test_concurrency|test_declared|test_inboxes|test_timing|test_via_jobs|test_binding_threads|test_recording
test-threads:
	@$(NEED) $(TESTS)
	$(call configure,tsan,$(CHECKED) -DWEFT_SANITIZE=thread)
	cmake --build build/tsan --target $(subst |, ,$(THREADED))
	$(CTEST) --test-dir build/tsan -R '^($(THREADED))$$'

test-model:
	@$(NEED) $(TESTS)
	$(call configure,model,-DWEFT_TESTS=ON)
	cmake --build build/model --target test_model
	build/model/tests/model/test_model $(or $(ARGS),100000000)

test-released:
	@$(NEED) $(TESTS) git luajit lua-busted
	scripts/released.sh '$(ONLY)'

test-portable:
	@$(NEED) $(BUILD)
	scripts/portable.sh $(PLATFORMS)

fuzz:
	@$(NEED) $(TESTS) clang libclang-rt-dev
	scripts/fuzz.sh $(ARGS)

# Only the cmocka suites count.
coverage:
	@$(NEED) $(TESTS) gcovr
	$(call configure,coverage,$(CHECKED) -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DWEFT_COVERAGE=ON)
	cmake --build build/coverage --target suites
	find build/coverage -name '*.gcda' -delete
	$(CTEST) --test-dir build/coverage -L suite
	gcovr -j $(JOBS) --filter src/ --filter addons/ --exclude src/lua/ build/coverage/CMakeFiles --txt \
		--html-details build/coverage/index.html --print-summary --fail-under-line 95 --fail-under-branch 90

typecheck: dist
	@$(NEED) $(CORE) clang
	scripts/typecheck.sh build/dist/drop-in/weft.c

lint:
	@$(NEED) $(ALL) clang-format clang-tidy lua-check shellcheck flake8
	$(call configure,lint,$(CHECKED) -DWEFT_EXAMPLES=ON $(BENCH) -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++)
	scripts/lint.sh build/lint $(FILES)

format:
	@$(NEED) clang-format git
	git ls-files -z -co --exclude-standard '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format -i

docs: PACKAGES = doxygen
dist: PACKAGES = python3 git
docs dist:
	@$(NEED) $(BUILD) $(PACKAGES)
	$(call configure,maintenance,-DWEFT_JSON=OFF -DWEFT_RECORDING=OFF -DWEFT_OUTPUT_DIR="$(CURDIR)/build")
	cmake --build build/maintenance --target weft_$@

clean:
	rm -rf build
