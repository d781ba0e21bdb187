# Sets WEFT_VERSION from the header, the one place that states it.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../include/weft/base.h WEFT_VERSION REGEX "^#define WEFT_VERSION_")
list(TRANSFORM WEFT_VERSION REPLACE "[^0-9]" "")
list(JOIN WEFT_VERSION . WEFT_VERSION)
