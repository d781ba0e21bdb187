-- Loads a snapshot's table, which anyone may have edited. It is read into a draft, and that is loaded as a document.

local C = require("weft.library")
local callbacks = require("weft.callbacks")
local convert = require("weft.convert")
local errors = require("weft.errors")
local loadDraft = require("weft.snapshot_drafts")
local plain = require("weft.plain")
local loadedValues = require("weft.loaded_values")
local types = require("weft.types")
local VERSION = require("weft.snapshot_tables").VERSION

local fail = errors.fail

---A list whose length is not in doubt, as it would be after an item was set to nil.
---@param list any
---@param what string
---@return any[]
local function listOf(list, what)
    local count = 0
    for _ in pairs(convert.expect(list, "table", "the snapshot's " .. what)) do count = count + 1 end
    for i = 1, count do
        if list[i] == nil then fail("the snapshot's %s must be a list, but has no item %d; close the gap", what, i) end
    end
    return list
end

---@param world weft.World
---@param name string
---@return weft.DraftType|false false if its values are skipped
local function findType(world, name)
    -- Tecs adds the target to the name of a dense relationship.
    local info = types.findByPlainName(name, world._forTecs)
        or types.findByPlainName(name:match("^(.*)%->[%d.]+$") or name, world._forTecs)
    for _, declared in pairs(info and {} or types.declaredFor(world)) do
        if types.findSaved({ [name] = true }, declared.name, declared.flags.formerly) then info = declared end
    end
    if info and info.flags.transient then return false end
    if info then types.use(world, info) end
    local handle = C.weft_type_find(world._c, info and info.name or name)
    if handle ~= nil and (info or handle.size == 0) then return { name = info and info.name or name, info = info } end
    if info then fail("the snapshot holds %s, which is not registered in this world; create its state first", name) end
    if world._snapshotStyle.isLenient then return false end
    return fail("the snapshot holds %s, which is not declared; declare it, or take it out", name)
end

---Makes a function from an index into the component table to its type.
---@param world weft.World
---@param componentTable any[]
---@param draft weft.Draft
---@return fun(index: any, what: string): weft.DraftType|false
local function typeFinder(world, componentTable, draft)
    local found = {}
    return function(index, what)
        if found[index] ~= nil then return found[index] end
        convert.integer(index, ("each of the snapshot's %s"):format(what), 1, #componentTable)
        local entry = ("the snapshot's componentTable[%d]"):format(index)
        local name = convert.text(convert.expect(componentTable[index], "table", entry).name, entry .. ".name")
        local drafted = findType(world, name)
        if drafted then draft.types[drafted.name] = draft.types[drafted.name] or drafted end
        found[index] = drafted and draft.types[drafted.name]
        return found[index]
    end
end

---As in a save, what was a plain value becomes one element.
---@param world weft.World
---@param info weft.TypeInfo
---@param id weft.Entity
---@param data table
---@return weft.Instance[]
local function elementsOf(world, info, id, data)
    local elements, what = {}, ("%s of entity %.0f"):format(info.name, id)
    if data[1] == nil and type(next(data)) == "string" then data = { data } end
    for i, fields in ipairs(listOf(data, what)) do
        if type(fields) ~= "table" then
            fail("element %d of the snapshot's %s must be a table of fields, not %s", i, what, convert.show(fields))
        end
        elements[#elements + 1] = loadedValues.deserialize(world, info, plain.copyFields(fields))
    end
    return elements
end

---And a buffer of one can become a plain value.
---@param info weft.TypeInfo
---@param id weft.Entity
---@param data table
---@return table fields
local function fieldsOf(info, id, data)
    if info.isBoxed or info.serialize or info.deserialize or type(data[1]) ~= "table" then return data end
    if #data > 1 then
        fail("the snapshot's %s of entity %.0f has %d elements, and only one fits; keep the type a buffer", info.name,
            id, #data)
    end
    return data[1]
end

---@param world weft.World
---@param drafted weft.DraftType
---@param id weft.Entity
---@param data any
---@return weft.Instance|weft.Instance[]|true|nil
local function instanceOf(world, drafted, id, data)
    local info = drafted.info
    if type(data) ~= "table" then
        fail("the snapshot's %s of entity %.0f must be a table of fields, not %s", drafted.name, id, convert.show(data))
    end
    if not (info and info.ctype) then return true end
    if info.isRelationship and next(data) == nil then return info.blank() end
    if info.isBuffer then return elementsOf(world, info, id, data) end
    return loadedValues.deserialize(world, info, plain.copyFields(fieldsOf(info, id, data)))
end

---@param drafted weft.DraftType
---@param id weft.Entity
---@param instance weft.Instance
local function addEdge(drafted, id, instance)
    local edges = drafted.edges or {}
    edges[#edges + 1] = { source = id, target = convert.entity(instance.target), instance = instance, order = #edges }
    drafted.edges = edges
end

---Adds an entity to the last table if that has its components, and otherwise to a new one.
---@param draft weft.Draft
---@param id weft.Entity
---@param values table<weft.DraftType, weft.Instance>
---@param count integer of those
---@param switchedOff table<weft.DraftType, true>
local function addRow(draft, id, values, count, switchedOff)
    local last = draft.tables[#draft.tables]
    local fits = last and last.count == count and last.switchedOff == switchedOff
    for drafted in pairs(values) do fits = fits and last.columns[drafted] end
    if not fits then
        last = { ids = {}, columns = {}, count = count, switchedOff = switchedOff }
        for drafted in pairs(values) do last.columns[drafted] = {} end
        draft.tables[#draft.tables + 1] = last
    end
    local row = #last.ids + 1
    last.ids[row], draft.has[id] = id, true
    for drafted, instance in pairs(values) do last.columns[drafted][row] = instance end
end

---@param world weft.World
---@param draft weft.Draft
---@param archetype any
---@param what string
---@param typeAt fun(index: any, what: string): weft.DraftType|false
---@return integer entities
local function readArchetype(world, draft, archetype, what, typeAt)
    convert.expect(archetype, "table", "the snapshot's " .. what)
    local columns, switchedOff = {}, {}
    for i, index in ipairs(listOf(archetype.columnIndices, what .. ".columnIndices")) do
        columns[i] = typeAt(index, what .. ".columnIndices")
    end
    for _, index in ipairs(listOf(archetype.switchedOff or {}, what .. ".switchedOff")) do
        switchedOff[typeAt(index, what .. ".switchedOff")] = true
    end
    for row, entity in ipairs(listOf(archetype.entities, what .. ".entities")) do
        local id = type(entity) == "table" and tonumber(entity[1])
        if not (id and id >= 1 and id < 2 ^ 53 and id % 1 == 0) then
            fail("the snapshot's %s.entities[%d] must be a list that starts with an entity's ID", what, row)
        end
        if entity[#columns + 2] ~= nil then
            fail("entity %.0f has more values than the snapshot's %s.columnIndices has columns", id, what)
        end
        local values, count = {}, 0
        for i, drafted in ipairs(columns) do
            local instance = drafted and entity[i + 1] ~= nil and instanceOf(world, drafted, id, entity[i + 1])
            if instance and drafted.info and drafted.info.isRelationship then
                addEdge(drafted, id, instance)
            elseif instance then
                if values[drafted] then fail("the snapshot's %s.columnIndices has %s twice", what, drafted.name) end
                values[drafted], count = instance, count + 1
            end
        end
        addRow(draft, id, values, count, switchedOff)
    end
    return #archetype.entities
end

---@param digits string
---@return string
local function fromHex(digits)
    return string.char(tonumber(digits, 16))
end

---@param draft weft.Draft
---@param saved any
local function readWorld(draft, saved)
    convert.expect(saved, "table", "the snapshot's world")
    draft.generation = convert.count(saved.generation or 0, "the snapshot's world.generation")
    for i, id in ipairs(listOf(saved.freeIds or {}, "world.freeIds")) do draft.freeIds[i] = convert.entity(id) end
    local text = convert.optional(saved.resources, "string", "the snapshot's world.resources")
    draft.resources = text and (text:gsub("%x%x", fromHex))
end

---@param world weft.World
---@param snapshot table
---@return {draft: weft.Draft, prelude: weft.Prelude, data: weft.SnapshotData}
local function read(world, snapshot)
    if snapshot.path then fail("loadSnapshot takes no path; read the file, and pass its bytes") end
    if snapshot.version ~= VERSION then
        fail("unsupported snapshot version: %s; a snapshot's table has version %d", convert.show(snapshot.version),
            VERSION)
    end
    local draft, data, entityCount = { types = {}, tables = {}, has = {}, freeIds = {}, generation = 0 }, {}, 0
    draft.slots = convert.count(snapshot.nextEntityId, "the snapshot's nextEntityId")
    readWorld(draft, snapshot.world or {})
    for i, entry in ipairs(listOf(snapshot.data or {}, "data")) do
        local what = ("the snapshot's data[%d]"):format(i)
        convert.expect(convert.expect(entry, "table", what).key, "string", what .. ".key")
        data[i] = plain.copyFields(entry)
    end
    local typeAt = typeFinder(world, listOf(snapshot.componentTable, "componentTable"), draft)
    for i, archetype in ipairs(listOf(snapshot.archetypes, "archetypes")) do
        entityCount = entityCount + readArchetype(world, draft, archetype, ("archetypes[%d]"):format(i), typeAt)
    end
    local prelude = {
        version = VERSION,
        nextEntityId = snapshot.nextEntityId,
        entityCount = entityCount,
        archetypeCount = #snapshot.archetypes,
        componentTable = snapshot.componentTable,
    }
    return { draft = draft, prelude = prelude, data = data }
end

---@param world weft.World
---@param snapshot table
---@return weft.Prelude
---@return weft.SnapshotData
return function(world, snapshot)
    local _, result = callbacks.run(world, read, world, snapshot)
    errors.check()
    loadDraft(world, result.draft)
    return result.prelude, result.data
end
