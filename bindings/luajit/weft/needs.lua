-- What a type requires, and the values that those types get when they are added for its sake.

local convert = require("weft.convert")
local plain = require("weft.plain")
local types = require("weft.types")

---@class weft.Supply
---@field info weft.TypeInfo
---@field make fun(): weft.Instance
---@field isGiven boolean a `requires` lists the value, and not just its type

local needs = {}

---@param info weft.TypeInfo
---@param instance weft.Instance
---@return weft.Instance
local function copy(info, instance)
    if type(instance) == "cdata" then return info.ctype(instance) end
    return setmetatable(plain.copyFields(instance), getmetatable(instance))
end

---For each type that `root` needs, directly or not, the type whose `requires` decides its value: `root` for those that
---it lists, and then, as in Tecs, whichever is reached first when each list is followed from its end.
---@param root weft.TypeInfo
---@return table<weft.TypeInfo, weft.TypeInfo>
local function decidersOf(root)
    local deciders, waiting = {}, { root }
    while #waiting > 0 do
        local info = table.remove(waiting)
        for _, needed in ipairs(info.needs) do
            if not deciders[needed] then deciders[needed], waiting[#waiting + 1] = info, needed end
        end
    end
    return deciders
end

---@param info weft.TypeInfo
---@param deciders table<weft.TypeInfo, weft.TypeInfo> loses each type as it is visited
---@param supplies weft.Supply[]
local function gather(info, deciders, supplies)
    for _, needed in ipairs(info.needs) do
        local decider = deciders[needed]
        if decider then
            deciders[needed] = nil
            gather(needed, deciders, supplies)
            local given = decider.given[needed]
            local make = given or needed.makeDefault
            if make then supplies[#supplies + 1] = { info = needed, make = make, isGiven = given ~= nil } end
        end
    end
end

---Gives `info` its `needs`, `given` and `supplies`.
---@param info weft.TypeInfo
---@param requires any the option
function needs.define(info, requires)
    info.needs, info.given = {}, {}
    for i, entry in ipairs(convert.terms(requires, "requires")) do
        local needed, instance = types.split(entry)
        info.needs[i] = needed
        if instance and not info.given[needed] then
            local original = copy(needed, instance)
            info.given[needed] = function() return copy(needed, original) end
        end
    end
    local supplies = {}
    gather(info, decidersOf(info), supplies)
    info.supplies = supplies[1] and supplies
end

return needs
