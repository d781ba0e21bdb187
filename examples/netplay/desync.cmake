# Plants a desync. Both players must stop at its frame, and `weft diff` must name its step and its field.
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

file(REMOVE desync-1.weft desync-2.weft player-1.weftrec player-2.weftrec)
expect(0 FROM ${NETPLAY} --frames 300)
expect(0 FROM ${WEFT} diff player-1.weftrec player-2.weftrec PRINTING "equal from step 0 to 300")
expect(1 FROM ${NETPLAY} --desync 500 PRINTING "player 1: desync in frame 500," "player 2: desync in frame 500,")
expect(1 FROM ${WEFT} diff desync-1.weft desync-2.weft PRINTING "Ship[^\n]*score")
expect(1 FROM ${WEFT} diff player-1.weftrec player-2.weftrec
    PRINTING "hashes differ: 501" "inputs were the same" "second was changed between steps 500 and 501")
