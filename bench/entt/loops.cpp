// EnTT: loops, an empty tag as a status, events, systems and a game's frame.
#include "../churn.h"
#include "../game.h"
#include "world.hpp"

#include <algorithm>
#include <entt/signal/dispatcher.hpp>
#include <vector>

namespace bench {
namespace {

// A further way for the frame: a second group owns Health and Burning.
enum { TWO_GROUPS = GROUP + 1 };

// Where both storages hold the same entities in the same order, their pages can be walked as arrays.
void move_pages(world &w) {
    constexpr size_t page_size = entt::component_traits<Position>::page_size;
    for (size_t page = 0, count = w.positions.size(); page * page_size < count; page++) {
        Position *position = w.positions.raw()[page];
        const Velocity *velocity = w.velocities.raw()[page];
        size_t rows = std::min(page_size, count - page * page_size);
        for (size_t i = 0; i < rows; i++) advance(&position[i], &velocity[i]);
    }
}

void iterate(trial *t) {
    world w(t);
    w.populate(0, nullptr);
    w.with_movers([&](auto movers) {
        while (trial_next(t)) {
            trial_start(t, WHOLE);
            t->scene.bare ? move_pages(w) : move_all(movers);
            trial_stop(t);
        }
    });
    w.check();
}

void toggle(trial *t) {
    world w(t);
    const entt::entity *ids = w.populate_shuffled();
    pool<Burning> &burning = w.registry.storage<Burning>();
    uint32_t n = victim_count(&t->scene);
    t->operations = 2 * n;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) burning.emplace(ids[i]);
        trial_stop(t);
        trial_check(t, w.sum_of(burning, 0));
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) burning.erase(ids[i]);
        trial_stop(t);
        trial_check(t, w.sum_of(burning, 0));
    }
}

void change_status(world &w, pool<Burning> &burning, entt::entity *ids, const status_change &c) {
    burning.erase(ids[c.stops]);
    burning.emplace(ids[c.starts]);
    w.registry.destroy(ids[c.replaced]);
    entt::entity e = ids[c.replaced] = w.registry.create();
    w.positions.emplace(e, position_of(c.replaced));
    w.velocities.emplace(e, velocity_of(c.replaced));
}

template <class View> void time_churn(world &w, pool<Burning> &burning, entt::entity *ids, const View &view) {
    churn_begin(w.t);
    const status_change *next = draw_status_changes(w.t);
    uint32_t count = status_changes_per_frame(&w.t->scene);
    while (trial_next(w.t)) {
        trial_start(w.t, WHOLE);
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            for (uint32_t i = 0; i < count; i++) change_status(w, burning, ids, *next++);
            move_all(view);
        }
        trial_stop(w.t);
    }
}

void iterate_burning(trial *t) {
    world w(t);
    entt::entity *ids = w.populate_listed();
    pool<Burning> &burning = w.registry.storage<Burning>();
    for (uint32_t i = 0; i < t->scene.entities; i++)
        if (starts_burning(i, t->scene.percent_burning)) burning.emplace(ids[i]);
    entt::basic_view view{w.positions, w.velocities, burning};
    if (t->scene.churn)
        time_churn(w, burning, ids, view);
    else
        while (trial_next(t)) {
            trial_start(t, WHOLE);
            move_all(view);
            trial_stop(t);
        }
    w.check();
}

void take_damage(uint64_t &taken, Damage &damage) { taken += damage.points; }

template <class Emit> void time_emits(trial *t, Emit emit_one) {
    t->operations = EMITS;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < EMITS; i++) emit_one(Damage{i});
        trial_stop(t);
    }
}

void emit(trial *t) {
    uint64_t taken = 0;
    if (t->scene.bare) {
        using signal = entt::sigh<void(Damage &)>;
        entt::registry registry;
        pool<signal> &signals = registry.storage<signal>();
        entt::entity target = registry.create();
        entt::sink{signals.emplace(target)}.connect<&take_damage>(taken);
        time_emits(t, [&](Damage damage) { signals.get(target).publish(damage); });
    } else {
        entt::dispatcher dispatcher;
        dispatcher.sink<Damage>().connect<&take_damage>(taken);
        time_emits(t, [&](Damage damage) { dispatcher.trigger(damage); });
    }
    trial_check(t, taken);
}

// EnTT has no scheduler. A system is a function, called through a pointer, with a view that was made once.
void query_systems(trial *t) {
    world w(t);
    w.populate(0, nullptr);
    using movers = decltype(w.view());
    struct system {
        void (*volatile run)(const movers &);
        movers view;
    };
    const std::vector<system> systems(SYSTEMS, {move_all<movers>, w.view()});
    t->operations = SYSTEMS * SYSTEM_FRAMES;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < SYSTEM_FRAMES; i++)
            for (const system &each : systems) each.run(each.view);
        trial_stop(t);
    }
    w.check();
}

struct match : world {
    explicit match(trial *owner)
        : world(owner), rules(game_create(owner)), ids(id_array()), healths(registry.storage<Health>()),
          lives(registry.storage<Life>()), burning(registry.storage<Burning>()) {
        for (uint32_t team = 0; team < TEAMS; team++) tags[team] = &registry.storage<Tag>(tag_name(team));
        for (uint32_t seat = 0; seat < rules.seats; seat++) {
            spawn_player(first_life(seat));
            if (rules.burning[seat]) burning.emplace(ids[seat]);
        }
    }

    void spawn_player(Life life) {
        entt::entity e = ids[life.seat] = registry.create();
        positions.emplace(e, seat_position(life.seat));
        velocities.emplace(e, velocity_of(life.seat));
        healths.emplace(e, full_health());
        lives.emplace(e, life);
        tags[life.seat % TEAMS]->emplace(e);
    }

    void ignite() {
        uint32_t count = flip_count(&rules);
        const uint32_t *seats = game_pick(&rules, count);
        for (uint32_t i = 0; i < count; i++)
            game_flip(&rules, seats[i]) ? burning.emplace(ids[seats[i]]) : burning.erase(ids[seats[i]]);
    }

    void aim() {
        uint32_t count = read_count(&rules);
        const uint32_t *seats = game_pick(&rules, count);
        for (uint32_t i = 0; i < count; i++) rules.seen += bits_of(&positions.get(ids[seats[i]]));
    }

    // A loop may destroy the entity that it is at, and does not meet those that it creates.
    void age_all() {
        for (Life &life : lives) {
            if (!age(&life)) continue;
            Life next = next_life(&rules, life.seat);
            registry.destroy(ids[next.seat]);
            spawn_player(next);
        }
    }

    template <class Movers, class Burners> void play(const Movers &movers, const Burners &burners) {
        while (trial_next(t)) {
            trial_start(t, WHOLE);
            for (Velocity &velocity : velocities) fall(&velocity);
            move_all(movers);
            movers.each([](const Position &position, Velocity &velocity) { bounce(&position, &velocity); });
            ignite();
            burners.each([](Health &health) { burn(&health); });
            aim();
            age_all();
            trial_stop(t);
        }
    }

    game rules;
    entt::entity *ids; // by seat
    pool<Health> &healths;
    pool<Life> &lives;
    pool<Burning> &burning;
};

void frame(trial *t) {
    match m(t);
    if (t->way == TWO_GROUPS)
        m.play(m.group(), m.registry.group<Health, Burning>());
    else
        m.with_movers([&](auto movers) { m.play(movers, entt::basic_view{m.healths, m.burning}); });
    m.check();
    trial_check(t, m.sum_of(m.healths, sizeof(Health)));
    trial_check(t, m.sum_of(m.lives, sizeof(Life)));
    trial_check(t, m.sum_of(m.burning, 0));
    for (uint32_t team = 0; team < TEAMS; team++) trial_check(t, m.sum_of(*m.tags[team], 0));
    trial_check(t, m.rules.seen);
}

} // namespace

const workload loops[] = {
    {WORK_ITERATE, VIEW, "view", iterate},
    {WORK_ITERATE, GROUP, "group", iterate},
    {WORK_TOGGLE, VIEW, nullptr, toggle},
    {WORK_ITERATE_BURNING, VIEW, nullptr, iterate_burning},
    {WORK_ITERATE_SPARSE, VIEW, nullptr, iterate_burning},
    {WORK_EMIT, VIEW, nullptr, emit},
    {WORK_SYSTEM_QUERY, VIEW, nullptr, query_systems},
    {WORK_FRAME, VIEW, "view", frame},
    {WORK_FRAME, GROUP, "group", frame},
    {WORK_FRAME, TWO_GROUPS, "two_groups", frame},
    {},
};

} // namespace bench
