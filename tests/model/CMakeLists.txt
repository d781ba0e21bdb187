# The model is a library, so that the fuzzer of call sequences can play its episodes too.
add_library(weft_model STATIC
    buffer_calls.c buffers.c callbacks.c cascades.c cast.c choose.c chosen_ids.c clones.c compare.c conditions.c
    copies.c empty_archetypes.c episode.c filters.c inboxes.c jobs.c lists.c loops.c notices.c out_of_memory.c
    perform.c placeholders.c plan.c prefab_calls.c prefab_scenes.c prefabs.c reference.c rules.c schedule.c sorting.c
    spawns.c states.c system_calls.c ticks.c tools.c trace.c trackers.c trees.c turns.c upkeep.c via.c visits.c work.c)
target_link_libraries(weft_model PUBLIC weft_test_support)
weft_warnings(weft_model)
if(WEFT_SANITIZE MATCHES "fuzzer")
    # Only Weft's own branches should guide the search.
    target_compile_options(weft_model PRIVATE -fno-sanitize=fuzzer-no-link)
endif()

weft_add_test(test_model main.c)
target_link_libraries(test_model PRIVATE weft_model)
# A sanitizer that aborts lets the test name the episode, and keeps the report of a bad address to itself.
set_tests_properties(test_model PROPERTIES ENVIRONMENT
    "ASAN_OPTIONS=abort_on_error=1:handle_segv=2;UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1")
