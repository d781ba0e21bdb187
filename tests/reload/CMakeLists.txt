# Two versions of one game module, each with its own static copy of Weft, and the host that swaps them.

weft_add_test(test_reload host.c)
target_link_libraries(test_reload PRIVATE ${CMAKE_DL_LIBS})

foreach(version 1 2)
    add_library(reload_game_${version} MODULE game.c)
    target_compile_definitions(reload_game_${version} PRIVATE VERSION=${version})
    target_link_libraries(reload_game_${version} PRIVATE weft::static)
    weft_warnings(reload_game_${version})
    target_compile_definitions(test_reload PRIVATE GAME_${version}="$<TARGET_FILE:reload_game_${version}>")
    add_dependencies(test_reload reload_game_${version})
endforeach()
