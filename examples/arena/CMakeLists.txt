pkg_check_modules(WEFT_SDL2 ${needed} IMPORTED_TARGET sdl2>=2.0.20)
if(NOT WEFT_SDL2_FOUND)
    return()
endif()

file(GLOB parts CONFIGURE_DEPENDS game/*.c view/*.c)
add_library(arena STATIC app.c past.c ${parts})
target_link_libraries(arena PUBLIC weft::json weft::recording weft::weft weft::deterministic PkgConfig::WEFT_SDL2)
target_compile_definitions(arena PUBLIC ARENA_PREFABS="${CMAKE_CURRENT_SOURCE_DIR}/prefabs")
weft_warnings(arena)

weft_add_example(weft_play main.c)
target_link_libraries(weft_play PRIVATE arena)

if(WEFT_TESTS)
    weft_add_example(example_arena test.c)
    target_link_libraries(example_arena PRIVATE arena)
    weft_test_example(arena example_arena)
endif()
