# The scale suite once more, with the default allocator behind the fixture's heap in place of malloc.

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_executable(scale_default_allocator ../test_scale.c default_heap.c)
    target_link_libraries(scale_default_allocator PRIVATE weft_test_support)
    target_link_options(scale_default_allocator PRIVATE LINKER:--wrap=heap_allocator)
    weft_warnings(scale_default_allocator)
    # In a sanitizer build the default allocator is malloc, and test_scale has covered that.
    if(NOT WEFT_SANITIZE)
        add_test(NAME scale_default_allocator COMMAND scale_default_allocator)
    endif()
endif()
