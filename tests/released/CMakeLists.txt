# The programs of the release RELEASE, unpacked in SOURCE, built against the Weft that is installed in INSTALLED.
# scripts/released.sh configures this folder alone.

cmake_minimum_required(VERSION 3.21)
if(TARGET weft::weft)
    # Never built: it tells clang-tidy how the file is compiled.
    add_library(released_skip OBJECT EXCLUDE_FROM_ALL skip.c)
    target_link_libraries(released_skip PRIVATE weft_test_base)
    return()
endif()

project(released C)
enable_testing()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
# What ISO C forbids is an error. Other warnings are not, because a struct that has grown gives some where a program
# lists its members by position.
add_compile_options(-pedantic-errors)

find_package(weft ${RELEASE} REQUIRED COMPONENTS json PATHS ${INSTALLED} NO_DEFAULT_PATH)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TOOLS REQUIRED IMPORTED_TARGET cmocka jansson)

set(corrections ${CMAKE_CURRENT_SOURCE_DIR}/${RELEASE}.txt)
set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS ${corrections})

# Sets `corrected` to the names that the list of corrections has under a suite.
function(find_corrected suite)
    file(STRINGS ${corrections} lines REGEX "^${suite}: ")
    list(TRANSFORM lines REPLACE "^${suite}: " "")
    set(corrected "${lines}" PARENT_SCOPE)
endfunction()

# A test that is listed as corrected has to fail, so that the list hides nothing else.
function(add_failing_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES WILL_FAIL ON)
endfunction()

file(GLOB support ${SOURCE}/tests/support/*.c)
add_library(support OBJECT ${support} skip.c)
target_include_directories(support PUBLIC ${SOURCE}/tests)
target_compile_definitions(support PUBLIC WEFT_TEST_DATA="${SOURCE}/tests/data")
target_link_libraries(support PUBLIC weft::json weft::weft weft::deterministic PkgConfig::TOOLS Threads::Threads m)
target_link_options(support PUBLIC LINKER:--wrap=enlist_test)

function(add_suite suite)
    add_executable(${suite} ${ARGN})
    target_link_libraries(${suite} PRIVATE support)
    find_corrected(${suite})
    list(JOIN corrected "," skipped)
    add_test(NAME ${suite} COMMAND ${CMAKE_COMMAND} -E env SKIP=,${skipped}, $<TARGET_FILE:${suite}>)
    foreach(test IN LISTS corrected)
        add_failing_test(corrected_${suite}_${test} ${CMAKE_COMMAND} -E env $<TARGET_FILE:${suite}> ${test}*)
    endforeach()
endfunction()

file(GLOB suites ${SOURCE}/tests/test_*.c)
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_suite(${name} ${suite})
endforeach()

# files.c is left out: it stands in for the system calls that one release happened to make.
file(GLOB saves ${SOURCE}/tests/saves/*.c)
list(FILTER saves EXCLUDE REGEX "/files.c$")
add_suite(test_saves ${saves})
foreach(folder sweeps model)
    file(GLOB sources ${SOURCE}/tests/${folder}/*.c)
    add_suite(test_${folder} ${sources})
endforeach()
target_compile_options(test_model PRIVATE -O1)

add_executable(portable ${SOURCE}/tests/portable/main.c ${SOURCE}/tests/portable/scene.c)
target_link_libraries(portable PRIVATE weft::weft weft::deterministic)
add_test(NAME golden_hashes COMMAND portable ${SOURCE}/tests/data/version1.weft)
add_test(NAME weft_command COMMAND sh ${SOURCE}/tests/saves/command.sh ${INSTALLED}/bin/weft ${SOURCE}/tests/data)

file(GLOB topics ${SOURCE}/examples/topics/*.c)
foreach(topic IN LISTS topics)
    cmake_path(GET topic STEM name)
    add_executable(example_${name} ${topic})
    target_link_libraries(example_${name} PRIVATE weft::weft weft::deterministic m)
    add_test(NAME example_${name} COMMAND example_${name})
endforeach()

set(lua ${CMAKE_COMMAND} -E chdir ${SOURCE}/bindings/luajit
    ${CMAKE_COMMAND} -E env "LUA_PATH=${INSTALLED}/share/lua/5.1/?.lua$<SEMICOLON>$<SEMICOLON>")
add_test(NAME lua_example COMMAND ${lua} luajit example.lua)
find_corrected(lua_specs)
list(TRANSFORM corrected PREPEND --filter-out= OUTPUT_VARIABLE filters)
# The rockspec is a file of the repository, and its name holds the version.
add_test(NAME lua_specs COMMAND ${lua} busted --lua=luajit --filter-out=rockspec ${filters})
foreach(spec IN LISTS corrected)
    string(MAKE_C_IDENTIFIER ${spec} name)
    add_failing_test(corrected_lua_${name} ${lua} busted --lua=luajit --filter=${spec})
endforeach()
