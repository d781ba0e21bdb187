local tecs = require("weft")
local support = require("spec.support")

local Position, Health, Frozen, Burning = support.Position, support.Health, support.Frozen, support.Burning
local Inventory, fails = support.Inventory, support.fails

local Marked = tecs.newTagComponent({ name = "trackers.Marked" })
local Rare = support.floats("trackers.Rare", { "x" }, { sparse = true })
local Path = support.floats("trackers.Path", { "x" }, { buffer = true })
local Words = tecs.newScalarComponent({ name = "trackers.Words", kind = "string", buffer = true })
local Lit = tecs.newScalarComponent({ name = "trackers.Lit", kind = "boolean" })
local Note = tecs.newComponent({ name = "trackers.Note", fields = { "x" }, sparse = true })
local Coded = support.floats("trackers.Coded", { "x" }, { serialize = function(coded) return { x = coded.x } end })

local function xOf(value) return value.x end

local function setter(make)
    return function(world, id, n) world:set(id, make(n)) end
end

---The entities of a poll's changes, each with what `read` makes of its values, or false.
local function poll(tracker, read)
    local changes = {}
    for i = 1, tracker:poll() do
        local id, before, now, beforeCount, nowCount = tracker:change(i)
        changes[i] = { id, before ~= nil and read(before, beforeCount), now ~= nil and read(now, nowCount) }
    end
    return changes
end

---Each has a way to give an entity the value that stands for 1, 2 or 3, and to read that number back.
local KINDS = {
    { "a struct", Position, setter(Position), xOf },
    { "a sparse struct", Rare, setter(Rare), xOf },
    { "a struct that has a serialize", Coded, setter(Coded), xOf },
    { "a number", Health, setter(Health), function(points) return points end },
    { "a string", tecs.Name, setter(function(n) return tecs.Name(("a"):rep(n)) end), string.len },
    {
        "a table",
        Inventory,
        setter(function(n) return Inventory("me", { { count = n } }) end),
        function(inventory) return inventory.items[1].count end,
    },
    { "a sparse table", Note, setter(Note), xOf },
    {
        "a buffer",
        Path,
        function(world, id, n) world:bufferSet(id, Path, { unpack({ Path(1), Path(2), Path(3) }, 1, n) }) end,
        function(steps, count) return steps[count].x end,
    },
    {
        "a buffer of strings",
        Words,
        function(world, id, n) world:bufferSet(id, Words, { "first", ("a"):rep(n) }) end,
        function(words, count) return #words[count] end,
    },
}

describe("a tracker", function()
    local world
    before_each(function() world = tecs.newWorld() end)

    for _, kind in ipairs(KINDS) do
        local T, give, read = kind[2], kind[3], kind[4]

        it("of " .. kind[1] .. " tells who came, changed and left, and nothing else", function()
            local a, b, c = world:spawn(Marked), world:spawn(Marked), world:spawn(Marked)
            give(world, a, 1)
            give(world, b, 2)
            local tracker = world:query({ include = { Marked } }):newTracker(T)
            local first = poll(tracker, read)
            table.sort(first, function(x, y) return x[1] < y[1] end)
            assert.same({ { a, false, 1 }, { b, false, 2 } }, first)

            give(world, a, 1)
            world:set(b, Frozen)
            world:set(c, Frozen)
            assert.same({}, poll(tracker, read))

            give(world, a, 3)
            world:despawn(b)
            world:compact()
            assert.same({ { b, 2, false }, { a, 1, 3 } }, poll(tracker, read))
            world:remove(a, Marked)
            assert.same({ { a, 3, false } }, poll(tracker, read))
            assert.equal(0, tracker:poll())
        end)

        it("of " .. kind[1] .. " keeps a mirror exact through rollbacks and loads", function()
            local query, dice = world:query({ include = { T }, exclude = { Burning } }), tecs.newWorld({ seed = 3 })
            local tracker, mirror, ids, told = query:newTracker(T), {}, {}, 0
            local checkpoint, bytes = world:newCheckpoint():save(), world:save()
            for round = 1, 600 do
                local id, action = ids[dice:random(#ids + 1)], dice:random(30)
                if not world:isAlive(id) then
                    ids[#ids + 1] = world:spawn(Burning)
                    give(world, ids[#ids], 1)
                    world:setEnabled(ids[#ids], Burning, false)
                elseif action <= 14 then
                    give(world, id, dice:random(3))
                elseif action <= 20 then
                    world:setEnabled(id, Burning, action > 18)
                elseif action <= 24 then
                    world:set(id, Frozen)
                elseif action <= 26 then
                    world:despawn(id)
                elseif action <= 29 then
                    checkpoint:rollback()
                else
                    world:load(bytes)
                end
                if round % 11 == 0 then checkpoint:save() end
                if round % 37 == 0 then bytes = world:save() end
                if round % 3 == 0 then
                    for _, change in ipairs(poll(tracker, read)) do
                        assert.equal(mirror[change[1]] or false, change[2])
                        assert.are_not.equal(change[2], change[3])
                        mirror[change[1]], told = change[3] or nil, told + 1
                    end
                    local truth = {}
                    for _, match in ipairs(support.visited(query:iter())) do
                        truth[match] = read((T == Path or T == Words) and world:buffer(match, T) or world:get(match, T),
                            (T == Path or T == Words) and select(2, world:buffer(match, T)))
                    end
                    assert.same(truth, mirror)
                end
            end
            assert.is_true(told > 200)
        end)
    end

    it("tells false and an empty buffer from no value, and gives a tag as itself", function()
        local query, id = world:query({}), world:spawn(Lit(false), Path, Frozen)
        world:bufferResize(id, Path, 0)
        local lights, paths, frozen = query:newTracker(Lit), query:newTracker(Path), query:newTracker(Frozen)
        assert.same({ 1, 1, 1 }, { lights:poll(), paths:poll(), frozen:poll() })
        assert.same({ id, nil, false }, { lights:change(1) })
        assert.equal(Frozen, select(3, frozen:change(1)))
        local _, before, now, beforeCount, nowCount = paths:change(1)
        assert.same({ "nil", "cdata", 0, 0 }, { type(before), type(now), beforeCount, nowCount })
    end)

    it("follows the target of an edge, with a struct or a table", function()
        local Owes = tecs.newRelationship({ name = "trackers.Owes", fields = { "sum" }, exclusive = true })
        for _, R in ipairs({ tecs.ChildOf, Owes }) do
            local first, second = world:spawn(), world:spawn()
            local id, tracker = world:spawn(R(first)), world:query({}):newTracker(R)
            tracker:poll()
            world:set(id, R(second))
            assert.same({ { id, first, second } }, poll(tracker, function(edge) return edge.target end))
        end
    end)

    it("follows a via term", function()
        local parent = world:spawn()
        local child = world:spawn(Position(4), Inventory(), tecs.ChildOf(parent))
        local query = world:query({ via = { { path = { tecs.ChildOf }, include = { Frozen } } } })
        local structs, tables = query:newTracker(Position), query:newTracker(Inventory)
        assert.same({ 0, 0 }, { structs:poll(), tables:poll() })
        world:set(parent, Frozen)
        assert.same({ { child, false, 4 } }, poll(structs, xOf))
        assert.equal(1, tables:poll())
    end)

    it("compares plain tables by content and all else by identity, marked or not", function()
        local object, ring = setmetatable({ n = 1 }, {}), { nan = 0 / 0, big = 5LL }
        ring.left, ring.right = ring, ring
        local id = world:spawn(Inventory(object, { ring, print }))
        local tracker, inventory = world:query({}):newTracker(Inventory), world:get(id, Inventory)
        tracker:poll()
        object.n, ring.big = 2, 2LL + 3
        assert.equal(0, tracker:poll())
        for _, edit in ipairs({
            function() ring.big = 6LL end,
            function() ring.nan = 1 end,
            function() ring.more = false end,
            function() ring.more = nil end,
            function() ring.left = {} end,
            function() inventory.items[2] = error end,
            function() inventory.owner = setmetatable({ n = 2 }, {}) end,
        }) do
            edit()
            assert.same({ 1, 0 }, { tracker:poll(), tracker:poll() })
        end
    end)

    it("gives values that outlast changes to the world, and structs that cannot be written", function()
        local id, query = world:spawn(Position(1), Inventory("me")), world:query({})
        local structs, tables = query:newTracker(Position), query:newTracker(Inventory)
        structs:poll()
        tables:poll()
        world:getMut(id, Inventory).owner = "you"
        world:despawn(id)
        world:compact()
        local position, inventory = select(3, structs:change(1)), select(3, tables:change(1))
        assert.same({ 1, "me", Inventory }, { position.x, inventory.owner, inventory.componentType })
        assert.error_matches(function() position.x = 2 end, "constant")
        assert.equal(1, world:get(world:spawn(position), Position).x)
        support.assertLeavesNothing(world)
    end)

    for _, T in ipairs({ Position, Inventory }) do
        it(("of %s keeps its query, and ends with a destroy, a collection or its world"):format(T), function()
            local query = world:query({ include = { T }, changed = { T } })
            local tracker = query:newTracker(T)
            world:spawn(T)
            support.visited(query:iter())
            query:destroy()
            assert.equal(1, tracker:poll())
            fails("the last poll found 1 changes, and no change 2", function() tracker:change(2) end)
            tracker:destroy()
            tracker:destroy()
            fails("this tracker was destroyed", function() tracker:change(1) end)

            world:compact()
            local bytes = world:getStats().bytes
            for _ = 1, 50 do world:query({}):newTracker(T):poll() end
            support.collectAll()
            world:compact()
            assert.is_true(world:getStats().bytes - bytes < 20000)

            local last = world:query({}):newTracker(T)
            last:poll()
            world:destroy()
            fails("belongs to a world that was destroyed", function() last:change(1) end)
            fails("belongs to a world that was destroyed", function() last:poll() end)
        end)
    end

    it("makes no garbage for structs that change, or for tables that do not", function()
        for _ = 1, 100 do world:spawn(Position, Inventory("me", { 1, 2 })) end
        local query, moved = world:query({ include = { Position } }), 0
        local structs, tables = query:newTracker(Position), query:newTracker(Inventory)
        structs:poll()
        tables:poll()
        assert.equal(0, support.garbageOf(function()
            moved = 0
            for _ = 1, 100 do
                for archetype, length in query:iter() do
                    local positions = archetype:getMut(Position)
                    for row = 1, length do positions[row].x = positions[row].x + 1 end
                end
                for i = 1, structs:poll() do
                    local _, before, now = structs:change(i)
                    moved = moved + now.x - before.x
                end
                moved = moved + tables:poll()
            end
        end))
        assert.equal(100 * 100, moved)
    end)
end)
