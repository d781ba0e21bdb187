-- The steps of a load, which `load`, snapshots and prefabs share. All that can fail comes before the world changes.

local ffi = require("ffi")
local C = require("weft.library")
local builtins = require("weft.builtins")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local errors = require("weft.errors")
local mendNans = require("weft.nans")
local observers = require("weft.observers")
local loadedValues = require("weft.loaded_values")
local types = require("weft.types")

local check = errors.check

---What is to be loaded, and how.
---@class weft.LoadSource
---@field open fun(): ffi.cdata* gives a weft_lua_load_, or NULL with an error waiting
---@field readerOf fun(info: weft.TypeInfo): weft.ValueReader
---@field desc ffi.cdata* a weft_load_desc
---@field needsStates? boolean each state on the saved stack must have been created
---@field inspect? fun(load: weft.Load) sees the document before the world changes, and may refuse it

---@class weft.Load
---@field world weft.World
---@field source weft.LoadSource
---@field c ffi.cdata* the weft_lua_load_
---@field document ffi.cdata*
---@field infos table<integer, weft.TypeInfo> the world's type for each saved one, by its index
---@field columns ffi.cdata*[] the document's, without those that are dropped
---@field owners table<ffi.cdata*, ffi.cdata*> the entities of each of those; NULL for resources and events
---@field leftOut {id: weft.Entity, info: weft.TypeInfo, target?: weft.Entity}[] values that only hold a place
---@field report? weft.LoadReport
---@field made {info: weft.TypeInfo, values: ffi.cdata*, count: integer}[] by Lua, for C to take

local loading = {}

---The events of the inboxes that a load brings. Copies of entities come without any.
---@param load weft.Load
---@return ffi.cdata*[] columns
local function inboxColumnsOf(load)
    local document, columns = load.document, {}
    for i = 1, load.source.desc.instantiate and 0 or document.inbox_count do
        columns[i] = ffi.cast("const weft_document_column *", document.inboxes[i - 1].events)
    end
    return columns
end

---@param world weft.World
---@param document ffi.cdata*
---@param inboxColumns ffi.cdata*[]
local function registerSavedTypes(world, document, inboxColumns)
    local events, saved = {}, {}
    for _, column in ipairs(inboxColumns) do events[ffi.string(document.types[column.type].name)] = true end
    if inboxColumns[1] then types.useNamedEvents(world, events) end
    for i = 0, document.type_count - 1 do saved[ffi.string(document.types[i].name)] = true end
    types.useNamed(world, saved)
end

---@param world weft.World
---@param document ffi.cdata*
local function checkStates(world, document)
    for i = 0, document.resource_count - 1 do
        local column = document.resources[i]
        local saved = document.types[column.type]
        local isStack = ffi.string(saved.name) == "weft.states" and saved.field_count == 1
            and saved.fields[0].scalar == C.WEFT_SCALAR_STRING
        for row = 0, isStack and column.count - 1 or -1 do
            local number = loadedValues.readUint32(ffi.cast("const uint8_t *", column.values) + row * saved.size)
            local text = number ~= 0 and document.texts[number - 1]
            local name = text and ffi.string(text.data, text.size)
            if name and C.weft_type_find(world._c, "state." .. name) == nil then
                errors.fail("the saved state %q is not registered in this world; call createState before loading", name)
            end
        end
    end
end

---@param load weft.Load
local function plan(load)
    local world, document, inboxColumns = load.world, load.document, inboxColumnsOf(load)
    if load.source.needsStates then checkStates(world, document) end
    registerSavedTypes(world, document, inboxColumns)
    C.weft_lua_load_plan_(load.c, load.source.desc)
    check()
    local handles = load.c.types
    for i = 0, document.type_count - 1 do
        if handles[i] ~= nil then load.infos[i] = world._named[ffi.string(handles[i].name)] end
    end
    local function add(columns, count, entities)
        for i = 0, count - 1 do
            local column = columns + i
            if handles[column.type] ~= nil then
                load.columns[#load.columns + 1], load.owners[column] = column, entities or column.sources
            end
        end
    end
    for i = 0, document.table_count - 1 do
        local saved = document.tables[i]
        add(saved.columns, saved.column_count, saved.entities)
    end
    add(document.relationships, document.relationship_count)
    add(document.resources, document.resource_count)
    for _, column in ipairs(inboxColumns) do add(column, 1) end
end

---@param document ffi.cdata*
---@return table<string, string>
function loading.blobsOf(document)
    local blobs = {}
    for i = 0, document.blob_count - 1 do
        local blob = document.blobs[i]
        blobs[ffi.string(blob.name)] = ffi.string(blob.data, blob.size)
    end
    return blobs
end

---@param load weft.Load
---@return weft.LoadReport
local function reportOf(load)
    local names, report = load.c.dropped, { blobs = loading.blobsOf(load.document), dropped = {} }
    for i = 0, load.c.dropped_count - 1 do
        local field = names[2 * i + 1]
        report.dropped[i + 1] = ffi.string(names[2 * i]) .. (field ~= nil and "." .. ffi.string(field) or "")
    end
    return report
end

---@param load weft.Load
---@return table<weft.Entity, weft.Entity>
local function newIdsOf(load)
    local document, ids, found, count = load.document, load.c.new_ids, {}, 0
    for i = 0, document.table_count - 1 do
        local saved = document.tables[i]
        for row = 0, saved.count - 1 do found[tonumber(saved.entities[row])] = tonumber(ids[count + row]) end
        count = count + saved.count
    end
    return found
end

---@param load weft.Load
local function prepare(load)
    plan(load)
    mendNans(load)
    load.report = reportOf(load)
    if load.source.inspect then load.source.inspect(load) end
    callbacks.run(load.world, loadedValues.make, load, load.source.readerOf)
    check()
end

---Leaves its errors waiting.
---@param load weft.Load
---@return boolean isLoaded
local function finish(load)
    local world = load.world
    if load.source.desc.instantiate then
        if calls.announcing(world, C.weft_lua_load_finish_, load.c) ~= C.WEFT_OK then return false end
        load.report.entities = newIdsOf(load)
        return true
    end
    -- The entities' observers end beforehand, since queries' callbacks may add those of the new ones.
    local earlier = observers.snapshot(world)
    observers.endEntities(world)
    if calls.guarded(world, C.weft_lua_load_finish_, load.c) == C.WEFT_OK then return true end
    observers.revive(world, earlier)
    return false
end

---@param load weft.Load
local function removeLeftOut(load)
    local newIds = load.report.entities
    for _, value in ipairs(load.leftOut) do
        local id, target, container = value.id, value.target, value.info.container
        if newIds then id, target = newIds[id], newIds[target] end
        load.world:remove(id, target and container:targeting(target) or container)
    end
end

---@param world weft.World
---@param source weft.LoadSource
---@return weft.Load load which has to be closed
local function open(world, source)
    local c = source.open()
    check()
    local load = { world = world, source = source, c = c, document = c.document, infos = {}, columns = {}, made = {} }
    load.owners, load.leftOut = {}, {}
    return load
end

---@param world weft.World
---@param source weft.LoadSource
---@return weft.LoadReport
function loading.run(world, source)
    world:_reclaimLoops()
    local load = open(world, source)
    local ok, thrown = pcall(prepare, load)
    local isLoaded = ok and finish(load)
    C.weft_lua_load_close_(load.c)
    if not isLoaded then loadedValues.abandon(load) end
    if not ok then error(thrown, 0) end
    if isLoaded then callbacks.run(world, removeLeftOut, load) end
    if isLoaded and not source.desc.instantiate then world:_signal(builtins.AfterLoad) end
    check()
    return load.report
end

---@param load weft.Load
local function prepareForPrefab(load)
    prepare(load)
    local value = load.leftOut[1]
    if value then
        errors.fail("the %s of saved entity %.0f is to be left out, which a prefab cannot do; load the save with "
            .. "instantiate, and make the prefab from its root", value.info.name, value.id)
    end
end

---Makes a prefab of the entities, in place of loading them. An error of that last step is left waiting.
---@param world weft.World
---@param name string
---@param source weft.LoadSource
---@return ffi.cdata*? prefab or NULL
function loading.makePrefab(world, name, source)
    local load = open(world, source)
    load.c.prefab = name
    local ok, thrown = pcall(prepareForPrefab, load)
    local prefab = ok and calls.interpreted(C.weft_lua_load_make_prefab_, load.c, world._mailbox) or nil
    C.weft_lua_load_close_(load.c)
    loadedValues.abandon(load)
    if not ok then error(thrown, 0) end
    return prefab
end

---The source for the bytes of a save.
---@param world weft.World
---@param bytes string|string.buffer which must stay as it is until the load is over
---@param desc ffi.cdata* a weft_load_desc
---@param style weft.SaveStyle
---@return weft.LoadSource
function loading.fromBytes(world, bytes, desc, style)
    return {
        desc = desc,
        open = function()
            return C.weft_lua_load_open_(world._c, type(bytes) == "string" and bytes or bytes:ref(), #bytes)
        end,
        readerOf = function(info) return loadedValues.decoderOf(world, info, style) end,
    }
end

return loading
