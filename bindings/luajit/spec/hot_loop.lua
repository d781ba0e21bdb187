-- Usage: luajit hot_loop.lua ACTION ARMING
-- Repeats the Lua statements ACTION until they are compiled, runs ARMING, and repeats them as often again. Prints how
-- often `count` was called in that second run.

local tecs = require("weft")

local REPEATS = 400

local world, calls = tecs.newWorld(), 0
local scene = setmetatable({ world = world, count = function() calls = calls + 1 end }, { __index = tecs })
scene.Marked, scene.Frozen = tecs.newTagComponent({ name = "Marked" }), tecs.newTagComponent({ name = "Frozen" })
scene.Bag, scene.Hit = tecs.newComponent({ name = "Bag" }), tecs.newEvent({ name = "Hit" })
scene.Rare = tecs.newTagComponent({ name = "Rare", sparse = true })
scene.id, scene.frozen = world:spawn(scene.Marked), world:spawn(scene.Frozen)
scene.query = world:query({ include = { scene.Marked } })
scene.bundle = world:newBundle("Ice", { with = { scene.Frozen } })
scene.Marks = tecs.newScalarComponent({ name = "Marks", buffer = true })
scene.prefab = world:newPrefab("ice", { entity = scene.frozen })
local trunk = world:spawn()
world:spawn(tecs.ChildOf(trunk))
scene.tree = world:newPrefab("tree", { entity = trunk })

local loop = setfenv(assert(loadstring(("for i = 1, %d do %s end"):format(REPEATS, arg[1]))), scene)
loop()
setfenv(assert(loadstring(arg[2])), scene)()
calls = 0
loop()
world:update(0)
world:check()
io.write(calls)
