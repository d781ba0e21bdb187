-- LuaJIT ends the process if compiled code is called back, so a failure here shows as a run that stops short.

local tecs = require("weft")
local support = require("spec.support")

local Position, Velocity, Health, Frozen = support.Position, support.Velocity, support.Health, support.Frozen

---Far past the count at which a loop is compiled.
local HOT = 400

local ACTIONS = {
    ["spawn and despawn"] = "world:despawn(world:spawn(Health(i), Frozen))",
    ["spawnAt"] = "world:spawnAt(2 ^ 22 * i + 900, Frozen) world:despawn(2 ^ 22 * i + 900)",
    ["set and remove"] = "world:set(id, Frozen) world:remove(id, Frozen)",
    ["add"] = "world:add(id, Frozen) world:remove(id, Frozen)",
    ["clone"] = "world:despawn(world:clone(frozen))",
    ["a bundle"] = "world:despawn(bundle:spawn())",
    ["commit"] = "world:defer() world:set(id, Frozen) world:remove(id, Frozen) world:commit()",
    ["the end of a loop"] = "for _ in query:iter() do world:set(id, Frozen) world:remove(id, Frozen) end",
    ["closing a cursor"] = "local c = query:newCursor() c:iter()() world:despawn(world:spawn(Frozen)) "
        .. "world:set(id, Frozen) world:remove(id, Frozen) c:close()",
    ["batches"] = "world:batchSet(query, Frozen) world:batchRemove(query, Frozen)",
    ["a cascade"] = "local p = world:spawn() world:spawn(ChildOf(p), Frozen) world:despawn(p)",
    ["an update"] = "world:spawn(Frozen, TTL(0)) world:update(1 / 60)",
}

describe("a hot loop", function()
    local world
    before_each(function()
        -- The compiler remembers which C functions have called back, which would hide a fault.
        jit.flush()
        world = tecs.newWorld()
    end)

    for name, action in pairs(ACTIONS) do
        it("of " .. name .. " may gain callbacks while it runs", function()
            local calls = 0
            local function count() calls = calls + 1 end
            local loop = assert(loadstring("for i = 1, 2 * HOT do if i == HOT then listen() end " .. action .. " end"))
            setfenv(loop, {
                HOT = HOT, Health = Health, Frozen = Frozen, ChildOf = tecs.ChildOf, TTL = tecs.TTL,
                world = world,
                id = world:spawn(Position),
                frozen = world:spawn(Frozen),
                query = world:query({ include = { Position } }),
                bundle = world:newBundle("Ice", { with = { Frozen } }),
                listen = function()
                    world:query({ include = { Frozen }, onEntitiesAdded = count, onEntitiesRemoved = count })
                    calls = 0
                end,
            })()
            assert.equal(2 * (HOT + 1), calls)
        end)
    end

    it("may gain an observer of a spawn, a despawn or its own event", function()
        for _, event in ipairs({ tecs.OnSpawn, tecs.OnDespawn, support.Hit }) do
            local subject, calls = tecs.newWorld(), 0
            jit.flush()
            for i = 1, 2 * HOT do
                if i == HOT + 1 then subject:observe(0, event, function() calls = calls + 1 end) end
                subject:despawn(subject:spawn())
                subject:emit(0, support.Hit, i)
            end
            assert.equal(HOT, calls)
        end
    end)

    it("may come upon a Lua value or a staged fill", function()
        local ids, fills = {}, 0
        for i = 1, 2 * HOT do
            world:defer()
            if i == HOT then world:batchSpawn(1, { Position }, function() fills = fills + 1 end) end
            world:commit()
        end
        world = tecs.newWorld()
        for i = 1, 2 * HOT do ids[i] = world:spawn(Position) end
        for i = 1, 2 * HOT do
            if i == HOT then world:set(ids[i + 1], support.Inventory("ann")) end
            world:despawn(ids[i])
        end
        assert.same({ 1, 0 }, { fills, world:getStats().entities })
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
            -- The compiler's own work allocates, until it has settled.
            local garbage
            collectgarbage("stop")
            finally(function() collectgarbage("restart") end)
            for _ = 1, 100 do
                local before = collectgarbage("count")
                rows = 0
                for _ = 1, 1000 do world:update(1 / 60) end
                garbage = collectgarbage("count") - before
                if garbage == 0 then break end
            end
            assert.same({ 0, 200000 }, { garbage, rows })
        end)
    end
end)
