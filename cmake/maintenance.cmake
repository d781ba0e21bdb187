# Targets that are built only on request: weft_dist and weft_docs.

set(WEFT_OUTPUT_DIR ${PROJECT_BINARY_DIR} CACHE PATH "Where weft_dist and weft_docs put dist/ and docs/")

add_custom_target(weft_dist VERBATIM
    COMMAND python3 ${PROJECT_SOURCE_DIR}/scripts/dist.py
        ${PROJECT_VERSION} ${WEFT_XXHASH_DIR}/xxhash.h ${WEFT_OUTPUT_DIR}/dist)

configure_file(${CMAKE_CURRENT_LIST_DIR}/Doxyfile.in Doxyfile @ONLY)
add_custom_target(weft_docs VERBATIM
    COMMAND doxygen ${PROJECT_BINARY_DIR}/Doxyfile
    # The calls of the class that is furthest from weft::world must have reached its page.
    COMMAND grep -q ">register_component</a>" ${WEFT_OUTPUT_DIR}/docs/classweft_1_1world.html
    COMMAND ${CMAKE_COMMAND} -E echo "Wrote ${WEFT_OUTPUT_DIR}/docs/index.html"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
