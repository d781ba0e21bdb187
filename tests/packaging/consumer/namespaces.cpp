// Types in namespaces, two of them with the same last name, and a loop that an exception leaves.
#include <weft/weft.h>

#include "check.h"

namespace physics {
struct Body {
    float mass;
};
WEFT_DECLARE_AS(Body, "physics.Body");
WEFT_DECLARE_TAG(Asleep);
} // namespace physics

namespace render {
struct Body {
    int32_t mesh, material;
};
} // namespace render
WEFT_DECLARE(render::Body);

static void wake_one_and_throw(weft_world *w) {
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(physics::Asleep)}}) {
        weft_remove(w, span->entities[0], physics::Asleep);
        throw span->count;
    }
}

int main() {
    weft_world *w = weft_world_create(nullptr);
    CHECK(weft_register_component(w, physics::Body, .fields = {WEFT_FIELD(physics::Body, mass, "float")}) == WEFT_OK);
    CHECK(weft_register_component(w, render::Body, .opaque = true) == WEFT_OK);
    CHECK(weft_register_component(w, physics::Asleep) == WEFT_OK);

    weft_entity e =
        weft_spawn(w, WEFT_VALUE(physics::Body, {2}), WEFT_VALUE(render::Body, {5, 6}), WEFT_DEFAULT(physics::Asleep));
    CHECK(weft_get(w, e, render::Body)->material == 6);
    {
        using namespace physics;
        CHECK(weft_get(w, e, Body)->mass == 2);
    }
    CHECK(weft_type_find(w, "physics.Body") && weft_type_find(w, "render::Body"));

    try {
        wake_one_and_throw(w);
    } catch (uint32_t) {
        CHECK(!weft_is_staging(w));
    }
    CHECK(!weft_has(w, e, physics::Asleep));
    weft_world_destroy(w);
}
