-- Makes the NaNs in a save safe to read. LuaJIT keeps a value's type in the three bits of a NaN that follow the quiet
-- bit, and the FFI trusts the numbers that it reads. Those bits are cleared whatever the sign and the quiet bit are,
-- since arithmetic changes both. All other bits stay, and so does the hash of a world that LuaJIT could have made.

local ffi = require("ffi")
local C = require("weft.library")
local fail = require("weft.errors").fail
local realsOf = require("weft.reals")
local types = require("weft.types")

local BYTES, COLUMN = ffi.typeof("uint8_t *"), ffi.typeof("weft_document_column *")
local IS_LITTLE_ENDIAN = ffi.abi("le")
local SIZES = { [C.WEFT_SCALAR_FLOAT] = 4, [C.WEFT_SCALAR_DOUBLE] = 8 }

---Where a save has a byte of a field that it holds as little-endian integers.
---@param offset integer in memory
---@param width integer of each
---@return integer
local function packedOffset(offset, width)
    return IS_LITTLE_ENDIAN and offset or offset + width - 1 - 2 * (offset % width)
end

---Where a saved nested field has the two highest bytes of one of its reals.
---@param field weft.Field
---@param offset integer
---@param size integer
---@return integer top
---@return integer second
local function highBytes(field, offset, size)
    local top, second = offset + size - 1, offset + size - 2
    if not IS_LITTLE_ENDIAN then top, second = offset, offset + 1 end
    return packedOffset(top, field.width), packedOffset(second, field.width)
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
    for offset, size in pairs(field.reals) do
        local top, second = highBytes(field, offset, size)
        if C.weft_lua_is_unsafe_nan_(result[top], result[second], size) then
            fail("%s.%s was saved in another shape, and would hold a NaN that LuaJIT cannot read; give the field a "
                .. "new name", info.name, field.name)
        end
    end
end

---The fields of one of the world's types that hold reals which Weft does not know of, each with its saved field.
---@param info? weft.TypeInfo
---@param savedType ffi.cdata* a weft_document_type
---@return table<weft.Field, ffi.cdata*>
local function findNested(info, savedType)
    local savedFields, found = {}, {}
    if not info or savedType.encoding ~= C.WEFT_ENCODING_FIELDS then return found end
    for i = 0, savedType.field_count - 1 do savedFields[ffi.string(savedType.fields[i].name)] = savedType.fields[i] end
    for _, field in ipairs(info.fields) do
        local saved = field.nested and types.findSaved(savedFields, field.name, field.formerly)
        field.reals = field.reals or saved and realsOf(field.nested)
        if saved and next(field.reals) then found[field] = saved end
    end
    return found
end

---@param load weft.Load
---@param column ffi.cdata* a pointer to a weft_document_column
---@param nested table<weft.Field, ffi.cdata*>
local function mendColumn(load, column, nested)
    local savedType = load.document.types[column.type]
    for i = 0, savedType.field_count - 1 do
        local saved = savedType.fields[i]
        local size = SIZES[saved.scalar]
        for index = 1, size and saved.length or 0 do
            local top = saved.offset + index * size - 1
            C.weft_lua_load_mend_(load.c, column, top, top - 1, size)
        end
    end
    for field, saved in pairs(nested) do
        if saved.size == field.size and ffi.string(C.weft_scalar_name(saved.scalar)) == field.type:match("^[^[]*") then
            for offset, size in pairs(field.reals) do
                local top, second = highBytes(field, offset, size)
                C.weft_lua_load_mend_(load.c, column, saved.offset + top, saved.offset + second, size)
            end
        else
            local values = ffi.cast(BYTES, column.values) + saved.offset
            for i = 0, (column.starts ~= nil and column.starts[column.count] or column.count) - 1 do
                checkConverted(load.infos[column.type], field, saved, values + i * savedType.size)
            end
        end
    end
end

---@param load weft.Load that has been planned
return function(load)
    local nested = {}
    for i = 0, load.document.type_count - 1 do nested[i] = findNested(load.infos[i], load.document.types[i]) end
    for _, column in ipairs(load.columns) do mendColumn(load, ffi.cast(COLUMN, column), nested[column.type]) end
end
