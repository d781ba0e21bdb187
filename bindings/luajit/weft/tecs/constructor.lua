-- The constructors of a type, where those of Tecs differ from Weft's.

local newTable = require("table.new")
local constructor = require("weft.constructor")
local convert = require("weft.convert")
local fail = require("weft.errors").fail

---Copies a table that is the only argument, for a component that lists no fields.
---@param metatable table
---@return function
local function copying(metatable)
    -- Instances of one type tend to be of one size, so the copy seldom has to grow.
    local lastSize = 0
    return function(_, values, more)
        if type(values) ~= "table" or more ~= nil then return setmetatable({}, metatable) end
        local instance, size = newTable(0, lastSize), 0
        for name, value in pairs(values) do instance[name], size = value, size + 1 end
        lastSize = size
        return setmetatable(instance, metatable)
    end
end

---Hooks get the arguments as they were given, without defaults, and what they return is ignored.
---@param info weft.TypeInfo
---@param config weft.TypeConfig
---@return function
local function positionalOf(info, config)
    local blank, call, init, isRelationship = info.blank, config.__call, config.init, info.isRelationship
    if call then
        return function(_, ...)
            local instance = blank(nil, isRelationship and (...) or nil)
            call(instance, ...)
            return instance
        end
    end
    local fill = constructor.isOpen(info) and not isRelationship and copying(info.instanceMetatable) or blank
    if not init then return fill end
    return function(_, ...)
        local instance = fill(nil, ...)
        init(instance, ...)
        return instance
    end
end

---@param info weft.TypeInfo
---@param positional function
---@return function
local function withTarget(info, positional)
    return function(_, target, ...)
        if not target then fail("an edge of %s needs a target entity", info.plainName) end
        return (positional(nil, target, ...))
    end
end

---`new` goes through the positional constructor, a custom one too, and ignores keys that are no fields.
---@param info weft.TypeInfo
---@param config weft.TypeConfig
---@return fun(values: table): weft.Instance
local function byNameOf(info, config)
    local construct, new, metatable = info.construct, config.new, info.instanceMetatable
    if new and metatable then
        local what = "what " .. info.plainName .. ".new returns"
        return function(values) return setmetatable(convert.expect(new(values), "table", what), metatable) end
    end
    if new then return info.container.new end
    if not constructor.isOpen(info) then return constructor.spread(info, construct) end
    if info.isRelationship then return function(values) return construct(nil, values.target, values) end end
    return function(values) return construct(nil, values) end
end

---Replaces the constructors of a struct or Lua-table type.
---@param info weft.TypeInfo
---@param config weft.TypeConfig
return function(info, config)
    local positional = positionalOf(info, config)
    info.construct = info.isRelationship and withTarget(info, positional) or positional
    getmetatable(info.container).__call = info.construct
    info.container.new = byNameOf(info, config)
    -- Weft's own types have the defaults that their constructors give, and a buffer's default is to be empty.
    if (config.init or config.__call or info.isBoxed) and not (info.isNative or info.isBuffer) then
        function info.makeDefault() return positional() end
    end
end
