// Mistakes that a user may make, each with the advice that must be its only error. mistakes.py turns on one at a time.
#include "types.hpp"

#include <map>
#include <memory>

using namespace game;
using weft::entity;

struct Plain {
    float x, y, z;
};
struct Arrays {
    int first[3];
    std::array<float, 4> second;
    char third[2][2];
};
struct Derived : Position {
    int own = 0, other = 0;
};
struct Further : Derived {
    int last = 0;
};
struct Both : Position, Hit {};
struct Padded {
    double wide;
    char seen, hidden;
};
struct Texts {
    std::string name;
    std::vector<int> medals;
};
struct Owner {
    std::unique_ptr<int> owned;
};
struct Owners {
    std::vector<std::unique_ptr<int>> owned;
};
struct Index {
    std::map<int, int> places;
};
struct Mixed {
    std::string owned;
    const char *borrowed;
};
struct Nested {
    Plain inner;
};
struct Picky {
    explicit Picky(float given = 0) : value(given) {}
    float value;
};
struct HasPicky {
    Picky first;
    int second, third;
};
struct Noisy {
    ~Noisy();
};
struct Pinned {
    Pinned(Pinned &&) = delete;
    int value;
};
struct alignas(256) Wide {
    std::string text;
};

// ---- Describing a type ----

#if defined(member_left_out) // leaves out a member of Plain
WEFT_REFLECT(Plain, x, z);
#elif defined(member_listed_twice)              // list each member once
WEFT_REFLECT(Plain, x, y, y);
#elif defined(array_left_out)                   // leaves out a member of Arrays
WEFT_REFLECT(Arrays, first, second);
#elif defined(std_array_left_out)               // leaves out a member of Arrays
WEFT_REFLECT(Arrays, first, third);
#elif defined(member_of_derived_left_out)       // leaves out a member of Derived
WEFT_REFLECT(Derived, x, y, own);
#elif defined(member_of_base_left_out)          // leaves out a member of Derived
WEFT_REFLECT(Derived, x, own, other);
#elif defined(whole_base_left_out)              // leaves out a member of Derived
WEFT_REFLECT(Derived, own, other);
#elif defined(middle_base_left_out)             // leaves out a member of Further
WEFT_REFLECT(Further, x, y, last);
#elif defined(second_base_left_out)             // leaves out a member of Both
WEFT_REFLECT(Both, x, y);
#elif defined(member_in_padding_left_out)       // leaves out a member of Padded
WEFT_REFLECT(Padded, wide, seen);
#elif defined(left_out_beside_explicit_default) // leaves out a member of HasPicky
WEFT_REFLECT(HasPicky, first, second);
#elif defined(member_left_out_of_used_type)     // leaves out a member of Texts
WEFT_REFLECT(Texts, name);
void use(weft::world &w) { w.spawn(Texts{}); }
#elif defined(member_is_a_map)                  // cannot save a member of this type
WEFT_REFLECT(Index, places);
void use(weft::world &w) { w.spawn(Index{}); }
#elif defined(member_is_not_reflected)          // give it a WEFT_REFLECT too
WEFT_REFLECT(Nested, inner);
void use(weft::world &w) { w.spawn(Nested{}); }
#elif defined(c_string_in_boxed_type)           // make this member a std::string
WEFT_REFLECT(Mixed, owned, borrowed);
void use(weft::world &w) { w.spawn(Mixed{}); }
#elif defined(string_in_declared_type)          // include <weft/weft.hpp>
WEFT_DECLARE(Texts);
#elif defined(string_in_c_struct)               // include <weft/weft.hpp>
WEFT_STRUCT(Label, { std::string text; });
#elif defined(struct_declared_under_two_names)  // declared under two names
using Twin = Plain;
WEFT_DECLARE(Plain);
WEFT_DECLARE(Twin);
void use(weft::world &w) { w.spawn(Plain{}); }
#else
WEFT_REFLECT(Plain, z, x, y);
WEFT_REFLECT(Arrays, first, second, third);
WEFT_REFLECT(Derived, x, y, own, other);
WEFT_REFLECT(Further, x, y, own, other, last);
WEFT_REFLECT(Both, x, y, amount);
WEFT_REFLECT(Padded, wide, seen, hidden);
#endif

template <size_t N> struct Numbered { int value; };
template <size_t... N> void query_numbered(weft::world &w, std::index_sequence<N...>) {
    static_cast<void>(w.query<Numbered<N> *...>());
}
template <size_t... N> void bundle_numbered(weft::world &w, std::index_sequence<N...>) {
    w.create_bundle("large", Numbered<N>{}...);
}

void use([[maybe_unused]] weft::world &w, [[maybe_unused]] entity e) {
    // ---- Lambdas ----
#if defined(lambda_lacks_a_term) // the lambda does not fit its query
    w.query<Position, Speed>().each([](Position &) {});
#elif defined(lambda_swaps_terms)               // take each term in order
    w.query<Position, Speed>().each([](Speed &, Position &) {});
#elif defined(lambda_takes_optional_as_given)   // a pointer for a pointer
    w.query<Position *>().each([](Position &) {});
#elif defined(lambda_does_not_fit_system)       // the lambda does not fit its query
    w.system<Position>("move").each([](Position &, float) {});
#elif defined(lambda_over_rows_takes_the_world) // after an optional weft::row
    w.system("move").each([](weft::world &, Position &) {});
#elif defined(lambda_does_not_fit_jobs)         // the lambda does not fit its query
    w.query<Position>().each_parallel([](Speed &) {});
#elif defined(lambda_does_not_fit_on_added)     // the lambda does not fit its query
    w.query<Position>().on_added([](Speed &) {});
#elif defined(lambda_does_not_fit_batch)        // the lambda does not fit its query
    w.batch_spawn<Position>(9, [](Speed &) {});
#elif defined(lambda_does_not_fit_span)         // take a weft::view
    w.query<Position>().each_span([](Position &) {});
#elif defined(lambda_does_not_fit_observer)     // the lambda does not fit its event
    w.observe<Hit>([](const Position &) {});
#elif defined(lambda_writes_to_event)           // take (const T &)
    w.observe<Hit>([](Hit &) {});
#elif defined(lambda_does_not_fit_run)          // this lambda takes nothing, or (weft::world &)
    w.system("tick").run([](double) {});
#elif defined(lambda_does_not_fit_condition)    // this lambda takes nothing, or (weft::world &)
    w.system("tick").run_if(weft::when([](int) { return true; })).run([] {});
#elif defined(lambda_does_not_fit_state)        // this lambda takes nothing, or (weft::world &)
    w.create_state("menu", weft::entered([](int) {}));
#elif defined(lambda_does_not_fit_walk)         // lambda takes (weft::entity)
    w.traverse(e, [](Position &) {});
#elif defined(lambda_does_not_fit_tree)         // the lambda does not fit this walk
    w.query<Position>().parent_first<Position>([](Position &) {});
#elif defined(lambda_is_generic)                // name the terms
    w.each([](auto &) {});
#elif defined(lambda_of_system_is_generic)      // name the terms
    w.system("move").each([](auto &) {});
#elif defined(lambda_cannot_be_copied)          // capture what cannot be copied by reference
    w.save(weft::keep([owned = std::unique_ptr<int>()](entity) { return true; }));
#elif defined(condition_cannot_be_copied)       // capture what cannot be copied by reference
    weft::when([owned = std::unique_ptr<int>()] { return true; });
#elif defined(group_by_cannot_be_copied)        // capture what cannot be copied by reference
    w.query<Position>().group_by([owned = std::unique_ptr<int>()](weft::archetype) { return 0; }).count();
#elif defined(state_callback_cannot_be_copied)  // capture what cannot be copied by reference
    w.create_state("menu", weft::entered([owned = std::unique_ptr<int>()] {}));
#elif defined(run_has_terms)                    // call each
    w.system<Position>("move").run([] {});

    // ---- Writing what is const ----
#elif defined(query_writes_to_const)            // drop the const from the query
    w.query<const Position>().each([](Position &) {});
#elif defined(query_writes_to_const_optional)   // drop the const from the query
    w.query<Speed, const Position *>().each([](Speed &, Position *) {});
#elif defined(system_writes_to_const)           // drop the const from the query
    w.system<Position, const Speed>("move").each([](weft::row, Position &, Speed &) {});
#elif defined(span_writes_to_const)             // drop the const from the query
    w.query<const Position>().each_span([](weft::view<Position>) {});
#elif defined(const_world_is_written)           // this world is const
    std::as_const(w).each([](Position &) {});
#elif defined(const_buffer_is_changed)          // get it with buffer_mut
    w.buffer<Waypoint>(e).push(Waypoint());

    // ---- Values ----
#elif defined(move_only_lvalue_is_spawned)      // pass it with std::move
    Owner owner;
    w.spawn(owner);
#elif defined(move_only_lvalue_is_set)          // pass it with std::move
    Owner owner;
    w.set(e, owner);
#elif defined(move_only_elements_are_copied)    // pass it with std::move
    Owners owners;
    w.set_resource(owners);
#elif defined(tag_is_got)                       // ask has<T>() instead
    w.get<Frozen>(e);
#elif defined(declared_tag_is_got)              // ask has<T>() instead
    w.get_mut<Chosen>(e);
#elif defined(resource_is_got)                  // own type; use resource<T>()
    w.get<weft::resource<Score>>(e);
#elif defined(entity_is_a_component)            // an entity is no component
    w.spawn(Position{}, e);
#elif defined(pointer_is_a_component)           // put it in a struct
    Position position;
    w.spawn(&position);
#elif defined(text_is_a_component)              // put it in a struct
    w.spawn("knight");
#elif defined(text_is_set)                      // put it in a struct
    w.set(e, "knight");
#elif defined(component_cannot_move)            // a component must be movable
    w.add<Pinned>(e);
#elif defined(boxed_component_is_overaligned)   // lower its alignas
    w.add<Wide>(e);
#elif defined(event_lacks_its_value)            // pass its value
    w.send<Hit>();
#elif defined(event_is_move_only)               // pass it with std::move
    Owner kept;
    w.send(kept);
#elif defined(buffer_of_strings)                // use a std::vector member
    w.buffer<Texts>(e);
#elif defined(relationship_lacks_target)        // whose first member is `weft::entity target`
    w.register_relationship<Position>();
#elif defined(edge_lacks_target)                // whose first member is `weft::entity target`
    w.get_edge<Position>(e, e);

    // ---- Options, terms and limits ----
#elif defined(option_of_another_call)           // this call does not take that option
    w.register_component<Position>(weft::once);
#elif defined(option_has_wrong_value)           // this option does not take such a value
    w.register_component<Position>(weft::defaults(Speed{}));
#elif defined(option_has_wrong_lambda)          // this option does not take such a value
    w.register_component<Position>(weft::init_hook([](Speed &) { return true; }));
#elif defined(argument_is_no_option)            // this argument is no option
    w.observe<Hit>([] {}, "name");
#elif defined(span_of_buffer)                   // a buffer has no column
    w.query<weft::buffer<Waypoint>>().each_span([](weft::view<Waypoint>) {});
#elif defined(boxed_column_as_array)            // index the view instead
    w.query<Note>().each_span([](weft::view<Note> notes) { notes.data(); });
#elif defined(sort_has_a_comparator)            // with no comparator
    auto kept = w.query<Position>();
    kept.sorted<Position>([](const Position &a, const Position &b) { return a.x < b.x; });
#elif defined(time_step_as_a_term)              // which has the world and dt
    w.system().each([](Position &, float) {});
#elif defined(time_step_by_reference)           // which has the world and dt
    w.system().each([](Position &, const double &) {});
#elif defined(tag_has_a_destructor)             // never constructed or destroyed
    w.add<Noisy>(e);
#elif defined(temporary_query_is_sorted)        // keep the query in a variable
    w.query<Position>().sorted<Position>("x");
#elif defined(too_many_terms)                   // name the rest in with<>()
    query_numbered(w, std::make_index_sequence<65>());
#elif defined(too_many_parts)                   // use a prefab
    bundle_numbered(w, std::make_index_sequence<33>());
#endif
}
