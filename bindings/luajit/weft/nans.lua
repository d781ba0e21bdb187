-- Makes the NaNs in a save safe to read. LuaJIT keeps a value's type in the three bits of a NaN that follow the quiet
-- bit, and the FFI trusts the numbers that it reads. Those bits are cleared whatever the sign and the quiet bit are,
-- since arithmetic changes both. All other bits stay, and so does the hash of a world that LuaJIT could have made.

local ffi = require("ffi")
local C = require("weft.library")
local fail = require("weft.errors").fail
local realsOf = require("weft.reals")
local types = require("weft.types")

local band, bor = bit.band, bit.bor
local BYTES = ffi.typeof("uint8_t *")
local IS_LITTLE_ENDIAN = ffi.abi("le")

---By size, the parts of a number's second highest byte.
local FORMS = {
    [4] = { exponent = 0x80, quiet = 0x40, tag = 0x38 },
    [8] = { exponent = 0xf0, quiet = 0x08, tag = 0x07 },
}
local SIZES = { [C.WEFT_SCALAR_FLOAT] = 4, [C.WEFT_SCALAR_DOUBLE] = 8 }

---Mends one number in each of some values.
---@param values ffi.cdata*
---@param count integer
---@param stride integer
---@param top integer the offset of the number's highest byte
---@param second integer that of the next
---@param size integer
---@return boolean changed
local function mend(values, count, stride, top, second, size)
    local form, changed = FORMS[size], false
    for at = 0, (count - 1) * stride, stride do
        local byte = values[at + second]
        local isNan = band(values[at + top], 0x7f) == 0x7f and band(byte, form.exponent) == form.exponent
        if isNan and band(byte, form.tag) ~= 0 then
            values[at + second], changed = bor(byte - band(byte, form.tag), form.quiet), true
        end
    end
    return changed
end

---Where a save has a byte of a field that it holds as little-endian integers.
---@param offset integer in memory
---@param width integer of each
---@return integer
local function packedOffset(offset, width)
    return IS_LITTLE_ENDIAN and offset or offset + width - 1 - 2 * (offset % width)
end

---The same for all the reals of a nested field.
---@param values ffi.cdata*
---@param count integer
---@param stride integer
---@param field weft.Field
---@return boolean changed
local function mendNested(values, count, stride, field)
    local changed = false
    for offset, size in pairs(field.reals) do
        local top, second = offset + size - 1, offset + size - 2
        if not IS_LITTLE_ENDIAN then top, second = offset, offset + 1 end
        top, second = packedOffset(top, field.width), packedOffset(second, field.width)
        changed = mend(values, count, stride, top, second, size) or changed
    end
    return changed
end

local element = ffi.new("union { uint64_t whole; double wide; }")
local narrow = ffi.new("union { uint32_t whole; float value; }")

---A saved number as the unsigned integer that a load makes of it, if it is one that a load accepts.
---@param bytes ffi.cdata*
---@param scalar integer
---@param width integer
---@return ffi.cdata*
local function readWhole(bytes, scalar, width)
    local whole = 0ULL
    for i = width - 1, 0, -1 do whole = whole * 256 + bytes[i] end
    if scalar == C.WEFT_SCALAR_BOOL then return whole == 0 and 0ULL or 1ULL end
    if not SIZES[scalar] then return whole end
    element.whole, narrow.whole = whole, whole
    return ffi.cast("uint64_t", width == 4 and narrow.value or element.wide)
end

---A nested field that was saved in another shape is converted as integers, so there are no saved bytes to mend. What it
---would become is worked out here, and refused if it is not safe.
---@param info weft.TypeInfo
---@param field weft.Field
---@param saved ffi.cdata* a weft_field_info
---@param value ffi.cdata* its bytes
local function checkConverted(info, field, saved, value)
    local result, defaults = ffi.new("uint8_t[?]", field.size), ffi.cast(BYTES, info.defaults) + field.offset
    for at = 0, field.size - 1 do result[packedOffset(at, field.width)] = defaults[at] end
    local width = saved.size / saved.length
    for i = 0, math.min(saved.length, field.size / field.width) - 1 do
        local whole = readWhole(value + i * width, saved.scalar, width)
        for at = i * field.width, (i + 1) * field.width - 1 do result[at], whole = whole % 256, whole / 256 end
    end
    if mendNested(result, 1, field.size, field) then
        fail("%s.%s was saved in another shape, and would hold a NaN that LuaJIT cannot read; give the field a new "
            .. "name", info.name, field.name)
    end
end

---@param list ffi.cdata* of records with a `name`
---@param count integer
---@return table<string, integer>
local function indexByName(list, count)
    local indices = {}
    for i = 0, count - 1 do indices[ffi.string(list[i].name)] = i end
    return indices
end

---A field of one of the world's types that holds reals which Weft does not know of, and where a saved type has it.
---@alias weft.NestedField {info: weft.TypeInfo, field: weft.Field, index: integer}

---@param world weft.World
---@param document ffi.cdata*
---@return table<integer, weft.NestedField[]> by the saved type's index
local function findNested(world, document)
    local savedTypes, found = indexByName(document.types, document.type_count), {}
    for info in pairs(world._registered) do
        local typeIndex, name = types.findSaved(savedTypes, info.name, info.flags.formerly)
        if typeIndex and (name == info.name or C.weft_type_find(world._c, name) == nil) then
            local saved, list = document.types[typeIndex], found[typeIndex] or {}
            local savedFields = indexByName(saved.fields, saved.field_count)
            for _, field in ipairs(info.fields) do
                local index = field.nested and types.findSaved(savedFields, field.name, field.formerly)
                field.reals = field.reals or index and realsOf(field.nested)
                if index and next(field.reals) then list[#list + 1] = { info = info, field = field, index = index } end
            end
            found[typeIndex] = list
        end
    end
    return found
end

---@param column ffi.cdata* a weft_document_column
---@param savedType ffi.cdata* its weft_document_type
---@param nested weft.NestedField[]
---@return boolean changed
local function mendColumn(column, savedType, nested)
    local values, count, stride, changed = ffi.cast(BYTES, column.values), column.count, savedType.size, false
    for i = 0, savedType.field_count - 1 do
        local saved = savedType.fields[i]
        local size = SIZES[saved.scalar]
        for index = 1, size and saved.length or 0 do
            local top = saved.offset + index * size - 1
            changed = mend(values, count, stride, top, top - 1, size) or changed
        end
    end
    for _, match in ipairs(nested) do
        local field, saved = match.field, savedType.fields[match.index]
        if saved.size == field.size and ffi.string(C.weft_scalar_name(saved.scalar)) == field.type:match("^[^[]*") then
            changed = mendNested(values + saved.offset, count, stride, field) or changed
        else
            for row = 0, count - 1 do checkConverted(match.info, field, saved, values + row * stride + saved.offset) end
        end
    end
    return changed
end

---Changes the bytes that the document was decoded from. The world must have every type that it will load.
---@param world weft.World
---@param document ffi.cdata*
---@return boolean changed
return function(world, document)
    local nested, changed = findNested(world, document), false
    local function mendColumns(columns, count)
        for i = 0, count - 1 do
            local column = columns[i]
            changed = mendColumn(column, document.types[column.type], nested[column.type] or {}) or changed
        end
    end
    for i = 0, document.table_count - 1 do mendColumns(document.tables[i].columns, document.tables[i].column_count) end
    mendColumns(document.relationships, document.relationship_count)
    mendColumns(document.resources, document.resource_count)
    return changed
end
