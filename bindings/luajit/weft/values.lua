-- Values on their way between Lua and Weft. Weft copies what it is given before it calls any Lua, so one set of cells
-- serves every call.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local types = require("weft.types")

local fail, select, split, type, use = errors.fail, select, types.split, type, types.use

local KEY = "weft_key"
local MAX_VALUES = C.WEFT_MAX_ENTITY_TYPES

---The largest struct that the compiler can do without allocating.
local SMALL = 128

local TARGET = ffi.typeof("const weft_entity *")

local list = ffi.new("weft_value[?]", MAX_VALUES)

---Keeps strings and large structs from the collector while C points at them.
local held = {} -- luacheck: ignore 241

local values = {}

---Checks a scalar's value.
---@param info weft.TypeInfo
---@param value any
---@return number|boolean|string
function values.scalar(info, value)
    if type(value) ~= info.scalar then
        fail("%s holds a %s, not %s", info.name, info.scalar, convert.show(value))
    end
    return info.scalar == "string" and convert.text(value, info.name) or value
end

local cellTypes = 0

---@param info weft.TypeInfo
---@param index integer
---@return ffi.cdata*?
local function makeCell(info, index)
    if info.handle.size > SMALL then return nil end
    if not info.cells then
        cellTypes = cellTypes + 1
        -- Each string differs because busted remembers what `ffi.typeof` gave for each first argument.
        info.cells = { [0] = ffi.typeof(("$[1] /* %d */"):format(cellTypes), info.ctype) }
    end
    info.cells[index] = info.cells[0]()
    return info.cells[index]
end

---Room for one value of a type. An instance that is copied there need never be allocated, as one that C points at must.
---@param info weft.TypeInfo
---@param index integer
---@return ffi.cdata*? cell nil for a struct that is too large to gain by it
local function cellOf(info, index)
    return info.cells and info.cells[index] or makeCell(info, index)
end

---The bytes of an instance that is no table, good until the next call with this index; nil stands for the defaults.
---@param index integer which of a call's values this is, from 1
---@param info weft.TypeInfo
---@param instance? weft.Instance
---@param scalar? any a scalar's value, given beside its container
---@return ffi.cdata*?
local function encode(index, info, instance, scalar)
    local value = instance
    if info.scalar then
        if instance then scalar = instance.value end
        if scalar == nil then return nil end
        value = values.scalar(info, scalar)
        if info.scalar == "string" then held[index] = value end
    elseif not instance or not info.ctype then
        return nil
    elseif type(instance) ~= "cdata" then
        fail("expected an instance of %s; call its constructor", info.name)
    end
    local cell = cellOf(info, index)
    if not cell then
        held[index] = instance
        return instance
    end
    cell[0] = value
    return cell
end

---The same for a table.
---@param world weft.World
---@param index integer
---@param info weft.TypeInfo
---@param instance table
---@param filled integer boxes that the call has filled so far
---@return ffi.cdata*
local function encodeTable(world, index, info, instance, filled)
    local cell = cellOf(info, index)
    if info.isRelationship then cell[0].target = convert.entity(instance.target) end
    cell[0].box = boxes.fill(world, instance, filled)
    return cell
end

---The bytes of a call's one value. Weft takes over the box of a table, so the call must follow without fail.
---@param world weft.World
---@param info weft.TypeInfo
---@param instance? weft.Instance
---@param scalar? any
---@return ffi.cdata*?
function values.one(world, info, instance, scalar)
    if scalar ~= nil and not info.scalar then
        fail("%s is not a scalar; pass one value, such as %s(...)", info.name, info.name)
    end
    if not (info.isBoxed and instance) then return encode(1, info, instance, scalar) end
    local cell = encodeTable(world, 1, info, instance, 0)
    boxes.take(world, 1)
    return cell
end

---Whether a value is an edge that a world of weft.tecs may take although its target is not there.
---@param world weft.World
---@param info weft.TypeInfo
---@param instance? weft.Instance
---@return boolean?
local function lacksTarget(world, info, instance)
    return info.isRelationship and world._forTecs
        and not (instance and C.weft_lua_in_use_(world._c, convert.entity(instance.target)))
end

---Places a placeholder for such a target, if it is yet to be spawned.
---@param world weft.World
---@param info weft.TypeInfo
---@param instance? weft.Instance
---@param restores? boolean an entity that has died may be about to be spawned again
---@return boolean isKept false for an edge to an entity that has died, which is to be left out
function values.expectTarget(world, info, instance, restores)
    if not (instance and lacksTarget(world, info, instance) and instance.target) then return true end
    calls.guarded(world, C.weft_lua_expect_, world._c, instance.target, restores or false)
    errors.check()
    return not lacksTarget(world, info, instance)
end

---@param world weft.World
---@param index integer
---@param value any
---@param filled integer
---@param isPlain boolean
---@return integer filled boxes, with this value's
---@return boolean isPlain whether no value so far has brought anything else with it
local function put(world, index, value, filled, isPlain)
    local info, instance = split(value)
    local entry = list[index - 1]
    entry.type = use(world, info)
    if info.isBoxed and instance then
        entry.data, filled = encodeTable(world, index, info, instance, filled), filled + 1
    else
        entry.data = encode(index, info, instance)
    end
    local claimsKey = info.name == KEY and world._forTecs
    return filled, isPlain and not (info.supplies or claimsKey or lacksTarget(world, info, instance))
end

---@param world weft.World
---@param count integer
---@param ... weft.Instance
---@return integer filled
---@return boolean isPlain
local function putAll(world, count, ...)
    if count > MAX_VALUES then fail("%d components are too many for an entity; the limit is %d", count, MAX_VALUES) end
    -- A loop here would keep the caller's own from compiling.
    local filled, isPlain, first, second, third, fourth, fifth, sixth = 0, true, ...
    if count >= 1 then filled, isPlain = put(world, 1, first, filled, isPlain) end
    if count >= 2 then filled, isPlain = put(world, 2, second, filled, isPlain) end
    if count >= 3 then filled, isPlain = put(world, 3, third, filled, isPlain) end
    if count >= 4 then filled, isPlain = put(world, 4, fourth, filled, isPlain) end
    if count >= 5 then filled, isPlain = put(world, 5, fifth, filled, isPlain) end
    if count >= 6 then filled, isPlain = put(world, 6, sixth, filled, isPlain) end
    for i = 7, count do filled, isPlain = put(world, i, (select(i, ...)), filled, isPlain) end
    return filled, isPlain
end

---@param prefab? ffi.cdata*
---@param info weft.TypeInfo
---@return boolean
local function isOnRoot(prefab, info)
    return prefab ~= nil and C.weft_lua_prefab_has_(prefab, info.handle)
end

---The dependencies that some types or values bring with them, of those that need a value and are not among them.
---@param given any[]
---@param prefab? ffi.cdata* over whose root they are laid: what that has is not needed, and brings nothing
---@return weft.Supply[]
function values.suppliesOf(given, prefab)
    local has, supplies = {}, {}
    for _, value in ipairs(given) do has[types.split(value).name] = true end
    for _, value in ipairs(given) do
        local info = types.split(value)
        for _, supply in ipairs(not isOnRoot(prefab, info) and info.supplies or {}) do
            if not (has[supply.info.name] or isOnRoot(prefab, supply.info)) then table.insert(supplies, supply) end
            has[supply.info.name] = true
        end
    end
    return supplies
end

---@param world weft.World
---@param all weft.Instance[]
---@param restores boolean
---@param prefab? ffi.cdata*
---@return integer count
---@return integer filled
---@return string? key that a world of weft.tecs is to note
local function putWithCare(world, all, restores, prefab)
    local key
    for _, supply in ipairs(values.suppliesOf(all, prefab)) do table.insert(all, supply.make()) end
    for _, value in ipairs(world._forTecs and all or {}) do
        if split(value).name == KEY then
            key = value.value
            world:_checkKey(nil, key)
        end
    end
    local kept = {}
    for _, value in ipairs(all) do
        local info, instance = split(value)
        if values.expectTarget(world, info, instance, restores) then table.insert(kept, value) end
    end
    return #kept, putAll(world, #kept, unpack(kept)), key
end

---The arguments of a spawn as an array of weft_value, and their number. The spawn must follow without fail.
---@param world weft.World
---@param restores boolean the spawn is under a chosen ID
---@param prefab? ffi.cdata* that is being spawned
---@param ... weft.Instance
---@return ffi.cdata*
---@return integer
---@return boolean markers whether a sparse edge may be without a target
---@return string? key that a world of weft.tecs is to note
function values.list(world, restores, prefab, ...)
    local count, key = select("#", ...), nil
    local filled, isPlain = putAll(world, count, ...)
    if not isPlain then count, filled, key = putWithCare(world, { ... }, restores, prefab) end
    if filled > 0 then boxes.take(world, filled) end
    return list, count, not isPlain and world._forTecs or false, key
end

---What Lua sees of a stored value: a reference to a struct, a table, a scalar, or a tag's container.
---@param world weft.World
---@param info weft.TypeInfo
---@param place ffi.cdata* NULL gives nil
---@return any
function values.decode(world, info, place)
    if place == nil then return nil end
    if not info.ctype then return info.container end
    local value = ffi.cast(info.pointer, place)
    -- To Tecs, a sparse relationship whose target is yet to be set is no edge.
    if info.isRelationship and world._forTecs and ffi.cast(TARGET, place)[0] == 0 then return nil end
    if info.isBoxed then return boxes.read(world, info, value) end
    if info.scalar == "string" then return convert.fromText(value[0]) or "" end
    return value[0]
end

---The same for a copy that Weft keeps for itself, whose struct refuses writes.
---@param world weft.World
---@param info weft.TypeInfo
---@param place ffi.cdata* NULL gives nil
---@return any
function values.view(world, info, place)
    if place == nil then return nil end
    if info.constant and not info.scalar then return ffi.cast(info.constant, place)[0] end
    return (values.decode(world, info, place))
end

return values
