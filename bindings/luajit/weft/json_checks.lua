-- Refuses what a prefab's text says that Weft would take, and that does not mean for a Lua type what it seems to.

local fail = require("weft.errors").fail
local types = require("weft.types")

---@class weft.JsonCheck
---@field world weft.World
---@field origin string what errors call the text
---@field infos table<string, weft.TypeInfo> the world's types, by their present and former names

local checks = {}

---The members of an object, in a fixed order so that an error is always the same one. Any other value has none.
---@param object weft.JsonNode?
---@return fun(): string?, weft.JsonNode?
local function members(object)
    local keys, index = {}, 0
    for key in pairs(type(object) == "table" and object or {}) do
        if type(key) == "string" then keys[#keys + 1] = key end
    end
    table.sort(keys)
    return function()
        index = index + 1
        if keys[index] then return keys[index], object[keys[index]] end
    end
end

---@param node weft.JsonNode?
---@return table
local function asTable(node)
    return type(node) == "table" and node or {}
end

---@param world weft.World
---@param keys table<string, true>
---@return table<string, weft.TypeInfo>
local function infosOf(world, keys)
    local infos = {}
    for key in pairs(keys) do infos[key] = world._named[key] end
    for _, info in pairs(world._named) do
        for former in (info.flags.formerly or ""):gmatch("([^,]+)[, ]*") do infos[former] = infos[former] or info end
    end
    return infos
end

---@param check weft.JsonCheck
---@param place string
---@param info weft.TypeInfo
---@param value table one value, element or edge
local function checkFields(check, place, info, value)
    for _, field in ipairs(info.fields) do
        for key in members(field.isRaw and value) do
            if types.findSaved({ [key:match("^[^.[]*")] = true }, field.name, field.formerly) then
                fail("%s: %s, %s.%s: JSON cannot spell a nested C type; declare the field as an array such as "
                    .. '"float[2]" or as separate fields, or start from a prefab that has the value',
                    check.origin, place, info.name, key)
            end
        end
    end
end

---@param check weft.JsonCheck
---@param place string
---@param entity weft.JsonNode an entity or a part
local function checkEntity(check, place, entity)
    for key, given in members(asTable(entity).components) do
        local info = check.infos[key]
        if info and type(given) == "table" then
            for _, value in ipairs(given[1] == nil and { given } or given) do
                checkFields(check, place, info, asTable(value))
            end
        end
    end
end

---Raises an error for the first fault. What is no prefab at all is left for Weft to report.
---@param world weft.World which has the types that the text names
---@param origin string
---@param outline weft.JsonOutline
function checks.run(world, origin, outline)
    local check = { world = world, origin = origin, infos = infosOf(world, outline.keys) }
    for index, node in ipairs(asTable(outline.root.entities)) do
        local entity = asTable(node)
        local place = type(entity.id) == "string" and ('entity "%s"'):format(entity.id)
            or ("entities[%d]"):format(index - 1)
        checkEntity(check, place, entity)
        for label, part in members(entity.parts) do checkEntity(check, ('%s, part "%s"'):format(place, label), part) end
    end
end

return checks
