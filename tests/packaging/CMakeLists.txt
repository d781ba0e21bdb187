# Each way of adopting Weft, tried as a user would: from what `make dist` writes, in a folder outside the checkout.

function(add_packaging_step step fixtures)
    add_test(NAME packaging_${step} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${step})
    set_tests_properties(packaging_${step} PROPERTIES
        ENVIRONMENT "VERSION=${PROJECT_VERSION};XXHASH_HEADER=${WEFT_XXHASH_DIR}/xxhash.h"
        FIXTURES_REQUIRED "${fixtures}" ${ARGN})
endfunction()

add_packaging_step(unpack "" FIXTURES_SETUP unpacked)
add_packaging_step(clean_up "" FIXTURES_CLEANUP unpacked)
add_packaging_step(tarball_builds_and_installs unpacked FIXTURES_SETUP installed)

foreach(step
        fetch_content_brings_the_library_alone
        subdirectory_builds_without_threads_and_files
        missing_xxhash_is_fetched
        unreachable_xxhash_names_the_option
        old_xxhash_is_refused
        missing_zstd_matters_only_on_request
        installing_waits_for_the_locks_of_apt
        missing_tool_is_named_where_there_is_no_apt
        luarocks
        lua_finds_weft_in_the_executable
        drop_in_builds_with_gcc
        drop_in_builds_with_clang)
    add_packaging_step(${step} unpacked)
endforeach()

foreach(step
        find_package_gives_static_and_shared
        find_package_gives_add_ons_on_request
        yajl_and_zstd_are_found_without_pkg_config
        pkg_config_gives_static_and_shared
        project_without_c_links_weft
        command_and_lua_binding_are_installed
        shared_library_exports_the_api_alone
        headers_give_no_warnings
        headers_raise_the_c_standard
        headers_guard_compiler_extensions
        headers_avoid_the_macros_of_other_libraries
        old_preprocessor_of_msvc_is_named
        each_compiler_gets_its_own_flags
        static_program_links_only_what_it_calls
        mismatched_header_is_refused)
    add_packaging_step(${step} "unpacked;installed")
endforeach()

# Never built: it tells clang-tidy how the consumer's files are compiled.
file(GLOB consumer_sources CONFIGURE_DEPENDS consumer/*.c consumer/*.cpp)
add_library(packaging_consumer OBJECT EXCLUDE_FROM_ALL ${consumer_sources})
target_link_libraries(packaging_consumer PRIVATE weft::weft)
