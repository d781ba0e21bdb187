-- Which phases are off. No save holds that, but it decides what a step runs, so a recording keeps it with the inputs.

local ffi = require("ffi")
local C = require("weft.library")

---@class weft.World
local World = require("weft.world")

local switches = {}

---@param phase integer
---@return boolean isOwn false for the two groups that a replay switches by itself
local function isOwn(phase)
    return phase ~= C.WEFT_PHASE_MAIN_GROUP and phase ~= C.WEFT_PHASE_FIXED_GROUP
end

---@param world weft.World
---@return table<string, true> off by name
function switches.read(world)
    local off, phase = {}, C.weft_lua_next_phase_off_(world._c, 0)
    while phase ~= 0 do
        if isOwn(phase) then off[ffi.string(C.weft_phase_name(world._c, phase))] = true end
        phase = C.weft_lua_next_phase_off_(world._c, phase)
    end
    return off
end

---Switches some phases off, and the rest on. Leaves any error waiting.
---@param world weft.World
---@param off table<string, true>
function switches.write(world, off)
    local present = switches.read(world)
    for phase = 1, (next(off) or next(present)) and math.huge or 0 do
        local name = C.weft_phase_name(world._c, phase)
        if name == nil then break end
        name = ffi.string(name)
        if isOwn(phase) and off[name] ~= present[name] then C.weft_phase_set_enabled(world._c, phase, not off[name]) end
    end
end

---Readies the schedule for a recording or a replay.
---@return fun() restore puts the switches back as they are now, and leaves any error waiting
function World:_keepSchedule()
    local off = switches.read(self)
    return function() switches.write(self, off) end
end

return switches
