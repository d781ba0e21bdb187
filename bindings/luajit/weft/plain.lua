-- Plain data: booleans, numbers, strings, and tables of them that have no metatable. Copies it, and turns it into
-- bytes that depend on its content alone.

local ffi = require("ffi")

local plain = {}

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

local MAX_DEPTH = 100
local number = ffi.new("union { double value; uint64_t bits; char bytes[8]; }")
local littleEndian = ffi.abi("le") and tostring or string.reverse

---@param value number
---@return string
local function encodeNumber(value)
    number.value = value
    return littleEndian(ffi.string(number.bytes, 8))
end

local encodeTable

---@param value any
---@param depth integer
---@return string
local function encodeValue(value, depth)
    if type(value) == "boolean" then return value and "t" or "f" end
    if value ~= value then return "?" end
    if type(value) == "number" then return "n" .. encodeNumber(value) end
    if type(value) == "string" then return "s" .. #value .. ":" .. value end
    if isPlainTable(value) then return encodeTable(value, depth + 1) end
    error(type(value) == "table" and "a table with a metatable" or "a " .. type(value), 0)
end

---@param from table
---@param depth integer
---@param except? any
---@return string
function encodeTable(from, depth, except)
    if depth > MAX_DEPTH then error("a table that holds itself or is nested too deeply", 0) end
    local fields = {}
    for key, value in next, from do
        if type(key) == "table" then error("a table as a key", 0) end
        if key ~= except then fields[#fields + 1] = encodeValue(key, depth) .. encodeValue(value, depth) end
    end
    table.sort(fields)
    return "{" .. table.concat(fields) .. "}"
end

---Encodes a table's fields. Raises a phrase for whatever is not plain data.
---@param from table
---@param except? any a key to leave out
---@return string
function plain.encode(from, except)
    return encodeTable(from, 1, except)
end

---@param bytes string
---@param at integer
---@param depth integer
---@return any value
---@return integer after
local function decodeValue(bytes, at, depth)
    local kind = bytes:sub(at, at)
    if kind == "t" or kind == "f" then return kind == "t", at + 1 end
    if kind == "?" then return 0 / 0, at + 1 end
    if kind == "n" then
        assert(at + 8 <= #bytes)
        ffi.copy(number.bytes, littleEndian(bytes:sub(at + 1, at + 8)), 8)
        -- A NaN has a tag of its own, and LuaJIT would take some for pointers.
        assert(bit.band(number.bits, 0x7fffffffffffffffULL) <= 0x7ff0000000000000ULL)
        return number.value, at + 9
    end
    if kind == "s" then
        local length, first = bytes:match("^(%d+):()", at + 1)
        assert(first + length <= #bytes)
        return bytes:sub(first, first + length - 1), first + length
    end
    assert(kind == "{" and depth <= MAX_DEPTH)
    local to = {}
    at = at + 1
    while bytes:sub(at, at) ~= "}" do
        local key
        key, at = decodeValue(bytes, at, depth + 1)
        assert(type(key) ~= "table" and key == key and to[key] == nil)
        to[key], at = decodeValue(bytes, at, depth + 1)
    end
    return to, at + 1
end

---The table that `encode` was given, or nil if these are not its bytes.
---@param bytes string
---@return table?
function plain.decode(bytes)
    local ok, value, after = pcall(decodeValue, bytes, 1, 1)
    return ok and type(value) == "table" and after == #bytes + 1 and value or nil
end

return plain
