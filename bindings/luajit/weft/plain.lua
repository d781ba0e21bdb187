-- Plain data: booleans, numbers, 64-bit integers, strings, and tables of them that have no metatable. Copies it,
-- compares it, and turns it into bytes that depend on its content alone.

local ffi = require("ffi")
local readTable = require("weft.plain_reader").readTable
local writer = require("weft.plain_writer")

local plain = {}

local BYTE_POINTER = ffi.typeof("const uint8_t *")
local INT64, UINT64 = ffi.typeof("int64_t"), ffi.typeof("uint64_t")

---@param value any
---@return boolean
local function isPlainTable(value)
    return type(value) == "table" and getmetatable(value) == nil
end

---@param from table
---@param copies table<table, table>
---@return table
local function copyTable(from, copies)
    local to = {}
    copies[from] = to
    for key, value in next, from do
        to[key] = isPlainTable(value) and (copies[value] or copyTable(value, copies)) or value
    end
    return to
end

---Copies a table's fields, and the plain tables under them. All else is shared.
---@param from table
---@return table
function plain.copyFields(from)
    return copyTable(from, {})
end

---@generic T
---@param value T
---@return T
function plain.copy(value)
    return isPlainTable(value) and copyTable(value, {}) or value
end

---Tables this deep may hold themselves, so from here on each pair is compared only once.
local SUSPECT_DEPTH = 16

---@type table<table, table<table, true>>?
local compared

---@param a table
---@param b table
---@return boolean
local function wasCompared(a, b)
    compared = compared or {}
    compared[a] = compared[a] or {}
    local was = compared[a][b] or false
    compared[a][b] = true
    return was
end

---@param a any
---@param b any
---@return boolean
local function isSameItem(a, b)
    if rawequal(a, b) then return true end
    if type(a) == "number" then return a ~= a and type(b) == "number" and b ~= b end
    return type(a) == "cdata" and (ffi.istype(INT64, a) and ffi.istype(INT64, b)
        or ffi.istype(UINT64, a) and ffi.istype(UINT64, b)) and a == b
end

---@param a table
---@param b table
---@param depth integer
---@return boolean
local function isSameTable(a, b, depth)
    if (compared or depth >= SUSPECT_DEPTH) and wasCompared(a, b) then return true end
    local surplus = 0
    for key, value in next, a do
        local other = rawget(b, key)
        if isPlainTable(value) and isPlainTable(other) then
            if not isSameTable(value, other, depth + 1) then return false end
        elseif not isSameItem(value, other) then
            return false
        end
        surplus = surplus + 1
    end
    for _ in next, b do surplus = surplus - 1 end
    return surplus == 0
end

---Whether one table could be what `copyFields` gives for another: plain data is compared by content, with every NaN
---alike, and all else by identity.
---@param a table
---@param b table
---@return boolean
function plain.haveSameFields(a, b)
    compared = nil
    local isSame = isSameTable(a, b, 1)
    compared = nil
    return isSame
end

---Encodes a table's fields. Raises a phrase for whatever is not plain data.
---@param from table
---@param ignoresMetatables? boolean an object is written as its own fields
---@return string
function plain.encode(from, ignoresMetatables)
    local out = writer.create(ignoresMetatables)
    writer.add(out, from)
    return ffi.string(out.data, out.size)
end

---The table that `encode` was given, or nil if these are not its bytes.
---@param bytes string|ffi.cdata*
---@param size? integer which a pointer needs
---@return table?
function plain.decode(bytes, size)
    local fields = readTable(ffi.cast(BYTE_POINTER, bytes), size or #bytes)
    -- A string must outlive the pointer to it, which only a later use ensures.
    return bytes and fields
end

return plain
