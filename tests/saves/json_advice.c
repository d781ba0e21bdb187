/* What a designer is told about a wrong text: the first cause, in their own terms, with a way out that works. */
#include "tanks.h"

#define WITH_CHILD(components) "{'entities': [{'id': 'r'}, {'id': 'a', 'components': {" components "}}]}"

TEST(misspelt_parent_is_an_unknown_type_and_no_second_root) {
    assert_bad_prefab(f, WITH_CHILD("'weft_childof': {'target': 'r'}"), WEFT_ERROR_MISSING,
                      "entity \"a\", weft_childof: the type is unknown");
}
