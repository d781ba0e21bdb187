-- Usage: luajit without_callbacks.lua MODULE
-- Plays a small game where, as on iOS, nothing is compiled and no callback can be made. Prints what happened.

local ffi = require("ffi")

jit.off()
local cast = ffi.cast
function ffi.cast(ctype, value) -- luacheck: ignore 122
    assert(type(value) ~= "function", "a callback was made")
    return cast(ctype, value)
end

local tecs = require(arg[1])
local Position = tecs.newFFIComponent({ name = "Position", container = {}, fields = { { "x", "float" } } })
local Bag = tecs.newComponent({ name = "Bag", container = {}, fields = { "coins" } })
local Loot = tecs.newComponent({ name = "Loot", container = {}, fields = { "coins" }, sparse = true })
local Look = tecs.newComponent({ name = "Look", container = {}, fields = { "draw" }, sparse = true, transient = true })
local Chest = tecs.newTagComponent({ name = "Chest", sparse = true, requires = { Loot(7) } })
local Hit, ChildOf = tecs.newEvent({}), tecs.builtins.ChildOf
local world, tally = tecs.newWorld(), { spawns = 0, coins = 0, hits = 0, runs = 0, children = 0, loads = 0 }

local function count(name, amount)
    tally[name] = tally[name] + (amount or 1)
end

world:observe(0, tecs.builtins.OnSpawn, function() count("spawns") end)
world:observe(0, tecs.builtins.OnDespawn, function(event) count("coins", world:get(event.entity, Bag).coins) end)
world:observe(0, tecs.builtins.AfterLoad, function() count("loads") end)
local crate = world:newBundle("Crate", { required = { Position }, with = { [Bag] = function() return Bag(1) end } })
local parent = crate:spawn(Position(0))
world:observe(parent, Hit, function() count("hits") end)
world:spawn(ChildOf(parent), Bag(10))
world:batchSpawn(3, { Position, Bag }, function(archetype, first, last)
    for row = first, last do archetype:getMut(Position)[row].x, archetype:getMut(Bag)[row] = 5, Bag(100) end
end)
local placed = world:query({ include = { Position } })
world:addSystem({
    phase = tecs.phases.FixedUpdate,
    runIf = tecs.runif.both(tecs.runif.every(1 / 60), function() return true end),
    run = function()
        count("runs")
        world:emit(parent, Hit)
        for archetype, length, entities in placed:iter() do
            for row = 1, length do
                if archetype:get(Position)[row].x == 5 then world:despawn(entities[row]) end
            end
        end
    end,
})
world:update(1 / 60)
world:targets(parent, ChildOf, function() count("children") end)
world:walkUp(parent, ChildOf, error)
for _ in world:traverse(parent, ChildOf) do count("children") end
for _ in world:findArchetypes(ChildOf) do count("children") end

world:batchSet(placed, Chest, function() end)
world:set(parent, Look(print))
for _, _, entities in world:query({ include = { Chest, Look } }):iter() do
    count("coins", 1000 * world:get(entities[1], Loot).coins)
    world:remove(entities[1], Chest)
end

local checkpoint, hash = world:newCheckpoint():save(), world:hash()
world:loadSnapshot(world:saveSnapshot())
checkpoint:restore()
assert(world:hash() == hash)
world:defer()
world:despawnTree(parent)
world:commit()
world:compact()

local Marks = tecs.newScalarComponent({ name = "Marks", kind = "string", buffer = true })
local purse = world:spawn(Bag(0), Marks("old"))
world:newPrefab("purse", { entity = purse })
world:newPrefab("purse", { save = world:save() })
world:newPrefab("worn", { json = '{"entities": [{"prefab": "purse", "components": {"Position": {}}}]}' })
local worn = world:spawnPrefab("worn")
world:bufferPush(worn, Marks, "torn")
assert(world:buffer(worn, Marks)[2] == "torn")
world:despawn(purse)
world:despawn(worn)

local sack = world:spawn(Bag(2), Position(1))
local pouch = world:spawn(Bag(1), Position(2), ChildOf(sack))
local bags, inside = world:query({ include = { Bag } }), world:query({ via = { { path = { ChildOf } } } })
assert(bags:sorted(Position, function(at) return -at.x end)[1] == pouch and bags:sorted(Bag, "coins")[1] == pouch)
assert(bags:sorted(Position, "x")[1] == sack and inside:via(pouch) == sack)
assert(bags:newTracker(Bag):poll() == 2 and inside:newTracker(Position):poll() == 1)
local received
world:addSystem({
    name = "reader",
    phase = tecs.phases.FixedLast,
    receives = { Hit, tecs.builtins.OnDespawn },
    run = function() received = #world:inbox(Hit) + #world:inbox(tecs.builtins.OnDespawn) end,
})
world:emit(0, Hit)
world:despawn(pouch)
world:despawn(sack)
world:loadSnapshot(world:saveSnapshot({ format = "table" }))
world:step()
assert(received == 3)
world:removeSystem("reader")

if arg[1] == "weft.tecs" then
    world:createState("level", { onEnter = function() world:spawn(ChildOf(world:spawn(Bag(0))), Bag(0)) end })
    world:observe(0, tecs.builtins.StateExit, function() end)
    world:pushState("level")
    world:despawn(world:spawn(ChildOf(world:spawn(Bag(0), tecs.TTL(0.001))), Bag(0)))
    world:update(1 / 60)
    world:popState()
    tally.spawns, tally.runs = tally.spawns - 4, tally.runs - 1
end
io.write(("%d %d %d %d %d %d %d"):format(tally.spawns, tally.coins, tally.hits, tally.runs, tally.children,
    tally.loads, world:getStats().entities))
