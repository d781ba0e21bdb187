-- A world's methods that spawn or change many entities in one call.

local ffi = require("ffi")
local C = require("weft.library")
local archetypes = require("weft.archetypes")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local overwriteSparse = require("weft.entities").overwriteSparse
local spans = require("weft.spans")
local types = require("weft.types")
local values = require("weft.values")

local check, guarded = errors.check, calls.guarded

---@class weft.World
local World = require("weft.world")

local function fill(entry, span)
    entry.callback(archetypes.range(entry.world, span))
end

-- A staged call copies what its context points at, so here that is the entry's number.
local onFill = callbacks.define("void (*)(weft_span *, const int *)", function(span, id)
    local entry = callbacks.entries[id[0]]
    entry.failed = entry.failed or not callbacks.run(entry.world, fill, entry, span)
end)

---Rows can be filled once the call has returned, unless it is staged or a query's callback would see them first.
---@param world weft.World
---@param callback? weft.RowsCallback
---@return ffi.cdata* fill a weft_fill
local function prepareFill(world, callback)
    if not callback then return ffi.new("weft_fill") end
    if world._hooks == 0 and not C.weft_is_staging(world._c) then
        return ffi.new("weft_fill", spans.LISTER, world._mailbox)
    end
    local entry = callbacks.register(world, { callback = callback })
    entry.number = ffi.new("int[1]", entry.id)
    world._fills[#world._fills + 1] = entry
    calls.addHook(world)
    return ffi.new("weft_fill", onFill(), entry.number, ffi.sizeof("int"))
end

---Lets go of the fills, unless one may still be staged.
function World:_releaseFills()
    if #self._fills == 0 or self._depth > 0 or C.weft_is_staging(self._c) then return end
    self._hooks, self._fills = self._hooks - #self._fills, {}
end

---Ends a batch call, and fills the rows that it listed.
---@param world weft.World
---@param start? integer the spans that the mailbox held before it
---@param callback? weft.RowsCallback
local function finish(world, start, callback)
    world:_releaseFills()
    local listed = callback and spans.take(world, start)
    if listed and #listed > 0 then spans.visit(world, listed, callback) end
    check()
end

---@param archetype weft.Archetype
---@param row integer
---@param supply weft.Supply
local function supplyRow(archetype, row, supply)
    local world, info = archetype._world, supply.info
    if info.isSparseComponent then
        overwriteSparse(world, archetype.entities[row], supply.make())
    elseif info.isBuffer then
        -- A set would be staged, and the program's own function is to find the element there.
        world:bufferResize(archetype.entities[row], info.container, 0)
        world:bufferPush(archetype.entities[row], supply.make())
    else
        archetype:set(row, supply.make())
    end
end

---Makes a fill that gives dependencies their values first.
---@param supplies weft.Supply[]
---@param callback? weft.RowsCallback
---@param isLacking? fun(supply: weft.Supply, id: weft.Entity): boolean where not every row needs them
---@return weft.RowsCallback?
local function supplying(supplies, callback, isLacking)
    convert.optional(callback, "function", "the callback")
    if #supplies == 0 then return callback end
    return function(archetype, first, last, count)
        for _, supply in ipairs(supplies) do
            for row = first, last do
                local id = archetype.entities[row]
                if not isLacking or isLacking(supply, id) then supplyRow(archetype, row, supply) end
            end
        end
        if callback then callback(archetype, first, last, count) end
    end
end

---@param world weft.World
---@param count integer
---@param containers any
---@param callback any
---@return ffi.cdata* desc a weft_batch_desc
---@return weft.RowsCallback? fill
local function describe(world, count, containers, callback)
    local desc = ffi.new("weft_batch_desc", { count = count })
    containers = convert.terms(containers, "the list of types")
    for i, container in ipairs(containers) do desc.types[i - 1] = types.use(world, types.of(container)) end
    callback = supplying(values.suppliesOf(containers), callback)
    desc.fill = prepareFill(world, callback)
    return desc, callback
end

---Spawns entities of one archetype. Gives the first of their consecutive IDs or, once those have run out, a list.
---@param count integer
---@param containers weft.Component[]
---@param callback? weft.RowsCallback the rows hold defaults when it runs
---@return weft.Entity? first
---@return weft.Entity[]? ids
function World:batchSpawn(count, containers, callback)
    local start = self._mailbox.rows.count
    local desc, filler = describe(self, convert.count(count, "the count"), containers, callback)
    local ids, first, list = guarded(self, C.weft_batch_spawn, self._c, desc), nil, nil
    if ids.count > 0 and ids.list == nil then
        first = tonumber(ids.first)
    else
        list = {}
        for i = 1, ids.count do list[i] = tonumber(ids.list[i - 1]) end
    end
    finish(self, start, filler)
    return first, list
end

---@param ids weft.Entity[]
---@param containers weft.Component[]
---@param callback? weft.RowsCallback
function World:batchSpawnAt(ids, containers, callback)
    local list = ffi.new("weft_entity[?]", #convert.expect(ids, "table", "the IDs"))
    for i = 1, #ids do list[i - 1] = convert.entity(ids[i]) end
    local start, desc, filler = self._mailbox.rows.count, describe(self, #ids, containers, callback)
    guarded(self, C.weft_batch_spawn_at, self._c, list, desc)
    finish(self, start, filler)
end

---@param query weft.Query
function World:batchDespawn(query)
    calls.announcing(self, C.weft_batch_despawn, self:_queryPointer(query))
    finish(self)
end

---The matches that lack a type and one of its dependencies, by the dependency.
---@param query weft.Query
---@param info weft.TypeInfo
---@return table<weft.Supply, {ids: weft.Entity[], has: table<weft.Entity, true>}>
local function findLacking(query, info)
    local lacking = {}
    for _, supply in ipairs(info.supplies or {}) do
        local ids, has = {}, {}
        for _, id in ipairs(query:_entities()) do
            if not query._world:has(id, info.container) and not query._world:has(id, supply.info.container) then
                ids[#ids + 1], has[id] = id, true
            end
        end
        lacking[supply] = { ids = ids, has = has }
    end
    return lacking
end

---@param world weft.World
---@param id weft.Entity
---@param supply weft.Supply
local function supplyEntity(world, id, supply)
    if supply.info.isBuffer then return world:bufferSet(id, supply.info.container, { supply.make() }) end
    world:set(id, supply.make())
end

---Follows a batch call that has added a type with no fill.
---@param world weft.World
---@param info weft.TypeInfo
---@param lacking table
local function supplyLacking(world, info, lacking)
    finish(world)
    for _, supply in ipairs(info.supplies or {}) do
        for _, id in ipairs(lacking[supply].ids) do
            if world:isAlive(id) then supplyEntity(world, id, supply) end
        end
    end
end

---Gives every match a value or, with a callback, adds the component where it is missing and has the callback write it.
---@param query weft.Query
---@param value weft.Instance an instance or a container
---@param callback? weft.RowsCallback
function World:batchSet(query, value, callback)
    local pointer, info, instance = self:_queryPointer(query), types.split(value)
    local handle, lacking = types.use(self, info), findLacking(query, info)
    if callback == nil then
        guarded(self, C.weft_batch_set, pointer, ffi.new("weft_value", handle, values.one(self, info, instance)))
        return supplyLacking(self, info, lacking)
    end
    if instance then errors.fail("batchSet takes a value or a callback; with a callback, pass %s itself", info.name) end
    local start = self._mailbox.rows.count
    callback = supplying(info.supplies or {}, callback, function(supply, id) return lacking[supply].has[id] end)
    guarded(self, C.weft_batch_fill_raw, pointer, handle, prepareFill(self, callback))
    finish(self, start, callback)
end

---Adds a component where it is missing, and keeps the values that are there.
---@param query weft.Query
---@param container weft.Component
function World:batchAdd(query, container)
    local pointer, info = self:_queryPointer(query), types.of(container)
    local lacking = findLacking(query, info)
    guarded(self, C.weft_batch_add_raw, pointer, types.use(self, info))
    supplyLacking(self, info, lacking)
end

---Calls a function with each of the entities that a query matches now, inside a scope.
---@param query weft.Query
---@param change fun(id: weft.Entity)
function World:_changeEach(query, change)
    self:_queryPointer(query)
    local ids = query:_entities()
    self:defer()
    local ok, thrown = pcall(function()
        for _, id in ipairs(ids) do change(id) end
    end)
    self:commit()
    if not ok then error(thrown, 0) end
end

---@param query weft.Query
---@param component weft.Component or an edge, to remove only that target from the entities that match at the call
function World:batchRemove(query, component)
    local info, target = types.splitEdge(component)
    if target then return self:_changeEach(query, function(id) self:remove(id, component) end) end
    guarded(self, C.weft_batch_remove_raw, self:_queryPointer(query), types.use(self, info))
    finish(self)
end

---@param query weft.Query
---@param container weft.Component
---@param enabled boolean
function World:batchSetEnabled(query, container, enabled)
    local pointer, handle = self:_queryPointer(query), types.use(self, types.of(container))
    guarded(self, C.weft_batch_set_enabled_raw, pointer, handle, convert.expect(enabled, "boolean", "enabled"))
    finish(self)
end
