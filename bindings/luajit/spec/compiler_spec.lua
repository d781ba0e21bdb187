local tecs = require("weft")
local support = require("spec.support")

local Position, Velocity, Frozen = support.Position, support.Velocity, support.Frozen

---Far past the count at which a loop is compiled; as in hot_loop.lua and hot_replay.lua.
local HOT = 400

local WATCH = "world:query({ include = { Frozen }, onEntitiesAdded = count, onEntitiesRemoved = count })"
local FLIP = "world:set(id, Frozen) world:remove(id, Frozen)"
local CHURN = "world:despawn(world:spawn(Frozen))"
local RECORD = "world:startRecording({ keyframeSteps = 1 }) world:observe(0, BeforeSave, count)"

---Each has a name, what the loop does, what brings callbacks in, and how many of them it counts on each pass.
local CASES = {
    { "spawn and despawn", CHURN, WATCH, 2 },
    { "despawnTree", "world:despawnTree(world:spawn(Frozen))", WATCH, 2 },
    { "spawnAt", "world:spawnAt(900, Frozen) world:despawn(900)", WATCH, 2 },
    { "set and remove", FLIP, WATCH, 2 },
    {
        "a sparse component",
        "world:set(id, Rare) world:remove(id, Rare)",
        "world:query({ include = { Rare }, onEntitiesAdded = count, onEntitiesRemoved = count })",
        2,
    },
    { "add", "world:add(id, Frozen) world:remove(id, Frozen)", WATCH, 2 },
    { "clone", "world:despawn(world:clone(frozen))", WATCH, 2 },
    { "a bundle", "world:despawn(bundle:spawn()) world:despawn(world:spawnBundle([[Ice]]))", WATCH, 4 },
    { "a prefab", "world:despawn(prefab:spawn()) world:despawn(world:spawnPrefab([[ice]], Bag()))", WATCH, 4 },
    { "a tree's prefab", "world:despawn(tree:spawn())", "world:observe(0, OnSpawn, count)", 2 },
    {
        "a tree's prefab in a scope",
        "world:defer() tree:spawn() world:commit()",
        "world:observe(0, OnSpawn, count)",
        2,
    },
    {
        "a buffer",
        "world:bufferSet(id, Marks, { i }) world:remove(id, Marks)",
        "world:query({ include = { Marks }, onEntitiesAdded = count, onEntitiesRemoved = count })",
        2,
    },
    { "commit", "world:defer() " .. FLIP .. " world:commit()", WATCH, 2 },
    { "the end of a loop", "for _ in query:iter() do " .. FLIP .. " end", WATCH, 2 },
    { "closing a cursor", "local c = query:newCursor() c:iter()() " .. FLIP .. " c:close()", WATCH, 2 },
    { "batches", "world:batchSet(query, Frozen) world:batchRemove(query, Frozen)", WATCH, 2 },
    { "a cascade", "local p = world:spawn() world:spawn(ChildOf(p), Frozen) world:despawn(p)", WATCH, 2 },
    { "an update", "world:spawn(Frozen, TTL(0)) world:update(1 / 60)", WATCH, 2 },
    { "an observed spawn", CHURN, "world:observe(0, OnSpawn, count)", 1 },
    { "an observed despawn", CHURN, "world:observe(0, OnDespawn, count)", 1 },
    { "an emit", "world:emit(0, Hit)", "world:observe(0, Hit, count)", 1 },
    {
        "a factory",
        "world:despawn(bundle:spawn())",
        "bundle = world:newBundle([[Made]], { with = { [Frozen] = function() count() return Frozen end } })",
        1,
    },
    {
        "new archetypes",
        "world:spawn(Likes and Likes(world:spawn(Frozen)) or Frozen)",
        "Likes = newRelationship({ name = [[Likes]] }) world:query({ groupBy = function() count() return 0 end })",
        1,
    },
    {
        "dropping Lua values",
        "first = first or world:batchSpawn(400, { Frozen }) world:despawn(first + i - 1)",
        "first = world:batchSpawn(400, { Bag })",
        0,
    },
    {
        "staging Lua values",
        "world:defer() world:set(id, value or Frozen)",
        "value = Bag() for _ = 1, 400 do world:set(id, Frozen) end",
        0,
    },
    {
        "the commit of a staged fill",
        "world:commit()",
        "for _ = 1, 300 do world:defer() end for _ = 1, 400 do world:batchSpawn(1, {}, count) end",
        1,
    },
    { "a recording of steps", "world:step()", RECORD, 1 },
    { "a recording of updates", "world:update(1 / 60)", RECORD, 1 },
    { "a recording of the fixed group", "world:runPhase(phases.FixedUpdateGroup, 1 / 60)", RECORD, 1 },
}

describe("a hot loop", function()
    local world
    before_each(function() world = tecs.newWorld() end)

    -- LuaJIT ends the process if compiled code is called back. It also never again compiles a call that has called
    -- back, which would hide a fault from later cases, so each has a process of its own.
    for _, case in ipairs(CASES) do
        it("may gain callbacks through " .. case[1], function()
            local output = support.run(("luajit spec/hot_loop.lua '%s' '%s'"):format(case[2], case[3]))
            assert.equal(tostring(case[4] * HOT), output)
        end)
    end

    it("may be replayed by a seek or a scan", function()
        assert.equal(("%d flip %d"):format(HOT, HOT), support.run("luajit spec/hot_replay.lua"))
    end)

    it("may leave many loops early, for the end of its system to close", function()
        local system = "function() for _ = 1, 100 do for _ in query:iter() do break end end count() end"
        local arming = ("world:addSystem({ phase = phases.Update, run = %s })"):format(system)
        local output = support.run(("luajit spec/hot_loop.lua 'world:update(0)' '%s'"):format(arming))
        -- The script ends with an update of its own.
        assert.equal(tostring(HOT + 1), output)
    end)

    it("stages changes in a world that has callbacks, and runs them at its end", function()
        local added = 0
        world:batchSpawn(HOT, { Position })
        world:observe(0, tecs.ArchetypeCreated, function() end)
        world:query({ include = { Velocity }, onEntitiesAdded = function(_, _, _, count) added = added + count end })
        local late = support.floats("Late", { "x" })
        for _, length, entities in world:query({ include = { Position } }):iter() do
            for row = 1, length do world:set(entities[row], row < length and Velocity(row, 0) or late(1)) end
        end
        assert.equal(HOT - 1, added)
    end)

    it("raises an error at its own line", function()
        local id = world:spawn(Position)
        support.fails("weft_set", function()
            for i = 1, 2 * HOT do world:set(i < HOT and id or 999, Position(i, 0)) end
        end)
        assert.equal(HOT - 1, world:get(id, Position).x)
    end)

    for _, hooked in ipairs({ false, true }) do
        it("in a system makes no garbage, " .. (hooked and "with" or "without") .. " callbacks in the world", function()
            if hooked then world:observe(0, tecs.OnDespawn, print) end
            world:batchSpawn(100, { Position, Velocity })
            world:batchSpawn(100, { Position, Velocity, Frozen })
            local movers, rows = world:query({ include = { Position, Velocity } }), 0
            world:addSystem({
                phase = tecs.phases.FixedUpdate,
                runIf = function() return true end,
                run = function(dt)
                    for archetype, length in movers:iter() do
                        local positions, velocities = archetype:getMut(Position), archetype:get(Velocity)
                        for row = 1, length do positions[row].x = positions[row].x + velocities[row].x * dt end
                        rows = rows + length
                    end
                end,
            })
            local garbage = support.garbageOf(function()
                rows = 0
                for _ = 1, 1000 do world:update(1 / 60) end
            end)
            assert.same({ 0, 200000 }, { garbage, rows })
        end)
    end
end)

describe("a game on a platform that has no callbacks", function()
    for _, module in ipairs({ "weft", "weft.tecs" }) do
        it("runs under " .. module, function()
            assert.equal("6 7314 1 2 3 2 0", support.run("luajit spec/without_callbacks.lua " .. module))
        end)
    end
end)
