# The benchmark. It takes in whichever peers are installed under WEFT_PEERS, and builds neither.

set(WEFT_PEERS "" CACHE PATH "A prefix with include/flecs.h and lib/libflecs.a, include/entt, or both")
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c weft/*.c raw/*.c)
add_executable(weft_bench ${sources})
target_compile_definitions(weft_bench PRIVATE _DEFAULT_SOURCE)
target_link_libraries(weft_bench PRIVATE weft::static weft::deterministic Threads::Threads m)
# On some processors a short loop is a third slower where it crosses a cache line, which any edit could bring about.
target_compile_options(weft_bench PRIVATE -falign-loops=64)
weft_warnings(weft_bench)

if(WEFT_PEERS)
    target_include_directories(weft_bench SYSTEM PRIVATE ${WEFT_PEERS}/include)
    if(EXISTS ${WEFT_PEERS}/include/flecs.h AND EXISTS ${WEFT_PEERS}/lib/libflecs.a)
        file(GLOB sources CONFIGURE_DEPENDS flecs/*.c)
        target_sources(weft_bench PRIVATE ${sources})
        # The header has to lay out its structs as the release library does, whatever the build type.
        target_compile_definitions(weft_bench PRIVATE BENCH_HAS_FLECS FLECS_NDEBUG)
        target_link_libraries(weft_bench PRIVATE ${WEFT_PEERS}/lib/libflecs.a m)
    endif()
    if(EXISTS ${WEFT_PEERS}/include/entt/entt.hpp)
        file(GLOB sources CONFIGURE_DEPENDS entt/*.cpp)
        target_sources(weft_bench PRIVATE ${sources})
        target_compile_definitions(weft_bench PRIVATE BENCH_HAS_ENTT ENTT_DISABLE_ASSERT)
    endif()
endif()

if(WEFT_TESTS)
    add_test(NAME bench_checksums COMMAND weft_bench --check)
endif()
