file(GLOB parts CONFIGURE_DEPENDS *.c)
weft_add_example(weft_colony ${parts})
target_compile_definitions(weft_colony PRIVATE COLONY_PREFABS="${CMAKE_CURRENT_SOURCE_DIR}/prefabs")
weft_test_example(colony weft_colony)
