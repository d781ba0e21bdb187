# Plants a desync. Both players must stop at its frame, and `weft diff` must name its field.
# Run with: cmake -DNETPLAY=<weft_netplay> -DWEFT=<weft> -P desync.cmake

function(expect status)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FROM;PRINTING")
    execute_process(COMMAND ${arg_FROM} RESULT_VARIABLE result OUTPUT_VARIABLE output)
    if(NOT result STREQUAL status)
        message(FATAL_ERROR "${arg_FROM} gave ${result}, not ${status}:\n${output}")
    endif()
    foreach(pattern IN LISTS arg_PRINTING)
        if(NOT output MATCHES "${pattern}")
            message(FATAL_ERROR "${arg_FROM} did not print \"${pattern}\":\n${output}")
        endif()
    endforeach()
endfunction()

file(REMOVE desync-1.weft desync-2.weft)
expect(1 FROM ${NETPLAY} --desync 500 PRINTING "player 1: desync in frame 500," "player 2: desync in frame 500,")
expect(1 FROM ${WEFT} diff desync-1.weft desync-2.weft PRINTING "Ship[^\n]*score")
