# The weft command, run as its users run it. tests/saves/command.sh has `info`, `convert` and plain `diff` of saves.

if(NOT (TARGET weft_cli AND TARGET weft::recording AND UNIX))
    return()
endif()

add_executable(command_files files.c)
target_link_libraries(command_files PRIVATE weft::recording)

# The same command on a clock and a terminal that a test controls, and as it is built without weft::recording.
add_executable(command_on_fake_os fake_os.c)
target_include_directories(command_on_fake_os PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(command_on_fake_os PRIVATE weft_cli_core weft_cli_recordings)
add_executable(command_without_recordings ${PROJECT_SOURCE_DIR}/cli/no_recordings.c ${PROJECT_SOURCE_DIR}/cli/os.c)
target_link_libraries(command_without_recordings PRIVATE weft_cli_core)

foreach(target command_files command_on_fake_os command_without_recordings)
    weft_warnings(${target})
endforeach()

set(files ${CMAKE_CURRENT_BINARY_DIR}/files)
file(MAKE_DIRECTORY ${files})
add_test(NAME weft_command_files COMMAND command_files WORKING_DIRECTORY ${files})
set_tests_properties(weft_command_files PROPERTIES FIXTURES_SETUP command_files)

function(add_command_test script program)
    add_test(NAME weft_command_${script} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh
        $<TARGET_FILE:${program}> ${files} ${PROJECT_SOURCE_DIR}/tests/data)
    set_tests_properties(weft_command_${script} PROPERTIES FIXTURES_REQUIRED command_files)
endfunction()

foreach(script options show filters recordings desyncs)
    add_command_test(${script} weft_cli)
endforeach()
add_command_test(progress command_on_fake_os)
add_command_test(without_recordings command_without_recordings)
