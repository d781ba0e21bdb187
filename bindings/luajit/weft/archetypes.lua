-- Archetypes: their columns, with rows that count from 1, and dirty tracking.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local columns = require("weft.columns")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local types = require("weft.types")
local values = require("weft.values")

local cast, check = ffi.cast, errors.check
local VIEW = ffi.typeof("weft_lua_view_")

---An archetype, or a window on a run of its rows.
---@class weft.Archetype
---@field id integer never reused within a world
---@field entities weft.Entity[] read-only
---@field componentList weft.Component[] read-only
---@field _c ffi.cdata* read it through `pointerOf`
---@field _era integer the world's, when the archetype was last known to exist
---@field _world weft.World
---@field _whole weft.Archetype itself, unless this is a window
---@field _first integer rows before a window's first
---@field _count? integer rows in a window
---@field _span ffi.cdata* a weft_span of all rows
---@field _rows ffi.cdata* points at its number of rows
---@field _ids ffi.cdata* points at the address of its IDs
---@field _places table<weft.TypeInfo, ffi.cdata*|false> likewise for other columns
---@field _columns table<weft.Component, weft.Column|false> false where it lacks the type
local Archetype = {}
Archetype.__index = Archetype

---@class weft.Column
---@field view ffi.cdata* a weft_lua_view_
---@field rows any what was given out for it

---The era of an object that is to be checked on every use: a window, or an archetype that was freed.
local NO_ERA = -1

local archetypes = { class = Archetype }

---Weft frees archetypes without a word, so an object that is older than the world's era is checked before its use.
---@param whole weft.Archetype
---@return boolean
function archetypes.exists(whole)
    if whole._era ~= whole._world._era and rawget(whole, "_c") then archetypes.prune(whole._world) end
    return rawget(whole, "_c") ~= nil
end

---Raises an error if the archetype was freed.
---@param archetype weft.Archetype
---@return ffi.cdata*
local function pointerOf(archetype)
    local whole = archetype._whole
    archetypes.exists(whole)
    return whole._c
end
archetypes.pointerOf = pointerOf

---@return integer rows
function Archetype:count()
    pointerOf(self)
    local count = self._whole._rows[0]
    return self._count and math.max(0, math.min(self._count, count - self._first)) or count
end

---@param archetype weft.Archetype
---@return weft.Archetype
local function withEntities(archetype)
    archetype.entities = columns.entities(archetype)
    return setmetatable(archetype, Archetype)
end

---An archetype's types. A dense relationship comes once for each target.
---@param world weft.World
---@param pointer ffi.cdata*
---@return weft.Component[]
local function typesOf(world, pointer)
    local list = {}
    for i = 0, C.WEFT_MAX_ENTITY_TYPES do
        local handle = C.weft_archetype_type_at(pointer, i, nil)
        if handle == nil then break end
        list[#list + 1] = types.containerOf(world, handle)
    end
    return list
end

---The one object that stands for an archetype.
---@param world weft.World
---@param pointer ffi.cdata*
---@return weft.Archetype
function archetypes.wrap(world, pointer)
    local id = tonumber(C.weft_archetype_id(pointer))
    local archetype = world._archetypes[id]
    if archetype then
        archetype._era = world._era
        return archetype
    end
    archetype = { id = id, _c = cast("weft_archetype *", pointer), _world = world, _first = 0, _columns = {} }
    archetype._whole, archetype._span, archetype._era = archetype, ffi.new("weft_span"), world._era
    archetype._rows, archetype._ids, archetype._places = C.weft_lua_count_place_(pointer), columns.idsOf(pointer), {}
    archetype.componentList = typesOf(world, pointer)
    C.weft_archetype_span(world._c, archetype._c, archetype._span)
    world._archetypes[id], world._archetypeRoom = archetype, world._archetypeRoom - 1
    return handles.adopt(world, withEntities(archetype))
end

---Aims a window, or a new one, at some rows of an archetype.
---@param window? weft.Archetype
---@param whole weft.Archetype
---@param first integer from 0
---@param count integer
---@return weft.Archetype
function archetypes.window(window, whole, first, count)
    window = window or withEntities({ _columns = {}, _world = whole._world, _era = NO_ERA })
    window.id, window._whole, window._first, window._count = whole.id, whole, first, count
    window.componentList = whole.componentList
    return window
end

---What a callback gets for a span: the archetype, the first and last row, and their number.
---@param world weft.World
---@param span ffi.cdata*
---@return weft.Archetype, integer, integer, integer
function archetypes.range(world, span)
    return archetypes.wrap(world, span.archetype), span.first_row + 1, span.first_row + span.count, span.count
end

---Finds a column anew, and notes where it is.
---@param archetype weft.Archetype
---@param container weft.Component
---@param writes boolean
---@return any
local function findColumn(archetype, container, writes)
    local whole, info = archetype._whole, types.of(container)
    types.expectOneValue(info, writes and "world:bufferMut" or "world:buffer")
    local pointer, handle = pointerOf(whole), types.known(whole._world, info)
    local column = archetype._columns[container] or { view = VIEW() }
    if not (handle and C.weft_lua_view_open_(column.view, whole._world._c, pointer, handle)) then
        types.expectColumn(info, writes and "world:getMut or world:set" or "world:get")
        archetype._columns[container] = false
        return nil
    end
    if writes and not C.weft_lua_view_holds_mut_(column.view) then
        C.weft_column_mut_raw(whole._span, handle)
        check()
    end
    if not info.ctype or info.isBoxed or info.scalar == "string" then
        column.rows = column.rows or columns.values(archetype, info)
    else
        column.rows = cast(info.pointer, column.view.data) + (archetype._first - 1)
    end
    archetype._columns[container] = column
    return column.rows
end

---A column to read, indexed by row; nil if the archetype lacks the type. That of an FFI type, or of a number or
---boolean scalar, is a pointer into Weft's storage, good until the next structural change is applied. A sparse
---component or a buffer has none, and is an error.
---@param container weft.Component
---@return any
function Archetype:get(container)
    local column = self._columns[container]
    if self._era == self._world._era then
        if column == false then return nil end
        if column and C.weft_lua_view_holds_(column.view) then return column.rows end
    end
    return findColumn(self, container, false)
end

---The same column, marked dirty.
---@param container weft.Component
---@return any
function Archetype:getMut(container)
    local column = self._columns[container]
    if column and self._era == self._world._era and C.weft_lua_view_holds_mut_(column.view) then return column.rows end
    return findColumn(self, container, true)
end

---Overwrites one row's value at once, and marks the column dirty.
---@param row integer
---@param value weft.Instance
---@param scalar? any
function Archetype:set(row, value, scalar)
    local whole = self._whole
    local world, info, instance = whole._world, types.split(value)
    row = self._first + convert.integer(row, "the row", 1, self:count()) - 1
    types.expectOneValue(info, "world:bufferSet or world:bufferMut")
    local handle = types.use(world, types.expectColumn(info, "world:set"))
    -- Weft would refuse these before it took a table's box.
    if info.isBoxed and (info.flags.sparse or not self:has(info.container)) then instance = nil end
    C.weft_archetype_set_raw(whole._c, row, handle, values.one(world, info, instance, scalar))
    calls.settle()
    check()
end

---@param archetype weft.Archetype
---@param container weft.Component
---@param test ffi.cdata*
---@return boolean
local function ask(archetype, container, test)
    local pointer, handle = pointerOf(archetype), types.known(archetype._whole._world, types.of(container))
    local answer = handle ~= nil and test(pointer, handle)
    check()
    return answer
end

---@param container weft.Component
---@return boolean
function Archetype:has(container)
    return ask(self, container, C.weft_archetype_has_raw)
end

---@param container weft.Component
---@return boolean
function Archetype:isComponentDirty(container)
    return ask(self, container, C.weft_is_dirty_raw)
end

---@return boolean
function Archetype:anyComponentDirty()
    return C.weft_is_any_dirty(pointerOf(self))
end

---@param container weft.Component
function Archetype:markComponentDirty(container)
    local info = types.expectColumn(types.of(container), "world:markComponentDirty")
    C.weft_archetype_mark_dirty_raw(pointerOf(self), types.use(self._whole._world, info))
    check()
end

function Archetype:markAllComponentsDirty()
    C.weft_archetype_mark_all_dirty(pointerOf(self))
    check()
end

---Makes this archetype clean, as the end of an update makes them all.
function Archetype:clearDirtyComponents()
    C.weft_archetype_clear_dirty(pointerOf(self))
    check()
end

---@generic T
---@param list T[]
---@return fun(): T?
function archetypes.iterate(list)
    local index = 0
    return function()
        index = index + 1
        return list[index]
    end
end

---Iterates over the archetype's types. A dense relationship comes once for each target.
---@return fun(): weft.Component?
function Archetype:components()
    return archetypes.iterate(typesOf(self._whole._world, pointerOf(self)))
end

local dirtyTypes = ffi.new("const weft_type *[?]", C.WEFT_MAX_ENTITY_TYPES)

---@return fun(): weft.Component?
function Archetype:dirtyComponents()
    local whole, list = self._whole, {}
    for i = 0, C.weft_archetype_dirty_types(pointerOf(whole), dirtyTypes, C.WEFT_MAX_ENTITY_TYPES) - 1 do
        list[#list + 1] = types.containerOf(whole._world, dirtyTypes[i])
    end
    return archetypes.iterate(list)
end

---Notes that an update or a step has ended, which may have freed archetypes.
---@param world weft.World
function archetypes.doubt(world)
    if world._autoCompact then world._era = world._era + 1 end
end

local LEAST_ROOM = 64

---Revokes the objects of archetypes that Weft has freed.
---@param world weft.World
function archetypes.prune(world)
    local known, remaining, count = world._archetypes, {}, 0
    -- Should the walk fail, every object stays in doubt.
    world._era = world._era + 1
    local rows = world._mailbox.rows
    local start = rows.count
    C.weft_archetypes_each(world._c, C.weft_lua_list_rows_, world._mailbox)
    for i = start, rows.count - 1 do
        local id = tonumber(C.weft_archetype_id(rows.items[i].archetype))
        remaining[id], count = known[id], count + 1
    end
    rows.count = start
    check()
    for id, archetype in pairs(known) do
        archetype._era = remaining[id] and world._era or NO_ERA
        if not remaining[id] then handles.revoke(archetype, "this archetype was freed when its world was compacted") end
    end
    world._archetypes, world._archetypeRoom = remaining, math.max(LEAST_ROOM, count)
end

---Prunes now and then, so that the objects of freed archetypes do not pile up.
---@param world weft.World
function archetypes.tidy(world)
    if world._autoCompact and world._archetypeRoom < 0 then archetypes.prune(world) end
end

return archetypes
