-- Refuses what a prefab's text says that Weft would take, and that does not mean for a Lua type what it seems to.

local C = require("weft.library")
local fail = require("weft.errors").fail
local types = require("weft.types")

---@class weft.JsonCheck
---@field world weft.World
---@field origin string what errors call the text
---@field infos table<string, weft.TypeInfo> the world's types, by their present and former names
---@field described table<weft.TypeInfo, true> those that the text has under "types", which load as from a save
---@field bases table<string, weft.Prefab> those whose content is known

---An entity of the text, or a part of its base.
---@class weft.JsonUse
---@field place string what errors call it
---@field base weft.JsonNode? the name of the prefab that it starts from
---@field label? string of the part

local checks = {}

---What is wrong with a value of a type whose saved form Lua makes.
---@param info weft.TypeInfo
---@return string
function checks.cannotHold(info)
    return ("JSON cannot hold a value of %s, which Lua encodes; write {} for its defaults, or start from a prefab that "
        .. "has the value"):format(info.name)
end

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
    local isEncoded = (check.world._savedTypes or {})[info] and not check.described[info]
    for key in members(isEncoded and value) do
        if not (key == "target" and info.isRelationship) then
            fail("%s: %s, %s.%s: %s", check.origin, place, info.name, key, checks.cannotHold(info))
        end
    end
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

---Whether an entity is known to start without a type. That is not known of an unknown base or part.
---@param check weft.JsonCheck
---@param use weft.JsonUse
---@param info weft.TypeInfo
---@return boolean
local function startsWithout(check, use, info)
    if use.base == nil then return use.label == nil end
    local base = check.bases[use.base]
    if not base then return false end
    if use.label then return C.weft_lua_prefab_part_lacks_(base._c, use.label, info.handle) end
    return not C.weft_lua_prefab_has_(base._c, info.handle)
end

---Weft would add a required type with its defaults, where a spawn gives it the value in `requires`.
---@param check weft.JsonCheck
---@param use weft.JsonUse
---@param info weft.TypeInfo
---@param named table<string, true> the types that the entity gives or removes
local function checkSupplies(check, use, info, named)
    for _, supply in ipairs(info.supplies or {}) do
        local needed = supply.info
        if supply.isGiven and not named[needed.name] and startsWithout(check, use, info)
            and startsWithout(check, use, needed) then
            fail('%s: %s, %s: it requires a value of %s, which a text does not get from Lua; add "%s" to these '
                .. "components, or start from a prefab that has it", check.origin, use.place, info.name, needed.name,
                needed.name)
        end
    end
end

---@param check weft.JsonCheck
---@param use weft.JsonUse
---@param components weft.JsonNode?
local function checkEntity(check, use, components)
    local named = {}
    for key in members(components) do named[check.infos[key] and check.infos[key].name or key] = true end
    for key, given in members(components) do
        local info = check.infos[key]
        if info and type(given) == "table" then
            for _, value in ipairs(given[1] == nil and { given } or given) do
                checkFields(check, use.place, info, asTable(value))
            end
        end
        if info and given and not check.described[info] then checkSupplies(check, use, info, named) end
    end
end

---Raises an error for the first fault. What is no prefab at all is left for Weft to report.
---@param world weft.World which has the types that the text names
---@param origin string
---@param outline weft.JsonOutline
---@param bases table<string, weft.Prefab> those that will be as they are now when the text is read
---@return table<string, true> used the names of the prefabs that the text starts from
function checks.run(world, origin, outline, bases)
    local infos, used = infosOf(world, outline.keys), {}
    local check = { world = world, origin = origin, infos = infos, described = {}, bases = bases }
    for key in members(outline.root.types) do
        if check.infos[key] then check.described[check.infos[key]] = true end
    end
    for index, node in ipairs(asTable(outline.root.entities)) do
        local entity = asTable(node)
        local place = type(entity.id) == "string" and ('entity "%s"'):format(entity.id)
            or ("entities[%d]"):format(index - 1)
        if type(entity.prefab) == "string" then used[entity.prefab] = true end
        checkEntity(check, { place = place, base = entity.prefab }, entity.components)
        for label, part in members(entity.parts) do
            local use = { place = ('%s, part "%s"'):format(place, label), base = entity.prefab, label = label }
            checkEntity(check, use, asTable(part).components)
        end
    end
    return used
end

return checks
