// Names, registration, and sharing types with C.
#include "game.hpp"

namespace physics {
struct Body {
    float mass = 1;
};
struct Shape {
    struct Corner {
        int x;
    };
};
WEFT_STRUCT(Joint, { float angle = 90; });
} // namespace physics

namespace render {
struct Body {
    float glow = 2;
};
WEFT_STRUCT(Joint, { float shine; });
} // namespace render

namespace {
struct Hidden {};
} // namespace

struct Lamp {
    int watts;
};
WEFT_REFLECT(Lamp, watts);

namespace game {

template <class T> struct Box {
    T value;
    friend WEFT_REFLECT(Box, value);
};
template <int> struct Mark {};
WEFT_NAME(Box<float>, "FloatBox");

enum class Team : uint8_t { red, blue };
struct Bare {
    int x;
};

struct Handle {
    std::unique_ptr<int> number = std::make_unique<int>(3);
};
WEFT_DECLARE_RELOCATABLE(Handle);

CPP_TEST(a_type_goes_by_its_qualified_name) {
    struct Local {};
    assert_string_equal(world.type<physics::Body>()->name, "physics::Body");
    assert_string_equal(world.type<physics::Shape::Corner>()->name, "physics::Shape::Corner");
    assert_string_equal(world.type<Team>()->name, "game::Team");
    assert_string_equal(world.type<Hidden>()->name, "Hidden");
    assert_string_equal(world.type<Local>()->name, "Local");
    assert_string_equal(world.type<Box<float>>()->name, "FloatBox");
    assert_string_equal(world.type<physics::Joint>()->name, "Joint");
    [&] {
        struct InLambda {};
        assert_string_equal(world.type<InLambda>()->name, "InLambda");
    }();
}

CPP_TEST(structs_of_one_name_in_two_namespaces_are_two_components) {
    entity e = world.spawn(physics::Body{5});
    CHECK(!world.has<render::Body>(e));
    world.add<render::Body>(e);
    CHECK(world.get<physics::Body>(e)->mass == 5 && world.get<render::Body>(e)->glow == 2);
}

CPP_TEST(two_types_under_one_name_are_refused_by_every_call) {
    entity e = world.spawn(physics::Joint{});
    CHECK(world.get<physics::Joint>(e)->angle == 90);
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "called Joint", world.get<render::Joint>(e));
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "called Joint", world.set(e, render::Joint{1}));
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "called Joint", world.spawn(render::Joint{1}));
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "called Joint", world.register_component<render::Joint>());
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "called Joint", (void)world.query<render::Joint>());
    {
        struct Twin {};
        world.add<Twin>(e);
    }
    struct Twin {};
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "called Twin", world.has<Twin>(e));

    weft::world other;
    CHECK(other.has<render::Joint>(other.spawn(render::Joint{1})));
}

CPP_TEST(a_type_that_c_registered_is_adopted_with_its_options) {
    entity e = world.spawn();
    world.add<::Health, ::Shield, ::Frozen>(e);
    CHECK(world.get<::Health>(e)->points == FULL_HEALTH && !world.is_enabled<::Shield>(e));
    CHECK(weft_has(world.raw(), e.id(), ::Frozen) && world.query<::Health, ::Frozen>().count() == 1);
    weft_set(world.raw(), e.id(), ::Position, {1, 2});
    CHECK(world.get<::Position>(e)->y == 2);
}

CPP_TEST(a_c_type_of_the_same_name_and_size_but_other_fields_is_refused) {
    weft_type lamp{"Lamp"};
    weft_type_desc desc{&lamp};
    desc.fields[0] = {"watts", "float"};
    assert_ok(weft_register_raw(world.raw(), &desc));
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "called Lamp", world.spawn(Lamp{60}));

    weft::world other;
    desc.fields[0] = {"watts", "int"};
    assert_ok(weft_register_raw(other.raw(), &desc));
    CHECK(other.get<Lamp>(other.spawn(Lamp{60}))->watts == 60);
}

CPP_TEST(a_type_without_a_lasting_name_works_but_is_not_hashed_or_saved) {
    for (bool is_tag : {false, true}) {
        entity e = is_tag ? world.spawn(Mark<1>{}) : world.spawn(Box<int>{4});
        CHECK(is_tag || world.get<Box<int>>(e)->value == 4);
        weft::checkpoint(world).save();
        CHECK_ERROR(WEFT_ERROR_ARGUMENT, "WEFT_NAME", world.hash());
        CHECK_ERROR(WEFT_ERROR_ARGUMENT, "WEFT_NAME", world.save());
        world.despawn(e);
    }
    world.register_component<Box<double>>(weft::transient);
    world.spawn(Box<float>{1}, Box<double>{2}, Team::blue);
    CHECK(world.hash() && !world.save().empty());
}

CPP_TEST(a_type_without_reflection_is_refused_with_the_way_out) {
    entity e = world.spawn(Bare{1});
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "game::Bare is in use but Weft cannot see its members", world.hash());
    world.despawn(e);
    world.spawn(Texture{});
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "WEFT_REFLECT", world.save());
}

CPP_TEST(member_initialisers_are_the_defaults_on_every_path) {
    world.register_component<Enemy>(weft::needs<Health, Profile>);
    entity needy = world.spawn(Enemy{}), batched = world.batch_spawn<Health, Profile>(3)[2], by_c = world.spawn();
    weft_add_raw(world.raw(), by_c.id(), world.type<Enemy>());
    for (entity e : {needy, batched, by_c})
        CHECK(world.get<Health>(e)->points == 100 && world.get<Profile>(e)->name == Profile().name);
    CHECK(world.type<Enemy>()->size == 0);
}

CPP_TEST(options_reach_the_desc) {
    world.register_component<Health>(weft::enableable, weft::starts_off, weft::defaults(Health{5}),
                                     weft::formerly("Life"),
                                     weft::init_hook([limit = 50](Health &health) { return health.points <= limit; }));
    world.register_component<Profile>(weft::sparse(true), weft::transient(false), weft::defaults(Profile{long_text}));
    entity e = world.spawn();
    world.add<Health, Profile>(e);
    CHECK(world.get<Health>(e)->points == 5 && !world.is_enabled<Health>(e) &&
          world.get<Profile>(e)->name == long_text);
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "init hook", world.set(e, Health{51}));
    assert_string_equal(weft_type_describe(world.raw(), world.type<Health>())->formerly, "Life");
    CHECK(weft_type_describe(world.raw(), world.type<Profile>())->sparse);
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "flags", world.register_component<Health>());
}

CPP_TEST(options_that_come_after_the_first_use_say_so) {
    world.spawn(Position{}, Gravity{});
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "before its first use", world.register_component<Position>(weft::sparse));
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "before its first use", world.register_resource<Gravity>());
    CHECK(world.register_component<Position>(weft::defaults(Position{1, 1})));
}

CPP_TEST(a_list_of_types_can_say_what_each_is) {
    world.components<weft::relationship<Likes>, weft::resource<Gravity>, weft::buffer<Waypoint>>();
    const Likes one{world.spawn(), 1};
    entity fan = world.spawn(Likes{world.spawn(), 2}, Waypoint{}, Waypoint{});
    world.set<Likes>(fan, one);
    world.set_resource(Gravity{});
    int amount = 0;
    std::as_const(world).query<const weft::relationship<Likes>>().each([&](const Likes &) { amount++; });
    world.each_edge<Likes>(fan, [&](const Likes &edge) { amount += 10 * edge.amount; });
    CHECK(amount == 31 && world.buffer<Waypoint>(fan).size() == 2);
}

CPP_TEST(a_job_cannot_register_but_can_use_what_c_has) {
    weft::world busy = reopen(f, 4);
    busy.batch_spawn<Position, ::Health>(4000);
    auto all = busy.query<const Position>();
    CHECK_ERROR(WEFT_ERROR_STATE, "components<game::Velocity>()",
                all.each_parallel([](weft::row row, const Position &) {
                    if (row.entity.slot() == 9) row.world.set(row.entity, Velocity{});
                }));
    busy.components<Velocity>();
    all.each_parallel([](weft::row row, const Position &) {
        row.world.set(row.entity, Velocity{row.world.has<::Label>(row) ? 0.f : 1.f});
    });
    CHECK(busy.query<Velocity>().count() == 4000 && busy.get<Velocity>(visited(all)[7])->x == 1);
}

template <int... N> static bool marks_are_apart(weft::world &world, std::integer_sequence<int, N...>) {
    entity e = world.spawn();
    (world.add<Mark<2 * N>>(e), ...);
    return (world.has<Mark<2 * N>>(e) && ...) && !(world.has<Mark<2 * N + 1>>(e) || ...);
}

CPP_TEST(many_types_stay_apart) { CHECK(marks_are_apart(world, std::make_integer_sequence<int, 60>())); }

CPP_TEST(a_relocatable_type_keeps_its_layout_for_c) {
    entity given = world.spawn(Handle{std::make_unique<int>(8)}), first = world.spawn(), second = world.spawn();
    world.add<Handle>(first);
    world.add<Handle>(second);
    CHECK(*weft_get(world.raw(), given.id(), Handle)->number == 8);
    CHECK(*world.get<Handle>(first)->number == 3 && *world.get<Handle>(second)->number == 3);
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "Handle", world.clone(given));

    weft::world other;
    weft_type_desc desc{WEFT_TYPE(Handle)};
    weft_register_raw(other.raw(), &desc);
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "copy hook", other.spawn(Handle{}));
}

CPP_TEST(built_in_types_are_those_of_c) {
    entity parent = world.spawn(weft::transform{3}, weft::key{"base"}, weft::name{"Base"});
    entity child = world.spawn(weft::relative_transform{1}, weft::child_of{parent}, weft::ttl{1}, weft::paused{});
    world.step();
    CHECK(world.find_key("base") == parent && world.get<weft_transform>(child)->x == 4);
    CHECK(world.get<weft::transform>(child)->scale_x == 1 && world.has<weft_paused>(child));
    CHECK(weft_get(world.raw(), child.id(), weft_child_of)->target == parent.id());
    CHECK(std::string(world.entity_text(parent)).find("Base") != std::string::npos);
    CHECK(world.resource_mut<weft_random>() != nullptr);
}

} // namespace game
