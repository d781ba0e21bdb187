# Two versions of one game module, each with its own static copy of Weft, and the host that swaps them: in C and in C++.

# The host finds the versions under the macros <NAME>_1 and <NAME>_2.
function(add_versions host name source)
    string(TOUPPER ${name} macro)
    target_link_libraries(${host} PRIVATE ${CMAKE_DL_LIBS})
    foreach(version 1 2)
        set(module reload_${name}_${version})
        add_library(${module} MODULE ${source})
        target_compile_definitions(${module} PRIVATE VERSION=${version})
        target_link_libraries(${module} PRIVATE weft::static)
        weft_warnings(${module})
        target_compile_definitions(${host} PRIVATE ${macro}_${version}="$<TARGET_FILE:${module}>")
        add_dependencies(${host} ${module})
    endforeach()
endfunction()

weft_add_test(test_reload host.c)
add_versions(test_reload game game.c)

weft_add_test(test_reload_cpp plugin_host.cpp)
add_versions(test_reload_cpp plugin plugin.cpp)
