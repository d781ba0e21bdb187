local tecs = require("weft")
local support = require("spec.support")

local Position, Frozen, fails, assertQuiet = support.Position, support.Frozen, support.fails, support.assertQuiet

describe("an update inside a loop", function()
    local world, query, id
    before_each(function()
        world = tecs.newWorld({ timestep = 1 })
        id, query = world:spawn(Position), world:query({ include = { Position } })
    end)

    it("leaves the loop's columns in memory, as do all other calls", function()
        assert.equal("96", support.run("luajit spec/live_loop.lua"))
    end)

    it("keeps the memory of a wrapped loop that is stepped by hand", function()
        world:batchSpawn(100000, { Position })
        local full, holder = world:getStats().bytes, { step = query:iter() }
        holder.step()
        world:update(0)
        world:clearEntities()
        world:compact()
        assert.is_true(world:getStats().bytes >= full)
        fails("cannot outlast", function() holder.step() end)
    end)

    it("applies what was staged, runs one frame and ends the loop", function()
        fails("cannot outlast", function()
            for _ in query:iter() do
                world:set(id, Frozen)
                world:update(1)
                assert.same({ true, 1, 1 }, { world:has(id, Frozen), world:getTime().step, world:getTime().frame })
            end
        end)
        assertQuiet(world)
    end)

    it("raises the error of a staged call or of its callback", function()
        local function updateInLoop(stage)
            for _ in query:iter() do
                stage()
                local ok, message = pcall(world.update, world, 0)
                if not ok then return message end
            end
        end
        world:spawn(tecs.Key("taken"))
        assert.matches("taken", updateInLoop(function() world:set(id, tecs.Key("taken")) end))
        world:query({ include = { Frozen }, onEntitiesAdded = function() error("in the callback") end })
        assert.matches("in the callback", updateInLoop(function() world:set(id, Frozen) end))
        assertQuiet(world)
    end)

    it("leaves the fixed group as the program and its callbacks set it", function()
        local function stepsAfter(switch)
            local watcher = world:query({ include = { Frozen }, onEntitiesAdded = switch })
            for _ in query:iter() do
                world:set(id, Frozen)
                world:update(1)
                if watcher then break end
            end
            watcher:destroy()
            world:remove(id, Frozen)
            return world:getTime().step
        end
        assert.equal(0, stepsAfter(function() world:disablePhase(tecs.phases.FixedGroup) end))
        assert.equal(0, stepsAfter(function() end))
        assert.equal(1, stepsAfter(function() world:enablePhase(tecs.phases.FixedGroup) end))
    end)

    for name, leave in pairs({
        ["has been left"] = function(run) run(function() end) end,
        ["was collected with its coroutine"] = function(run) coroutine.wrap(run)(coroutine.yield) end,
    }) do
        it("keeps memory only until the loop " .. name, function()
            world:batchSpawn(100000, { Position })
            local full = world:getStats().bytes
            leave(function(pause)
                for _ in query:iter() do
                    world:update(0)
                    world:clearEntities()
                    world:compact()
                    assert.is_true(world:getStats().bytes >= full)
                    pause()
                    if full then break end
                end
            end)
            support.collectAll()
            world:update(0)
            assert.is_true(world:getStats().bytes < full - 1e6)
        end)
    end
end)
