-- A snapshot as a table. Weft decides what it holds, by making a save; the values come from the world.

local ffi = require("ffi")
local C = require("weft.library")
local callbacks = require("weft.callbacks")
local errors = require("weft.errors")
local plain = require("weft.plain")
local readTarget = require("weft.loaded_values").readTarget
local savedValues = require("weft.saved_values")
local saving = require("weft.saving")
local types = require("weft.types")

local check = errors.check

---@class weft.SnapshotArchetype
---@field columnIndices integer[] into the component table; a relationship's comes once for each edge
---@field entities any[][] each an ID, and then a table of fields for each column, or a list of such for a buffer
---@field switchedOff? integer[] into the component table: those that all these entities have switched off

---@class weft.SnapshotTable
---@field version integer
---@field nextEntityId integer
---@field componentTable {name: string}[]
---@field archetypes weft.SnapshotArchetype[]
---@field data? weft.SnapshotData
---@field world? weft.SnapshotWorld

---What a save holds beside entities.
---@class weft.SnapshotWorld
---@field resources string a save of the clocks, timers, inboxes, state stack and random generator, in hexadecimal
---@field freeIds weft.Entity[] that spawns will get, the last one first
---@field generation integer of the first ID in any other slot

local snapshotTables = { VERSION = 2 }

local BYTE_POINTER = ffi.typeof("const uint8_t *")

---What a snapshot calls a saved type: its plain name, unless that would find another.
---@param world weft.World
---@param name string
---@return string
---@return weft.TypeInfo?
local function describe(world, name)
    local info = types.find(types.containerOf(world, { name = name }))
    local found = info and types.findByPlainName(info.plainName, world._forTecs)
    return found and found.name == name and info.plainName or name, info
end

---@param world weft.World
---@param document ffi.cdata*
---@return weft.Prelude
---@return table<integer, integer> indices into its component table, by the document's
---@return table<integer, weft.TypeInfo> infos by the former; a tag that only Weft knows has none
function snapshotTables.preludeOf(world, document)
    local componentTable, indices, infos, entityCount = {}, {}, {}, 0
    local isReceived = {}
    for i = 0, document.inbox_count - 1 do isReceived[document.inboxes[i].events.type] = true end
    for i = 0, document.type_count - 1 do
        local index, name, info = #componentTable + 1, describe(world, ffi.string(document.types[i].name))
        if document.types[i].kind ~= C.WEFT_KIND_RESOURCE and not (info and info.isEvent and isReceived[i]) then
            componentTable[index], indices[i], infos[index] = { name = name }, index, info
        end
    end
    for i = 0, document.table_count - 1 do entityCount = entityCount + document.tables[i].count end
    return {
        version = snapshotTables.VERSION,
        nextEntityId = document.slot_count,
        entityCount = entityCount,
        archetypeCount = document.table_count,
        componentTable = componentTable,
    }, indices, infos
end

---Each source's edges, as an index into the component table and a target by turns.
---@param document ffi.cdata*
---@param indices table<integer, integer>
---@return table<weft.Entity, integer[]>
local function edgesOf(document, indices)
    local edges = {}
    for i = 0, document.relationship_count - 1 do
        local column = document.relationships[i]
        local values, stride = ffi.cast(BYTE_POINTER, column.values), document.types[column.type].size
        for row = 0, column.count - 1 do
            local source = tonumber(column.sources[row])
            local list = edges[source] or {}
            list[#list + 1] = indices[column.type]
            list[#list + 1] = readTarget(values + row * stride)
            edges[source] = list
        end
    end
    return edges
end

---Appends the entities of one of a document's tables, as runs that have the same columns and switches. In place of
---each value is the target of an edge, or false.
---@param archetypes weft.SnapshotArchetype[]
---@param saved ffi.cdata* a weft_document_table
---@param indices table<integer, integer>
---@param edges table<weft.Entity, integer[]>
local function addRuns(archetypes, saved, indices, edges)
    local lastKey
    for row = 0, saved.count - 1 do
        local id = tonumber(saved.entities[row])
        local entity, columnIndices, switchedOff, own = { id }, {}, {}, edges[id] or {}
        for i = 1, saved.column_count do
            local column = saved.columns[i - 1]
            columnIndices[i], entity[i + 1] = indices[column.type], false
            local isOff = column.enabled ~= nil and bit.band(column.enabled[bit.rshift(row, 3)], 2 ^ (row % 8)) == 0
            if isOff then switchedOff[#switchedOff + 1] = columnIndices[i] end
        end
        for i = 1, #own, 2 do columnIndices[#columnIndices + 1], entity[#entity + 1] = own[i], own[i + 1] end
        local key = table.concat(columnIndices, " ") .. ";" .. table.concat(switchedOff, " ")
        if key ~= lastKey then
            archetypes[#archetypes + 1] = { columnIndices = columnIndices, entities = {} }
            archetypes[#archetypes].switchedOff, lastKey = switchedOff[1] and switchedOff, key
        end
        table.insert(archetypes[#archetypes].entities, entity)
    end
end

---@param world weft.World
---@param bytes string
---@return weft.SnapshotTable without values
---@return table<integer, weft.TypeInfo>
local function outline(world, bytes)
    local document = C.weft_document_decode(world._c, bytes, #bytes)
    check()
    local ok, snapshot, infos = pcall(function()
        local prelude, indices, infos = snapshotTables.preludeOf(world, document)
        local archetypes, edges, freeIds = {}, edgesOf(document, indices), {}
        for i = 0, document.table_count - 1 do addRuns(archetypes, document.tables[i], indices, edges) end
        for i = 1, document.free_count do freeIds[i] = tonumber(document.free_ids[i - 1]) end
        return {
            version = prelude.version,
            nextEntityId = prelude.nextEntityId,
            componentTable = prelude.componentTable,
            archetypes = archetypes,
            world = { freeIds = freeIds, generation = document.generation },
        }, infos
    end)
    C.weft_document_destroy(document)
    if not ok then error(snapshot, 0) end
    return snapshot, infos
end

---@param info weft.TypeInfo
---@param id weft.Entity
local function refuseLost(info, id)
    errors.fail("entity %.0f lost its %s while it was being saved; a serialize must only read the world", id, info.name)
end

---@param world weft.World
---@param info weft.TypeInfo
---@param id weft.Entity
---@return table[]
local function elementsOf(world, info, id)
    local list, elements, count = {}, world:buffer(id, info.container)
    if not elements then refuseLost(info, id) end
    -- The container's `serialize` may be the program's, and so may do anything to the buffer.
    for i = 1, count do list[i] = info.scalar and info.construct(nil, elements[i]) or info.ctype(elements[i]) end
    for i = 1, count do list[i] = plain.copyFields(savedValues.serialize(world, info, list[i]) or {}) end
    return list
end

---@param world weft.World
---@param info? weft.TypeInfo
---@param id weft.Entity
---@param target weft.Entity|false
---@return table?
local function valueOf(world, info, id, target)
    if not (info and info.ctype) or target == 0 then return {} end
    if info.isBuffer then return elementsOf(world, info, id) end
    local instance = world:get(id, target and info.container:targeting(target) or info.container)
    if instance == nil then refuseLost(info, id) end
    local data = savedValues.serialize(world, info, instance)
    if not data then return nil end
    data = plain.copyFields(data)
    if target and data.target == nil then data.target = target end
    return data
end

---@param world weft.World
---@param archetypes weft.SnapshotArchetype[]
---@param infos table<integer, weft.TypeInfo>
local function fillValues(world, archetypes, infos)
    for _, archetype in ipairs(archetypes) do
        for _, entity in ipairs(archetype.entities) do
            for i, index in ipairs(archetype.columnIndices) do
                entity[i + 1] = valueOf(world, infos[index], entity[1], entity[i + 1])
            end
        end
    end
end

---@param byte string
---@return string
local function toHex(byte)
    return bit.tohex(byte:byte(), 2)
end

---@param save weft.Save
---@param data weft.SnapshotData
---@return weft.SnapshotTable
function snapshotTables.write(save, data)
    local world, desc = save.world, save.desc
    save.kept.outline = saving.toString(save)
    local snapshot, infos = outline(world, save.kept.outline)

    save.kept.none = ffi.new("weft_lua_sieve_", { keeps_none = true })
    desc.filter, desc.keep, desc.ctx = nil, C.weft_lua_sieve_keeps_, save.kept.none
    snapshot.world.resources = saving.toString(save, world._snapshotStyle):gsub(".", toHex)
    snapshot.data = {}
    for i, entry in ipairs(data) do snapshot.data[i] = plain.copy(entry) end

    callbacks.run(world, fillValues, world, snapshot.archetypes, infos)
    check()
    return snapshot
end

return snapshotTables
