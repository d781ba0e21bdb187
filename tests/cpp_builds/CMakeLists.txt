# How <weft/weft.hpp> builds: under each compiler, standard and set of flags, whichever this build itself uses.

function(add_cpp_build step)
    foreach(compiler IN LISTS ARGN)
        string(REPLACE ++ xx name cpp_builds_${step}_${compiler})
        add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${step} ${compiler} $<TARGET_FILE:weft_shared>)
    endforeach()
endfunction()

foreach(step
        every_standard_gives_no_warning
        whole_api_runs_optimised
        runs_without_exceptions
        builds_beside_the_macros_of_other_libraries
        older_standard_is_told_which_it_needs
        each_mistake_gives_one_error)
    add_cpp_build(${step} g++ clang++)
endforeach()

add_cpp_build(modules_share_a_world clang++)
foreach(step
        headers_make_no_unique_symbol_and_no_initialiser
        modules_of_two_compilers_share_a_world
        modules_pass_the_odr_check_of_lto
        modules_pass_the_odr_check_of_asan)
    add_cpp_build(${step} g++)
endforeach()

# Never built: they tell clang-tidy how these files are compiled.
add_library(cpp_builds OBJECT EXCLUDE_FROM_ALL
    whole_api.cpp c_macros.cpp mistakes.cpp modules/host.cpp modules/module.cpp)
target_compile_definitions(cpp_builds PRIVATE MODULE=library)
target_link_libraries(cpp_builds PRIVATE weft::weft)
add_library(cpp_builds_bare OBJECT EXCLUDE_FROM_ALL no_exceptions.cpp)
target_compile_options(cpp_builds_bare PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(cpp_builds_bare PRIVATE weft::weft)
