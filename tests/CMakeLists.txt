# Each test_<topic>.c or .cpp is one cmocka executable, linked with Weft and everything in support/.

if(NOT (WEFT_JSON AND WEFT_RECORDING AND WEFT_FILES AND WEFT_THREADS))
    message(FATAL_ERROR "WEFT_TESTS needs WEFT_JSON, WEFT_RECORDING, WEFT_FILES and WEFT_THREADS. The packaging tests "
        "make their own builds without them.")
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
# A reader of JSON that is independent of the one under test.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_package(Threads REQUIRED)

add_library(weft_test_base INTERFACE)
target_include_directories(weft_test_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(weft_test_base INTERFACE WEFT_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(weft_test_base INTERFACE
    weft::json weft::recording weft::weft weft::deterministic
    PkgConfig::JANSSON PkgConfig::CMOCKA Threads::Threads m)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(weft_test_support STATIC ${support_sources})
target_link_libraries(weft_test_support PUBLIC weft_test_base)
weft_warnings(weft_test_support)

add_custom_target(suites)

# Adds one cmocka executable, and a test of the same name, from the given sources.
function(weft_add_test name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE weft_test_support)
    weft_warnings(${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS suite)
    add_dependencies(suites ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS test_*.c test_*.cpp)
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    weft_add_test(${name} ${suite})
endforeach()

# A test that needs more than one file has a folder and a CMakeLists.txt of its own.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
