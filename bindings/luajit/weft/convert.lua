-- Checks arguments on their way to C, and turns what comes back into plain Lua values.

local ffi = require("ffi")
local fail = require("weft.errors").fail

local floor, type = math.floor, type
local MAX_INTEGER = 2 ^ 53
local MAX_TERMS = ffi.C.WEFT_MAX_TERMS

---@alias weft.Entity integer

local convert = {}

---How a message shows a wrong argument.
---@param value any
---@return string
function convert.show(value)
    if type(value) == "string" then return ("%q"):format(value) end
    if type(value) == "table" or type(value) == "function" then return "a " .. type(value) end
    return tostring(value)
end

---@generic T
---@param value T
---@param kind type
---@param what string
---@return T
function convert.expect(value, kind, what)
    if type(value) ~= kind then fail("%s must be a %s, not %s", what, kind, convert.show(value)) end
    return value
end

---@generic T
---@param value T
---@param kind type
---@param what string
---@return T
function convert.optional(value, kind, what)
    if value ~= nil then convert.expect(value, kind, what) end
    return value
end

---@param value any
---@param what string
---@param least integer
---@param most integer
---@return integer
function convert.integer(value, what, least, most)
    if type(value) ~= "number" or not (value >= least and value <= most) or floor(value) ~= value then
        fail("%s must be an integer from %.0f to %.0f, not %s", what, least, most, convert.show(value))
    end
    return value
end

---@param value any
---@param what string
---@param least? integer
---@return integer
function convert.count(value, what, least)
    return convert.integer(value, what, least or 0, 2 ^ 32 - 1)
end

---@param value any
---@return integer
function convert.group(value)
    return convert.integer(value, "a group", -MAX_INTEGER, MAX_INTEGER)
end

---An ID for C, where nil is none.
---@param id any
---@return weft.Entity
function convert.entity(id)
    if id == nil then return 0 end
    return convert.integer(id, "an entity ID", 0, MAX_INTEGER)
end

---@param address any
---@return integer
function convert.address(address)
    return convert.integer(address, "the address", -MAX_INTEGER, MAX_INTEGER)
end

---What picks the observers to stop.
---@param key any
---@return function|string
function convert.observer(key)
    if type(key) == "string" then return key end
    return convert.expect(key, "function", "the observer, unless it is a name,")
end

---A string that C can hold whole.
---@param value any
---@param what string
---@return string
function convert.text(value, what)
    if convert.expect(value, "string", what):find("\0", 1, true) then fail("%s must not hold a NUL byte", what) end
    return value
end

---A list that fits one of a desc's, where nil is empty.
---@param list any
---@param what string
---@param most? integer WEFT_MAX_TERMS
---@return any[]
function convert.terms(list, what, most)
    if list == nil then return {} end
    local count = 0
    for _ in pairs(convert.expect(list, "table", what)) do count = count + 1 end
    for i = 1, count do
        if list[i] == nil then fail("%s must be a list, such as {A, B}, with no nil in it", what) end
    end
    most = most or MAX_TERMS
    if count > most then fail("%s has %d entries; the limit is %d", what, count, most) end
    return list
end

---@type table<string, table<string, true>>
local optionsByCall = {}

---A copy of some options without those that a check from `convert.options` would refuse.
---@param what string as the check was given
---@param options any
---@return table
function convert.knownOptions(what, options)
    local known, kept = optionsByCall[what], {}
    for name, value in pairs(convert.expect(options, "table", "the options of " .. what)) do
        if known[name] then kept[name] = value end
    end
    return kept
end

---Makes a check for a table of options, which refuses a misspelt one.
---@param what string
---@param names string the options, with spaces between them
---@return fun(options: any): table
function convert.options(what, names)
    local known = {}
    for name in names:gmatch("%S+") do known[name] = true end
    optionsByCall[what] = known
    return function(options)
        for name in pairs(convert.expect(options, "table", "the options of " .. what)) do
            if not known[name] then
                fail("%s has no option %s; it takes %s", what, convert.show(name), (names:gsub("%s+", ", ")))
            end
        end
        return options
    end
end

---@param id ffi.cdata* a weft_entity
---@return weft.Entity?
function convert.fromEntity(id)
    local number = tonumber(id)
    return number ~= 0 and number or nil
end

---@param text ffi.cdata* a C string or NULL
---@return string?
function convert.fromText(text)
    return text ~= nil and ffi.string(text) or nil
end

return convert
