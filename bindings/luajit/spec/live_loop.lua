-- Run by live_loops_spec.lua, in a process of its own: makes each call that could free a column from the body of a
-- loop, and then uses the column. The column is large, so that the system takes its pages back when it is freed.
package.path = "./?.lua;" .. package.path
local tecs = require("weft")

local ROWS = tonumber(arg[1]) or 70000
local FIELDS = { { "x", "double" }, { "pad", "char[56]" } }
local Wide = tecs.newFFIComponent({ name = "Wide", container = {}, fields = FIELDS })

---@type table<string, fun(world: weft.World, checkpoint: weft.Checkpoint, save: string)>
local CALLS = {
    update = function(world) world:update(1) end,
    updateFrame = function(world) world:updateFrame(0) end,
    step = function(world) world:step() end,
    startup = function(world) world:startup() end,
    shutdown = function(world) world:shutdown() end,
    syncTest = function(world) world:syncTest() end,
    commit = function(world) world:commit() end,
    clear = function(world)
        world:clearEntities()
        world:compact()
    end,
    load = function(world, _, save) world:load(save) end,
    restore = function(world, checkpoint)
        checkpoint:restore()
        world:compact()
    end,
    destroy = function(world) world:destroy() end,
    coroutine = function(world) coroutine.wrap(world.update)(world, 0) end,
}

local function wrapped(query)
    local step = query:iter()
    return function() return step() end
end

local LOOPS = {
    plain = function(query) return query:iter() end,
    cursor = function(query) return query:newCursor():iter() end,
    wrapped = wrapped,
    state = function(query) return function(state) return state.step() end, { step = query:iter() } end,
    object = function(query)
        local self = { step = query:iter() }
        return function() return self.step() end
    end,
}

local function try(call, loop, afterUpdate, suspends)
    local world = tecs.newWorld({ autoCompact = true })
    local checkpoint, save = world:newCheckpoint():save(), world:save()
    world:batchSpawn(ROWS, { Wide })
    local function disturb()
        if afterUpdate then pcall(world.update, world, 0) end
        pcall(call, world, checkpoint, save)
        world, checkpoint = nil, nil
        for _ = 1, 2 do collectgarbage() end
    end
    local function run()
        for archetype, length in loop(world:query({ include = { Wide } })) do
            local column = archetype:getMut(Wide)
            world:batchSpawn(3 * ROWS, { Wide })
            if suspends then coroutine.yield() else disturb() end
            column[1].x, column[length].x = 3, 4
            assert(column[1].x + column[length].x == 7)
            if length > 0 then return 1 end
        end
    end
    if not suspends then return run() end
    local resume = coroutine.wrap(run)
    resume()
    disturb()
    return resume()
end

local count = 0
for _, call in pairs(CALLS) do
    for _, loop in pairs(LOOPS) do count = count + try(call, loop, false, false) end
    count = count + try(call, LOOPS.plain, true, false) + try(call, LOOPS.plain, true, true)
    count = count + try(call, LOOPS.plain, false, true)
end
io.write(count)
