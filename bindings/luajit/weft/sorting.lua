-- A query's matches in the order of a key. Weft reads the fields of structs itself. Any other key is worked out here,
-- for each match that Weft has listed, and Weft then sorts by those numbers.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local matches = require("weft.matches")
local newList = require("weft.lists")
local types = require("weft.types")

local check, fail = errors.check, errors.fail

---@class weft.Query
---@field _order? weft.Order
local Query = require("weft.queries").class

---@class weft.Order
---@field c ffi.cdata* a weft_lua_order_
---@field ids weft.List
---@field matches weft.Matches
---@field keys? ffi.cdata* one for each match
---@field room integer for keys
---@field sorts integer so far

local NUMBERS = ffi.typeof("double[?]")
local NO_KEY = 0 / 0

local desc = ffi.new("weft_sort_desc")

---@param query weft.Query
---@return weft.Order
local function createOrder(query)
    local c = ffi.new("weft_lua_order_")
    -- The list ends with the query, whose pointer then raises an error.
    local function length() return query._c and c.count end
    local ids = newList("sorted entities", length, function(index) return tonumber(c.ids[index]) end)
    query._order = { c = c, ids = ids, matches = matches.new("weft_query_sorted"), room = 0, sorts = 0 }
    return query._order
end

---@param capital string
---@return string
local function toSnakeCase(capital)
    return "_" .. capital:lower()
end

---Finds what Weft calls a field of a struct. That is kept, since a search would keep the caller's loop from compiling.
---@param info weft.TypeInfo
---@param name string
---@return string
local function findField(info, name)
    for _, field in ipairs(info.fields) do
        if field.name == name and (field.nested or field.lengths and field.lengths[1]) then
            fail("%s.%s is not one number; sort by a function", info.plainName, name)
        elseif field.name == name then
            info.sortedFields = info.sortedFields or {}
            info.sortedFields[name] = info.isNative and name:gsub("%u", toSnakeCase) or name
            return info.sortedFields[name]
        end
    end
    return fail("%s has no field %s; sort by one that it has, or by a function", info.plainName, convert.show(name))
end

---@param value any
---@param key string|function
---@param info weft.TypeInfo
---@return number
local function keyOf(value, key, info)
    if rawequal(value, nil) then return NO_KEY end
    local number
    if type(key) == "string" then number = value[key] else number = key(value) end
    if type(number) == "cdata" then number = tonumber(number) or number end
    if type(number) == "number" then return number end
    if rawequal(number, nil) then return NO_KEY end
    return fail("the key to sort %s by must be a number or nil, not %s", info.plainName, convert.show(number))
end

---@param query weft.Query
---@param order weft.Order
---@param info weft.TypeInfo
---@param key string|function
---@param descending boolean
local function sortByOwnKeys(query, order, info, key, descending)
    local world, container, handle, sorts = query._world, info.container, types.use(query._world, info), order.sorts
    local count = matches.list(order.matches, world, query._c)
    if count > order.room then order.keys, order.room = NUMBERS(order.matches.room), order.matches.room end
    local ids, keys = order.matches.ids, order.keys
    for i = 0, count - 1 do keys[i] = keyOf(world:get(tonumber(ids[i]), container), key, info) end
    if order.sorts ~= sorts then fail("a key function cannot sort its own query; use another") end
    desc.by, desc.descending = handle, descending
    calls.guarded(world, C.weft_lua_sort_by_keys_, order.c, query._c, desc, ids, keys, count)
end

---@param info weft.TypeInfo
---@param key any
---@return string|function
local function checkKey(info, key)
    if not info.ctype then fail("%s is a tag, which has no value; sort by a type with one", info.plainName) end
    if info.isBuffer then fail("%s is a buffer, which holds many values; sort by a type with one", info.plainName) end
    if type(key) == "function" then return key end
    if info.scalar == "string" then fail("%s is a string, not a number; sort by a function", info.plainName) end
    if key == nil and info.scalar then return "value" end
    return convert.expect(key, "string", "the key to sort by, unless it is a function,")
end

---The matches by a key, and by ascending ID where keys are equal. Those that lack the type, or whose key is nil or NaN,
---come last. The list is this query's own, and its next sort fills it again. Opens no scope.
---@param container weft.Component
---@param key? string|fun(value: any): number? a field, or a function that is called for each match; a scalar needs none
---@param direction? "ascending"|"descending"
---@return weft.List entities
---@return integer count
function Query:sorted(container, key, direction)
    local world, order, info = self._world, self._order or createOrder(self), types.of(container)
    key = checkKey(info, key)
    local descending = direction == "descending"
    if not (descending or direction == nil or direction == "ascending") then
        fail('the direction of a sort must be "ascending" or "descending", not %s', convert.show(direction))
    end
    order.sorts = order.sorts + 1
    if info.isBoxed or type(key) == "function" then
        sortByOwnKeys(self, order, info, key, descending)
    else
        desc.field = info.sortedFields and info.sortedFields[key] or findField(info, key)
        desc.by, desc.descending = types.use(world, info), descending
        calls.guarded(world, C.weft_lua_sort_, order.c, self._c, desc)
    end
    check()
    return order.ids, order.c.count
end
