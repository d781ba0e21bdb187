# A front for CMake and scripts/. Each target works alone, and installs the Debian packages that it lacks.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL = $(JOBS)
export CTEST_PARALLEL_LEVEL = $(JOBS)

NEED = scripts/need.sh
CORE = gcc g++ cmake ninja-build pkg-config libxxhash-dev libjansson-dev
ALL = $(CORE) libcmocka-dev libsdl2-dev libenet-dev luajit lua-busted clang git python3

# $(call configure,FOLDER,OPTIONS) prepares build/FOLDER.
configure = cmake -S . -B build/$(1) -G Ninja --log-level=WARNING $(2)
CHECKED = -DCMAKE_BUILD_TYPE=Debug -DWEFT_TESTS=ON -DWEFT_WERROR=ON
CTEST = ctest --output-on-failure --no-tests=error --timeout 600

.PHONY: all demo play netplay bench test test-threads lint format clean

all:
	@$(NEED) $(CORE)
	$(call configure,release)
	cmake --build build/release

demo: PACKAGES =
play: PACKAGES = libsdl2-dev
netplay: PACKAGES = libenet-dev
demo play netplay:
	@$(NEED) $(CORE) $(PACKAGES)
	$(call configure,release,-DWEFT_EXAMPLES=ON)
	cmake --build build/release --target weft_$@
	@"$$(find build/release/examples -type f -name weft_$@)" $(ARGS)

bench:
	@$(NEED) $(CORE)
	$(call configure,bench,-DWEFT_BENCH=ON -DWEFT_PEERS="$(abspath $(PEERS))")
	cmake --build build/bench --target weft_bench
	ROWS="$(ROWS)" build/bench/bench/weft_bench

test:
	@$(NEED) $(ALL)
	$(call configure,test,$(CHECKED) -DWEFT_EXAMPLES=ON -DWEFT_SANITIZE=address$(COMMA)undefined)
	cmake --build build/test
	$(CTEST) --test-dir build/test $(if $(ONLY),-R '$(ONLY)')

test-threads:
	@$(NEED) $(CORE) libcmocka-dev
	$(call configure,tsan,$(CHECKED) -DWEFT_SANITIZE=thread)
	cmake --build build/tsan --target test_jobs
	$(CTEST) --test-dir build/tsan -R '^test_jobs$$'

lint:
	@$(NEED) $(ALL) clang-format clang-tidy lua-check shellcheck
	$(call configure,lint,$(CHECKED) -DWEFT_EXAMPLES=ON -DWEFT_BENCH=ON -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++)
	scripts/lint.sh build/lint $(FILES)

format:
	@$(NEED) clang-format git
	git ls-files -z -co --exclude-standard '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format -i

clean:
	rm -rf build

COMMA = ,
