pkg_check_modules(WEFT_ENET ${needed} IMPORTED_TARGET libenet)
if(NOT WEFT_ENET_FOUND)
    return()
endif()

weft_add_example(weft_netplay duel.c link.c main.c match.c stream.c)
target_link_libraries(weft_netplay PRIVATE PkgConfig::WEFT_ENET)
target_compile_definitions(weft_netplay PRIVATE _POSIX_C_SOURCE=200809L)

weft_test_example(netplay weft_netplay --frames 3600 --latency 100 --loss 5)
weft_test_example(netplay_bad_link weft_netplay --frames 300 --latency 500 --loss 60)
if(TARGET weft_cli)
    weft_test_example(netplay_desync ${CMAKE_COMMAND} -DNETPLAY=$<TARGET_FILE:weft_netplay>
        -DWEFT=$<TARGET_FILE:weft_cli> -P ${CMAKE_CURRENT_SOURCE_DIR}/desync.cmake)
endif()
if(WEFT_TESTS)
    # They all write the same two recordings.
    get_directory_property(tests TESTS)
    set_tests_properties(${tests} PROPERTIES RESOURCE_LOCK netplay_recordings)
endif()
