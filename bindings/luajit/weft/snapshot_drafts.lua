-- Lays out entities and instances as a weft_document, and loads that. Weft checks it as it would a save.

local ffi = require("ffi")
local C = require("weft.library")
local errors = require("weft.errors")
local loadedValues = require("weft.loaded_values")
local loading = require("weft.loading")

local check = errors.check

---@class weft.DraftType
---@field name string
---@field info? weft.TypeInfo a tag that only Weft knows has none
---@field edges? {source: weft.Entity, target: weft.Entity, instance: weft.Instance, order: integer}[]
---@field schema? ffi.cdata* its weft_document_type
---@field index? integer in the document
---@field savedIndex? integer in that of the draft's `resources`

---Entities that have the same components.
---@class weft.DraftTable
---@field ids weft.Entity[]
---@field columns table<weft.DraftType, weft.Instance[]> for a buffer, a list of elements in place of each
---@field count integer of columns
---@field switchedOff table<weft.DraftType, true>

---@class weft.Draft
---@field types table<string, weft.DraftType>
---@field tables weft.DraftTable[]
---@field has table<weft.Entity, true>
---@field slots integer at least
---@field freeIds weft.Entity[]
---@field generation integer
---@field resources? string a save, of which only the resources and inboxes count

---@class weft.Layout
---@field world weft.World
---@field document ffi.cdata*
---@field scratch ffi.cdata* the weft_scratch that holds schemas
---@field kept table<ffi.cdata*, any> what the document points to
---@field texts table[] each the members of a weft_document_text
---@field instances table<integer, weft.Instance> by the number of the text that stands for each

local SLOTS, TARGET_SIZE, TEXT_SIZE = C.WEFT_MAX_SLOTS, 8, 4

---@param layout weft.Layout
---@param element string
---@param count integer
---@param items? any[]
---@return ffi.cdata*
local function array(layout, element, count, items)
    local made = ffi.new(element .. "[?]", count)
    for i, item in ipairs(items or {}) do made[i - 1] = item end
    layout.kept[made] = items or true
    return made
end

---@param bytes ffi.cdata*
---@param size integer
---@param value integer
local function putWhole(bytes, size, value)
    for i = 0, size - 1 do bytes[i], value = value % 256, math.floor(value / 256) end
end

---@param layout weft.Layout
---@param drafted weft.DraftType
---@param instance weft.Instance
---@param packed ffi.cdata*
local function pack(layout, drafted, instance, packed)
    local info, texts = drafted.info, layout.texts
    if drafted.schema.encoding == C.WEFT_ENCODING_HOOKS then
        texts[#texts + 1], layout.instances[#texts + 1] = {}, instance
        putWhole(packed + drafted.schema.size - TEXT_SIZE, TEXT_SIZE, #texts)
    elseif info.scalar == "string" then
        texts[#texts + 1] = { instance.value, #instance.value }
        putWhole(packed, TEXT_SIZE, #texts)
    else
        local value = info.scalar and ffi.new(info.fields[1].type .. "[1]", instance.value) or instance
        C.weft_lua_pack_(layout.world._c, info.handle, value, packed)
    end
end

---@param layout weft.Layout
---@param drafted weft.DraftType
---@param instances weft.Instance[]
---@return table column the members of a weft_document_column
local function columnOf(layout, drafted, instances)
    local size = drafted.schema.size
    local values = array(layout, "uint8_t", #instances * size)
    for row = 1, size > 0 and #instances or 0 do pack(layout, drafted, instances[row], values + (row - 1) * size) end
    return { type = drafted.index, count = #instances, values = values }
end

---@param layout weft.Layout
---@param drafted weft.DraftType
---@param buffers weft.Instance[][]
---@return table column
local function bufferColumnOf(layout, drafted, buffers)
    local elements, starts = {}, array(layout, "uint32_t", #buffers + 1)
    for row, buffer in ipairs(buffers) do
        for _, element in ipairs(buffer) do elements[#elements + 1] = element end
        starts[row] = #elements
    end
    local column = columnOf(layout, drafted, elements)
    column.count, column.starts = #buffers, starts
    return column
end

---@param layout weft.Layout
---@param columns table[]
---@return ffi.cdata*
---@return integer
local function inOrder(layout, columns)
    table.sort(columns, function(a, b) return a.type < b.type end)
    return array(layout, "weft_document_column", #columns, columns), #columns
end

---@param layout weft.Layout
---@param drafted weft.DraftTable
---@return table the members of a weft_document_table
local function tableOf(layout, drafted)
    local columns, count = {}, #drafted.ids
    for component, instances in pairs(drafted.columns) do
        local column = (component.schema.buffer and bufferColumnOf or columnOf)(layout, component, instances)
        local isOff = drafted.switchedOff[component]
        if component.schema.enableable then
            column.enabled = array(layout, "uint8_t", math.ceil(count / 8))
            ffi.fill(column.enabled, math.ceil(count / 8), isOff and 0 or 0xff)
        elseif isOff then
            errors.fail("the snapshot has %s switched off, which is not enableable; keep it so", component.name)
        end
        columns[#columns + 1] = column
    end
    local result = { entities = array(layout, "weft_entity", count, drafted.ids), count = count }
    result.columns, result.column_count = inOrder(layout, columns)
    return result
end

---As in a filtered save, an edge to an entity that is not there is left out.
---@param layout weft.Layout
---@param draft weft.Draft
---@param drafted weft.DraftType
---@return table? column
local function edgesOf(layout, draft, drafted)
    local edges, instances, sources = {}, {}, {}
    for _, edge in ipairs(drafted.edges or {}) do
        if edge.target == 0 or draft.has[edge.target] then edges[#edges + 1] = edge end
    end
    if #edges == 0 then return nil end
    table.sort(edges, function(a, b)
        if a.target % SLOTS == b.target % SLOTS then return a.order < b.order end
        return a.target % SLOTS < b.target % SLOTS
    end)
    for i, edge in ipairs(edges) do instances[i], sources[i] = edge.instance, edge.source end
    local column = columnOf(layout, drafted, instances)
    local size = drafted.schema.size
    for i, edge in ipairs(edges) do putWhole(column.values + (i - 1) * size, TARGET_SIZE, edge.target) end
    column.sources = array(layout, "weft_entity", #sources, sources)
    return column
end

---What decides how a type's values are laid out in a document.
---@param schema ffi.cdata* a weft_document_type
---@return string
local function shapeOf(schema)
    local parts = { schema.kind, schema.encoding, schema.size }
    for i = 0, schema.field_count - 1 do
        local field = schema.fields[i]
        parts[#parts + 1] = ("%s %d %d"):format(ffi.string(field.name), field.scalar, field.length)
    end
    return table.concat(parts, ",")
end

---Lists by name the schemas of the draft's types, and those that its resources and inboxes were saved with.
---@param layout weft.Layout
---@param draft weft.Draft
---@param saved? ffi.cdata* the document of the draft's `resources`
---@return table<integer, integer> indices in the new list, by those in `saved`
local function laySchemas(layout, draft, saved)
    local world, all, schemas, indices = layout.world, {}, {}, {}
    for name, drafted in pairs(draft.types) do
        local described = C.weft_document_of_type(world._c, layout.scratch, C.weft_type_find(world._c, name))
        if described == nil then errors.fail("out of memory for the snapshot's %s", name) end
        drafted.schema = ffi.new("weft_document_type", described.types[0])
        -- The defaults may name texts of that document, and a load does not read them.
        drafted.schema.defaults = array(layout, "uint8_t", drafted.schema.size)
        if world._snapshotStyle.isLenient then drafted.schema.need_count = 0 end
        all[#all + 1] = drafted
    end
    for i = 0, saved and saved.type_count - 1 or -1 do
        local name = ffi.string(saved.types[i].name)
        local drafted = draft.types[name]
        if not drafted then
            all[#all + 1] = { name = name, schema = saved.types[i], savedIndex = i }
        elseif shapeOf(drafted.schema) == shapeOf(saved.types[i]) then
            drafted.savedIndex = i
        else
            errors.fail("the snapshot's inboxes hold %s as it was before its fields changed, and its entities have it "
                .. "too; take out world.resources", name)
        end
    end
    table.sort(all, function(a, b) return a.name < b.name end)
    for i, drafted in ipairs(all) do
        schemas[i], drafted.index = drafted.schema, i - 1
        if drafted.savedIndex then indices[drafted.savedIndex] = i - 1 end
    end
    layout.document.types, layout.document.type_count = array(layout, "weft_document_type", #all, schemas), #all
    return indices
end

---Takes over the resources and inboxes of a save.
---@param layout weft.Layout
---@param saved ffi.cdata* its document
---@param indices table<integer, integer> as `laySchemas` gave them
local function layResources(layout, saved, indices)
    local document, resources, inboxes = layout.document, {}, {}
    local function renumbered(column)
        return { type = indices[column.type], count = column.count, values = column.values }
    end
    for i = 1, saved.resource_count do resources[i] = renumbered(saved.resources[i - 1]) end
    for i = 1, saved.inbox_count do
        inboxes[i] = { system = saved.inboxes[i - 1].system, events = renumbered(saved.inboxes[i - 1].events) }
    end
    document.has_resources = saved.has_resources
    document.resources, document.resource_count = inOrder(layout, resources)
    document.inboxes, document.inbox_count = array(layout, "weft_document_inbox", #inboxes, inboxes), #inboxes
end

---An entity that was added to the table may have taken a free slot, or one past the last.
---@param layout weft.Layout
---@param draft weft.Draft
local function laySlots(layout, draft)
    local document, slots, taken, freeIds = layout.document, math.max(draft.slots, 1), {}, {}
    for id in pairs(draft.has) do slots, taken[id % SLOTS] = math.max(slots, id % SLOTS + 1), true end
    for _, id in ipairs(draft.freeIds) do
        if not taken[id % SLOTS] and id % SLOTS < slots then freeIds[#freeIds + 1] = id end
    end
    document.slot_count, document.generation = slots, draft.generation
    document.free_ids, document.free_count = array(layout, "weft_entity", #freeIds, freeIds), #freeIds
end

---@param layout weft.Layout
---@param draft weft.Draft
---@param saved? ffi.cdata*
local function layOutAndLoad(layout, draft, saved)
    local world, document, tables, relationships = layout.world, layout.document, {}, {}
    for i = 1, saved and saved.text_count or 0 do layout.texts[i] = saved.texts[i - 1] end
    local indices = laySchemas(layout, draft, saved)
    if saved then layResources(layout, saved, indices) end
    laySlots(layout, draft)
    for i, drafted in ipairs(draft.tables) do tables[i] = tableOf(layout, drafted) end
    document.tables, document.table_count = array(layout, "weft_document_table", #tables, tables), #tables
    for _, drafted in pairs(draft.types) do relationships[#relationships + 1] = edgesOf(layout, draft, drafted) end
    document.relationships, document.relationship_count = inOrder(layout, relationships)
    local texts = layout.texts
    document.texts, document.text_count = array(layout, "weft_document_text", #texts, texts), #texts

    -- The texts that came with the inboxes are still as a save has them.
    local function readerOf(info)
        local decode = loadedValues.decoderOf(world, info, world._snapshotStyle)
        return function(all, index, target) return layout.instances[index + 1] or decode(all, index, target) end
    end
    loading.run(world, {
        desc = ffi.new("weft_load_desc"),
        needsStates = true,
        open = function() return C.weft_lua_load_open_document_(world._c, layout.document) end,
        readerOf = readerOf,
    })
end

---@param world weft.World
---@param draft weft.Draft
return function(world, draft)
    local layout = { world = world, document = ffi.new("weft_document"), scratch = ffi.new("weft_scratch") }
    layout.kept, layout.texts, layout.instances = { [draft] = true }, {}, {}
    local saved = draft.resources and C.weft_document_decode(world._c, draft.resources, #draft.resources)
    if draft.resources and saved == nil then
        if errors.kept.code ~= C.WEFT_ERROR_FORMAT then check() end
        errors.take()
        errors.fail("the snapshot's world.resources is damaged; put it back as it was saved, or take it out")
    end
    local ok, thrown = pcall(layOutAndLoad, layout, draft, saved)
    C.weft_document_destroy(saved)
    C.weft_scratch_free(world._c, layout.scratch)
    if not ok then error(thrown, 0) end
    check()
end
