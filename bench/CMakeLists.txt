# The benchmark. It takes in whichever peers are installed under WEFT_PEERS, and builds neither.

if(NOT (WEFT_JSON AND WEFT_RECORDING) OR BUILD_SHARED_LIBS)
    message(FATAL_ERROR "WEFT_BENCH measures the static libraries, and needs WEFT_JSON and WEFT_RECORDING.")
endif()

set(WEFT_PEERS "" CACHE PATH "A prefix with include/flecs.h and lib/libflecs.a, include/entt, or both")
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c weft/*.c weft/*.cpp raw/*.c ../examples/arena/game/*.c)
add_executable(weft_bench ${sources})
target_compile_definitions(weft_bench PRIVATE _DEFAULT_SOURCE
    ARENA_PREFABS="${PROJECT_SOURCE_DIR}/examples/arena/prefabs")
target_link_libraries(weft_bench PRIVATE weft::recording weft::json weft::static weft::deterministic Threads::Threads m)
# On some processors a short loop is a third slower where it crosses a cache line, which any edit could bring about.
target_compile_options(weft_bench PRIVATE -falign-loops=64)
weft_warnings(weft_bench)

# Builds one library's version of the program whose compiling is timed, so that the results can be compared.
function(weft_bench_program library)
    add_executable(weft_bench_program_${library} ${ARGN} ${library}/program/main.cpp)
    weft_warnings(weft_bench_program_${library})
    if(WEFT_PEERS)
        target_include_directories(weft_bench_program_${library} SYSTEM PRIVATE ${WEFT_PEERS}/include)
    endif()
    set(programs ${programs} --${library} $<TARGET_FILE:weft_bench_program_${library}> PARENT_SCOPE)
endfunction()

set(programs "")
set(headers $<TARGET_PROPERTY:weft::static,INTERFACE_INCLUDE_DIRECTORIES>)
weft_bench_program(weft)
target_link_libraries(weft_bench_program_weft PRIVATE weft::static)

if(WEFT_PEERS)
    list(APPEND headers ${WEFT_PEERS}/include)
    target_include_directories(weft_bench SYSTEM PRIVATE ${WEFT_PEERS}/include)
    if(EXISTS ${WEFT_PEERS}/include/flecs.h AND EXISTS ${WEFT_PEERS}/lib/libflecs.a)
        file(GLOB sources CONFIGURE_DEPENDS flecs/*.c)
        target_sources(weft_bench PRIVATE ${sources})
        # The header has to lay out its structs as the release library does, whatever the build type.
        target_compile_definitions(weft_bench PRIVATE BENCH_HAS_FLECS FLECS_NDEBUG)
        target_link_libraries(weft_bench PRIVATE ${WEFT_PEERS}/lib/libflecs.a m)
        weft_bench_program(flecs EXCLUDE_FROM_ALL)
        target_compile_definitions(weft_bench_program_flecs PRIVATE FLECS_NDEBUG)
        target_link_libraries(weft_bench_program_flecs PRIVATE ${WEFT_PEERS}/lib/libflecs.a Threads::Threads m)
    endif()
    if(EXISTS ${WEFT_PEERS}/include/entt/entt.hpp)
        file(GLOB sources CONFIGURE_DEPENDS entt/*.cpp)
        target_sources(weft_bench PRIVATE ${sources})
        target_compile_definitions(weft_bench PRIVATE BENCH_HAS_ENTT ENTT_DISABLE_ASSERT)
        weft_bench_program(entt EXCLUDE_FROM_ALL)
    endif()
endif()

add_custom_target(weft_bench_compile
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile_time.py ${PROJECT_BINARY_DIR}/compile_time.json
        --compiler ${CMAKE_CXX_COMPILER} --include "${headers}" ${programs}
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

if(WEFT_TESTS)
    add_test(NAME bench_checksums COMMAND weft_bench --check)
endif()
