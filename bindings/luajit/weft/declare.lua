-- Declaring components, relationships and events.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local constructor = require("weft.constructor")
local convert = require("weft.convert")
local errors = require("weft.errors")
local struct = require("weft.struct")
local types = require("weft.types")
local values = require("weft.values")

local fail = errors.fail

---@class weft.TypeConfig
---@field name string the type's identity, in every world and save
---@field container? table becomes the type; instances find their methods in it
---@field fields? any[] `{name, C type}` pairs for an FFI type, names for a Lua-table type
---@field defaults? any[] in the order of the fields
---@field init? fun(instance: weft.Instance, ...: any) runs last, with the positional arguments or their defaults
---@field new? fun(values: table): weft.Instance replaces the generated `.new`
---@field __call? fun(instance: weft.Instance, ...: any): weft.Instance? replaces the positional constructor and `init`
---@field requires? weft.Component[] added along with this one
---@field transient? boolean neither hashed nor saved
---@field formerly? string its name in older saves
---@field enableable? boolean
---@field startsOff? boolean
---@field exclusive? boolean
---@field sparse? boolean
---@field reverseIndex? boolean
---@field cascadeDelete? boolean
---@field kind? "number"|"boolean"|"string" of a scalar
---@field default? number|boolean|string of a scalar

local declare = {}

local FLAGS = {
    transient = "transient",
    enableable = "enableable",
    startsOff = "starts_off",
    exclusive = "exclusive",
    sparse = "sparse",
    reverseIndex = "reverse_index",
    cascadeDelete = "cascade_delete",
}
local STORED = "name container requires transient formerly "
local CONSTRUCTED = " fields defaults init new __call"
local COMPONENT = STORED .. "enableable startsOff"
local RELATIONSHIP = STORED .. "exclusive sparse reverseIndex cascadeDelete" .. CONSTRUCTED
local EVENT = "name container" .. CONSTRUCTED
local OPTION_TYPES = {
    container = "table",
    defaults = "table",
    init = "function",
    new = "function",
    __call = "function",
}

---@param config weft.TypeConfig
---@return weft.TypeInfo
local function begin(config)
    local name = convert.text(config.name, "a type's name")
    if name == "" then fail("a type's name must not be empty") end
    for option, kind in pairs(OPTION_TYPES) do convert.optional(config[option], kind, option .. " of " .. name) end
    if types.find(config.container) then fail("the container of %s is a type already; use a new table", name) end

    local info = { name = name, container = config.container or {}, fields = {}, flags = {}, needs = {} }
    for option, member in pairs(FLAGS) do
        info.flags[member] = convert.optional(config[option], "boolean", option .. " of " .. name)
    end
    info.flags.formerly = config.formerly and convert.text(config.formerly, "the former name of " .. name)
    for i, needed in ipairs(convert.terms(config.requires, "requires")) do info.needs[i] = types.of(needed) end
    return info
end

---@param info weft.TypeInfo
local function checkFields(info)
    local seen = { componentType = "is reserved" }
    if #info.fields - (info.isRelationship and 1 or 0) > C.WEFT_MAX_FIELDS then
        fail("%s has more than %d fields; split it", info.name, C.WEFT_MAX_FIELDS)
    end
    for _, field in ipairs(info.fields) do
        local problem = field.name == "" and "is empty" or seen[field.name]
        if problem then fail("field %q of %s %s; rename or remove it", field.name, info.name, problem) end
        seen[field.name] = field.name == "target" and info.isRelationship and "is implied" or "is declared twice"
    end
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function asStruct(info, config)
    struct.define(info, config.fields or {}, config.sparse)
    checkFields(info)
    constructor.define(info, config, info.ctype)
    info.defaults = info.blank()
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function asTable(info, config)
    if info.isRelationship then info.fields[1] = { name = "target" } end
    for _, entry in ipairs(convert.optional(config.fields, "table", "the fields of " .. info.name) or {}) do
        local name = type(entry) == "table" and entry[1] or entry
        info.fields[#info.fields + 1] = { name = convert.text(name, "the name of a field of " .. info.name) }
    end
    checkFields(info)
    local metatable = { __index = info.container }
    info.isBoxed, info.instanceMetatable = true, metatable
    boxes.define(info)
    constructor.define(info, config, function() return setmetatable({}, metatable) end)
end

local SCALARS = {
    number = { ctype = "double", field = "double", default = 0 },
    boolean = { ctype = "bool", field = "bool", default = false },
    string = { ctype = "const char *", field = "string", default = "" },
}

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function asScalar(info, config)
    local kind = config.kind or (config.default == nil and "number" or type(config.default))
    local scalar = SCALARS[kind] or fail('the kind of %s must be "number", "boolean" or "string"', info.name)
    info.scalar, info.ctype, info.pointer = kind, ffi.typeof(scalar.ctype), ffi.typeof(scalar.ctype .. " *")
    info.fields[1] = { name = "value", type = scalar.field, offset = 0, size = ffi.sizeof(scalar.ctype) }

    local default = config.default == nil and scalar.default or values.scalar(info, config.default or false)
    local metatable = { __index = info.container }
    info.defaults = ffi.new(scalar.ctype .. "[1]", { default })
    function info.construct(_, value)
        return setmetatable({ value = value == nil and default or values.scalar(info, value or false) }, metatable)
    end
    function info.container.new(fields)
        return info.construct(nil, convert.expect(fields, "table", "the argument of " .. info.name .. ".new").value)
    end
end

---@param info weft.TypeInfo
local function asTag(info)
    function info.construct() return info.container end
    info.container.new = info.construct
end

---Makes the container callable, and keeps any other metamethods that it has.
---@param info weft.TypeInfo
---@return weft.Component
local function finish(info)
    local container, metatable = info.container, {}
    for key, value in pairs(getmetatable(container) or {}) do metatable[key] = value end
    metatable.__call = info.construct
    container.componentName, container.componentType = info.name, container
    if info.isRelationship then
        function container.targeting(_, target)
            if target == nil then fail("targeting needs a colon and an entity, as in %s:targeting(id)", info.name) end
            return { componentType = container, target = target }
        end
    end
    types.add(info)
    return setmetatable(container, metatable)
end

---Has Weft judge a type now, in a world made for the purpose, rather than at its first use.
---@param info weft.TypeInfo
---@return weft.Component
local function publish(info)
    local container = finish(info)
    local desc = ffi.new("weft_world_desc", { max_entities = 1, on_error = { C.weft_error_keep, errors.kept } })
    local trial = C.weft_world_create_abi(desc, C.WEFT_ABI)
    if trial ~= nil then C.weft_register_raw(trial, types.describe(info)) end
    C.weft_world_destroy(trial)
    if errors.kept.code ~= C.WEFT_OK then types.forget(info) end
    errors.check()
    -- Saves of the former name now belong to this type, even if the program declared that name earlier.
    types.declared[info.flags.formerly or info.name] = nil
    types.declared[info.name] = info
    return container
end

---@param call string
---@param options string
---@param define fun(info: weft.TypeInfo, config: weft.TypeConfig): weft.Component
---@return fun(config: weft.TypeConfig): weft.Component
local function declaration(call, options, define)
    local checkOptions = convert.options(call, options)
    return function(config) return define(begin(checkOptions(config)), config) end
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function publishStruct(info, config)
    if not (config.container and config.fields) then fail("%s needs a container and fields", info.name) end
    asStruct(info, config)
    return publish(info)
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function publishTable(info, config)
    if config.init and not (config.fields or config.new) then
        fail("the init hook of %s needs fields, or a `new` that maps a table to its arguments", info.name)
    end
    asTable(info, config)
    return publish(info)
end

---The constructors that users call.
---@type table<string, fun(config: weft.TypeConfig): weft.Component>
declare.constructors = {
    newFFIComponent = declaration("newFFIComponent", COMPONENT .. CONSTRUCTED, publishStruct),
    newComponent = declaration("newComponent", COMPONENT .. CONSTRUCTED, publishTable),
    newScalarComponent = declaration("newScalarComponent", COMPONENT .. " kind default", function(info, config)
        asScalar(info, config)
        return publish(info)
    end),
    newTagComponent = declaration("newTagComponent", COMPONENT, function(info)
        asTag(info)
        return publish(info)
    end),
    newFFIRelationship = declaration("newFFIRelationship", RELATIONSHIP, function(info, config)
        info.isRelationship = true
        return publishStruct(info, config)
    end),
    newRelationship = declaration("newRelationship", RELATIONSHIP, function(info, config)
        info.isRelationship = true
        if config.fields or config.init or config.new or config.__call then return publishTable(info, config) end
        asStruct(info, config)
        return publish(info)
    end),
    newEvent = declaration("newEvent", EVENT, function(info, config)
        asTable(info, config)
        return finish(info)
    end),
    newFFIEvent = declaration("newFFIEvent", EVENT, function(info, config)
        asStruct(info, config)
        return finish(info)
    end),
}

local SHAPES = { struct = asStruct, scalar = asScalar, tag = asTag }

---Declares a type that Weft itself registers or emits.
---@param shape "struct"|"scalar"|"tag"
---@param config weft.TypeConfig
---@param extra? table more members of its weft.TypeInfo
---@return weft.Component
function declare.native(shape, config, extra)
    local info = begin(config)
    for key, value in pairs(extra or {}) do info[key] = value end
    info.isNative = true
    SHAPES[shape](info, config)
    types.declared[info.name] = info
    return finish(info)
end

return declare
