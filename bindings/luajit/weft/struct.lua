-- Makes the C struct of an FFI type from its list of fields.

local ffi = require("ffi")
local C = require("weft.library")
local convert = require("weft.convert")
local fail = require("weft.errors").fail

---@class weft.Field
---@field name string
---@field type? string as Weft spells it
---@field member? string its name in the struct
---@field isNumber? boolean
---@field lengths integer[] of an array's dimensions
---@field offset? integer
---@field size? integer
---@field formerly? string
---@field nested? ffi.ctype* its C type, if Weft knows it only as integers
---@field isRaw? boolean it is nested, and those integers are not its values
---@field width? integer the size of each element, as Weft knows them
---@field reals? weft.Reals of a nested field, once a load has needed them

local struct = {}

local NUMBERS = {}
for name in ("char int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t float double"):gmatch("%S+") do
    NUMBERS[tostring(ffi.typeof(name))] = NUMBERS[tostring(ffi.typeof(name))] or name
end

---Weft's spelling of a C type that is no array. One that Weft does not know becomes integers of its alignment.
---@param element string
---@return string scalar
---@return boolean isNumber
---@return boolean? isNested
local function scalarOf(element)
    if C.weft_field_parse(element, ffi.new("weft_scalar[1]"), ffi.new("uint32_t[1]")) then
        return element, element ~= "bool"
    end
    local ctype = tostring(ffi.typeof(element))
    if ctype:find("%*[%s%a]*>$") then return "pointer", false end
    if NUMBERS[ctype] then return NUMBERS[ctype], true end
    return ("uint%d_t"):format(math.min(ffi.alignof(element), 8) * 8), false, true
end

local NOT_INTEGERS = { struct = true, union = true, float = true, double = true, complex = true }

---False for such types as an enum, or a name for an array of integers.
---@param element string
---@return boolean
local function holdsNonIntegers(element)
    for word in tostring(ffi.typeof(element)):gmatch("[%w_]+") do
        if NOT_INTEGERS[word] then return true end
    end
    return false
end

---@param name string
---@return boolean
local function isIdentifier(name)
    if not name:find("^[%a_][%w_]*$") then return false end
    -- A keyword has the same form, but declares no member.
    local parsed, offset = pcall(ffi.offsetof, ("struct { char %s; }"):format(name), name)
    return parsed and offset ~= nil
end

local ELEMENTS = { entity = "weft_entity", pointer = "void *" }

---@param ctype string of an element
---@param bounds string such as "[2][3]"
---@return integer[]
local function lengthsOf(ctype, bounds)
    local lengths = {}
    for bound, rest in bounds:gmatch("(%b[])()") do
        local inner = bounds:sub(rest)
        lengths[#lengths + 1] = ffi.sizeof(ctype .. bound .. inner) / ffi.sizeof(ctype .. inner)
    end
    return lengths
end

---@param owner string
---@param entry any
---@return weft.Field field
---@return string declaration
local function parseField(owner, entry)
    local what = "a field of " .. owner
    if type(entry) ~= "table" then fail('%s must be a name and a type, such as {"x", "float"}', what) end
    local name, spelling = convert.text(entry[1], "the name of " .. what), entry[2]
    if not isIdentifier(name) then fail("field %q of %s is not a C identifier; rename it", name, owner) end

    what = ("field %q of %s"):format(name, owner)
    local element, bounds = convert.text(spelling, "the type of " .. what):match("^%s*([^[]-)%s*(%f[[%z].*)$")
    if element == "string" then fail("%s is a string; keep strings in a scalar or Lua-table type", what) end
    if element == "entity" and bounds ~= "" then fail("%s is an array of entities; use a field for each", what) end
    local ctype = ELEMENTS[element] or element or ""
    local known, size = pcall(ffi.sizeof, ctype .. (bounds or ""))
    if not (known and size and size > 0) or ctype == "" then
        fail("%s has the unknown type %q; use one such as float, int32_t or bool[4]", what, spelling)
    end

    local scalar, isNumber, isNested = scalarOf(element)
    local length = size / ffi.sizeof(ELEMENTS[scalar] or scalar)
    local field = {
        name = name,
        -- An ID would read as a boxed integer, so the member takes another name and metamethods stand in for it.
        member = element == "entity" and "weft_id_" .. name or name,
        type = length == 1 and scalar or ("%s[%d]"):format(scalar, length),
        isNumber = isNumber and element ~= "entity" and element ~= "pointer" and bounds == "",
        lengths = lengthsOf(ctype, bounds),
        size = size,
        width = size / length,
        nested = isNested and ffi.typeof(ctype .. bounds) or nil,
        isRaw = isNested and holdsNonIntegers(element),
        formerly = entry.formerly and convert.text(entry.formerly, "the former name of " .. what),
    }
    return field, ("%s %s%s;"):format(ctype, field.member, bounds)
end

local serial = 0

---A name that no struct has, those of an earlier load of this module included.
---@return string
local function freshName()
    repeat
        serial = serial + 1
    until not pcall(ffi.sizeof, "weft_lua_" .. serial)
    return "weft_lua_" .. serial
end

---Finds what is not a field: in the `__index` that the program gave, then in the container.
---@param container weft.Component
---@param methods? table|function
---@return fun(self: ffi.cdata*, key: any): any
local function methodFinder(container, methods)
    if not methods then return function(_, key) return container[key] end end
    return function(self, key)
        if key == "componentType" then return container end
        local found
        if type(methods) == "function" then found = methods(self, key) else found = methods[key] end
        if found == nil then return container[key] end
        return found
    end
end

---@param info weft.TypeInfo
---@param ids table<string, string> the members that hold entities, by field name
---@param metatable table becomes that of the struct
local function completeMetatable(info, ids, metatable)
    local findMethod, writeOther = methodFinder(info.container, metatable.__index), metatable.__newindex
    metatable.__index = next(ids) == nil and findMethod or function(self, key)
        local member = ids[key]
        if member then return convert.fromEntity(self[member]) end
        return findMethod(self, key)
    end
    function metatable.__newindex(self, key, value)
        if not ids[key] and type(writeOther) == "function" then return writeOther(self, key, value) end
        local member = ids[key] or fail("%s has no field %s", info.name, convert.show(key))
        -- What comes from a world is a reference, whose type differs from that of a value of the caller's own.
        if key == "target" and info.isRelationship and tonumber(ffi.typeof(self)) ~= tonumber(info.ctype) then
            fail("the target of a stored %s is read-only; replace the edge with world:set", info.name)
        end
        self[member] = convert.entity(value)
    end
end

---Gives `info` its `ctype`, `pointer`, `constant` and `fields`, of which a relationship's first is its target.
---@param info weft.TypeInfo
---@param entries any the user's list of fields
---@param metatable table a new one, with the metamethods that instances have besides those for their fields
---@param readOnly? boolean whether stored values refuse writes
function struct.define(info, entries, metatable, readOnly)
    local fields, members, ids = {}, {}, {}
    if info.isRelationship then fields[1], members[1] = parseField(info.name, { "target", "entity" }) end
    for _, entry in ipairs(convert.expect(entries, "table", "the fields of " .. info.name)) do
        fields[#fields + 1], members[#members + 1] = parseField(info.name, entry)
    end
    if #fields == 0 then fail("%s has no fields; list some, or use newTagComponent", info.name) end

    local name = freshName()
    -- The FFI's own errors show the tag.
    local tag = info.name:gsub("%W", "_"):gsub("^%d", "_%0") .. "_" .. name
    ffi.cdef(("typedef struct %s { %s } %s;"):format(tag, table.concat(members, " "), name))
    for _, field in ipairs(fields) do
        field.offset = ffi.offsetof(name, field.member)
        if field.member ~= field.name then ids[field.name] = field.member end
    end
    info.fields = fields
    completeMetatable(info, ids, metatable)
    info.ctype = ffi.metatype(name, metatable)
    info.constant = ffi.typeof("const " .. name .. " *")
    info.pointer = readOnly and info.constant or ffi.typeof(name .. " *")
end

return struct
