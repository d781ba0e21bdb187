-- The constructors of a type: positional, `.new`, and a custom `__call`.

local convert = require("weft.convert")
local fail = require("weft.errors").fail
local plain = require("weft.plain")

local constructor = {}

local function write(instance, name, value)
    instance[name] = value
end

---Writes a field whose value only the FFI can judge.
---@param owner string
---@param instance weft.Instance
---@param name string
---@param value any
local function assign(owner, instance, name, value)
    if not pcall(write, instance, name, value) then fail("%s.%s cannot hold %s", owner, name, convert.show(value)) end
end

local TEMPLATE = [[
local allocate, defaults, init, assign, copy, owner, type = ...
return function(_%s)
    local instance = allocate()
    %s
    return instance
end]]

---Makes a function of the container and the fields in order. It is built from source so that it has no loop, which
---lets the compiler inline it and often drop the instance altogether.
---@param info weft.TypeInfo
---@param allocate function
---@param defaults table by field
---@param init? function
---@return function
local function generate(info, allocate, defaults, init)
    local parameters, body = "", {}
    for i, field in ipairs(info.fields) do
        local lines = { "assign(owner, instance, @, $)" }
        if not field.type then
            lines = { "instance[@] = $" }
        elseif field.isNumber or field.type == "entity" then
            lines = { "if type($) == 'number' then instance[@] = $ else", lines[1], "end" }
        end
        local code = "if $ ~= nil then " .. table.concat(lines, " ") .. " end"
        if defaults[i] ~= nil then code = "if $ == nil then $ = copy(defaults[#]) end " .. code end
        body[i] = code:gsub("[$@#]", { ["$"] = "a" .. i, ["@"] = ("%q"):format(field.name), ["#"] = i })
        parameters = parameters .. ", a" .. i
    end
    if init then
        parameters = parameters .. ", ..."
        body[#body + 1] = "init(instance" .. parameters .. ")"
    end
    local chunk = assert(loadstring(TEMPLATE:format(parameters, table.concat(body, "\n")), "=weft"))
    return chunk(allocate, defaults, init, assign, plain.copy, info.name, type)
end

---@param info weft.TypeInfo
---@param positional function
---@return fun(values: table): weft.Instance
local function byName(info, positional)
    local places = {}
    for i, field in ipairs(info.fields) do places[field.name] = i end
    -- A Lua-table type that lists no fields takes any.
    local isOpen = info.isBoxed and #info.fields == (info.isRelationship and 1 or 0)
    return function(values)
        local arguments = {}
        for name, value in pairs(convert.expect(values, "table", "the argument of " .. info.name .. ".new")) do
            if places[name] then
                arguments[places[name]] = value
            elseif not isOpen then
                fail("%s has no field %s", info.name, convert.show(name))
            end
        end
        local instance = positional(nil, unpack(arguments, 1, #info.fields))
        if isOpen then
            for name, value in pairs(values) do instance[name] = value end
        end
        return instance
    end
end

---Takes what a user's hook returned: an instance, or a table of its fields.
---@param info weft.TypeInfo
---@param result any
---@param instance weft.Instance holds the defaults
---@return weft.Instance
local function adopt(info, result, instance)
    if result == nil then return instance end
    local isObject = type(result) == "table" or type(result) == "cdata"
    if isObject and rawequal(result.componentType, info.container) then return result end
    for name, value in pairs(convert.expect(result, "table", "what a constructor of " .. info.name .. " returns")) do
        assign(info.name, instance, name, value)
    end
    return instance
end

---Gives `info` its `blank` and `construct`, and its container `new`.
---@param info weft.TypeInfo
---@param config weft.TypeConfig
---@param allocate fun(): weft.Instance
function constructor.define(info, config, allocate)
    local first = info.isRelationship and 1 or 0
    local defaults = {}
    for i, value in pairs(config.defaults or {}) do
        if type(i) ~= "number" or not info.fields[first + i] or i < 1 then
            fail("the defaults of %s must be a list in the order of its fields", info.name)
        end
        defaults[first + i] = value
    end

    local blank = generate(info, allocate, defaults)
    local positional = config.init and generate(info, allocate, defaults, config.init) or blank
    local call, new = config.__call, config.new
    info.blank = blank
    info.construct = call and function(_, ...)
        local target = info.isRelationship and type((...)) == "number" and (...) or nil
        local instance = blank(nil, target)
        return adopt(info, call(instance, ...), instance)
    end or positional
    info.container.new = new and function(values) return adopt(info, new(values), blank()) end
        or byName(info, positional)
end

return constructor
