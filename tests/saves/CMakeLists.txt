# Saves, their JSON form, their files and the weft command.

add_library(weft_test_saves STATIC saves.c sample.c sample2.c)
target_link_libraries(weft_test_saves PUBLIC weft_test_support)
target_include_directories(weft_test_saves SYSTEM PRIVATE ${WEFT_XXHASH_DIR})
weft_warnings(weft_test_saves)

if(NOT WEFT_FILES)
    return()
endif()

weft_add_test(test_saves main.c
    round_trips.c refusals.c payloads.c migration.c damage.c instantiate.c documents.c sync.c version1.c
    version2.c schemas.c reals.c scratch.c)
target_link_libraries(test_saves PRIVATE weft_test_saves)
weft_add_test(test_save_buffers main.c buffers.c buffer_migration.c)
target_link_libraries(test_save_buffers PRIVATE weft_test_saves)

if(TARGET weft_json)
    weft_add_test(test_save_json main.c json_text.c json.c json_numbers.c json_limits.c json_memory.c)
    target_link_libraries(test_save_json PRIVATE weft_test_saves)
    weft_add_test(test_save_json_buffers main.c json_text.c json_buffers.c)
    target_link_libraries(test_save_json_buffers PRIVATE weft_test_saves)
    weft_add_test(test_save_json_prefabs main.c json_text.c tanks.c json_prefabs.c json_overrides.c json_labels.c
        json_hooks.c json_advice.c)
    target_link_libraries(test_save_json_prefabs PRIVATE weft_test_saves)
    weft_add_test(test_save_sparse main.c json_text.c sparse.c)
    target_link_libraries(test_save_sparse PRIVATE weft_test_saves)
    weft_add_test(test_save_inboxes main.c json_text.c inboxes.c inbox_histories.c)
    target_link_libraries(test_save_inboxes PRIVATE weft_test_saves)
    # Few systems have locales with other decimal points compiled. Without them, the test that needs them is skipped.
    set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
    file(MAKE_DIRECTORY ${locales})
    foreach(locale de_DE ps_AF)
        if(NOT EXISTS ${locales}/${locale}.UTF-8/LC_NUMERIC)
            execute_process(COMMAND localedef -i ${locale} -f UTF-8 ${locales}/${locale}.UTF-8 OUTPUT_QUIET ERROR_QUIET)
        endif()
    endforeach()
    set_tests_properties(test_save_json PROPERTIES ENVIRONMENT LOCPATH=${locales})
endif()

# Only calls from a static library can be wrapped, and these are glibc's names for them.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT BUILD_SHARED_LIBS)
    weft_add_test(test_save_files files.c)
    target_link_libraries(test_save_files PRIVATE weft_test_saves)
    foreach(call open64 stat64 fstat64 access readlink flock fchmod ftruncate64 fsync rename write read)
        target_link_options(test_save_files PRIVATE LINKER:--wrap=${call})
    endforeach()
endif()

if(TARGET weft_cli AND UNIX)
    add_test(NAME weft_command
        COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:weft_cli> ${PROJECT_SOURCE_DIR}/tests/data)
endif()
