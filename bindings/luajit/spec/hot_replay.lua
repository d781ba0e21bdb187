-- Usage: luajit hot_replay.lua
-- Takes steps until they are compiled, and then seeks and scans in a recording that another world made. Its first
-- system leaves a change staged, so the visit that follows it comes from the second one's commit. Prints what it saw.

local tecs = require("weft")

local STEPS = 400

local Lit = tecs.newTagComponent({ name = "Lit" })

local function create()
    local world = tecs.newWorld()
    local lamp = world:spawn()
    world:addSystem({ name = "flip", phase = tecs.phases.FixedUpdate, run = function()
        world:defer()
        if world:has(lamp, Lit) then world:remove(lamp, Lit) else world:add(lamp, Lit) end
    end })
    world:addSystem({ name = "commit", phase = tecs.phases.FixedUpdate, run = function() world:commit() end })
    return world, lamp
end

local world, lamp = create()
for _ = 1, STEPS do world:step() end

local path, twin = os.tmpname(), create()
twin:startRecording({ path = path })
for _ = 1, STEPS do twin:step() end
twin:destroy()
local recording = world:openRecording(path)
os.remove(path)

local changes = recording:history(lamp, Lit)
for step = 1, STEPS do recording:seek(step) end
io.write(#changes, " ", changes[STEPS].system, " ", world:getTime().step)
