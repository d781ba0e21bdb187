-- Declaring components, relationships and events from a table of options.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local constructor = require("weft.constructor")
local convert = require("weft.convert")
local errors = require("weft.errors")
local needs = require("weft.needs")
local serializers = require("weft.serializers")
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
---@field metatable? table of an FFI type's instances
---@field serialize? fun(instance: weft.Instance): table gives plain data, which saves hold in place of the value
---@field deserialize? fun(world: weft.World, data: table): weft.Instance makes the value again
---@field requires? (weft.Component|weft.Instance)[] added along with this one
---@field transient? boolean neither hashed nor saved
---@field formerly? string its name in older saves
---@field buffer? boolean an entity holds any number of this FFI or scalar component, as its elements
---@field enableable? boolean
---@field startsOff? boolean
---@field exclusive? boolean
---@field sparse? boolean a component has no column, and is local if also transient; edges share an archetype
---@field reverseIndex? boolean
---@field cascadeDelete? boolean
---@field kind? "number"|"boolean"|"string" of a scalar
---@field default? number|boolean|string of a scalar

local declare = {}

local FLAGS = {
    transient = "transient",
    buffer = "buffer",
    enableable = "enableable",
    startsOff = "starts_off",
    exclusive = "exclusive",
    sparse = "sparse",
    reverseIndex = "reverse_index",
    cascadeDelete = "cascade_delete",
}
local STORED = "name container requires transient formerly "
local CONSTRUCTED = " fields defaults init new __call"
local SAVED = " serialize deserialize"
local COMPONENT = STORED .. "enableable startsOff sparse"
local RELATIONSHIP = STORED .. "exclusive sparse reverseIndex cascadeDelete" .. CONSTRUCTED .. SAVED
local EVENT = "name container formerly" .. CONSTRUCTED
local OPTION_TYPES = {
    container = "table",
    defaults = "table",
    init = "function",
    new = "function",
    __call = "function",
    metatable = "table",
    serialize = "function",
    deserialize = "function",
}

---@param config weft.TypeConfig
---@param extra? table more members of the result
---@return weft.TypeInfo
local function begin(config, extra)
    local name = convert.text(config.name, "a type's name")
    if name == "" then fail("a type's name must not be empty") end
    for option, kind in pairs(OPTION_TYPES) do convert.optional(config[option], kind, option .. " of " .. name) end
    if types.find(config.container) then fail("the container of %s is a type already; use a new table", name) end
    if config.transient and config.serialize then
        fail("%s is transient, so it is never saved; leave out serialize or transient", name)
    end
    if config.buffer and (config.serialize or config.deserialize) then
        fail("%s is a buffer, whose elements are saved as their fields; leave out serialize and deserialize", name)
    end

    local info = { name = name, plainName = name, container = config.container or {}, fields = {}, flags = {} }
    info.serialize, info.deserialize = config.serialize, config.deserialize
    for key, value in pairs(extra or {}) do info[key] = value end
    for option, member in pairs(FLAGS) do
        info.flags[member] = convert.optional(config[option], "boolean", option .. " of " .. name)
    end
    info.flags.formerly = config.formerly and convert.text(config.formerly, "the former name of " .. name)
    needs.define(info, config.requires)
    return info
end

---@param info weft.TypeInfo
local function checkFields(info)
    local seen = { componentType = "is reserved" }
    if info.ctype and #info.fields - (info.isRelationship and 1 or 0) > C.WEFT_MAX_FIELDS then
        fail("%s has more than %d fields; split it", info.name, C.WEFT_MAX_FIELDS)
    end
    for _, field in ipairs(info.fields) do
        local problem = field.name == "" and "is empty" or seen[field.name]
        if problem then fail("field %q of %s %s; rename or remove it", field.name, info.name, problem) end
        seen[field.name] = field.name == "target" and info.isRelationship and "is implied" or "is declared twice"
    end
end

---@param edge weft.Instance
---@return string
local function showEdge(edge)
    return ("%s -> %.0f"):format(types.of(edge.componentType).plainName, edge.target or 0)
end

---A new metatable for a type's instances.
---@param info weft.TypeInfo
---@param config weft.TypeConfig
---@return table
local function metatableOf(info, config)
    local metatable = { __tostring = info.isRelationship and showEdge or nil }
    for key, value in pairs(config.metatable or {}) do metatable[key] = value end
    return metatable
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function asStruct(info, config)
    struct.define(info, config.fields or {}, metatableOf(info, config), info.isRelationship and config.sparse)
    checkFields(info)
    constructor.define(info, config)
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
    info.instanceMetatable = metatableOf(info, config)
    info.instanceMetatable.__index = info.container
    -- An event that Weft emits has a C type of its own, or none.
    if not info.readEvent then
        info.isBoxed = true
        boxes.define(info)
    end
    constructor.define(info, config)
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
    info.constant = ffi.typeof(scalar.ctype .. " const *")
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

---Has Weft judge a type now, in a world made for the purpose, rather than at its first use.
---@param info weft.TypeInfo
local function judge(info)
    local desc = ffi.new("weft_world_desc", { max_entities = 1, on_error = { C.weft_error_keep, errors.kept } })
    local trial = C.weft_world_create_abi(desc, C.WEFT_ABI)
    if trial ~= nil then C.weft_register_raw(trial, types.describe(info)) end
    C.weft_world_destroy(trial)
    errors.check()
end

---The containers of components and relationships, by `componentId`.
---@type weft.Component[]
declare.byId = {}

local eventCount = 0

---What a container gains besides its name, its type and its constructors.
---@param info weft.TypeInfo
---@param config weft.TypeConfig
---@return table<string, any>
local function membersOf(info, config)
    local members = { init = config.init }
    if info.isEvent then
        eventCount = eventCount + 1
        members.eventId = eventCount
        return members
    end
    table.insert(declare.byId, info.container)
    members.componentId = #declare.byId
    members.serialize, members.deserialize = serializers.of(info, config.new ~= nil)
    if info.isRelationship then members.exclusiveRelationship = info.flags.exclusive or false end
    return members
end

local function index(container, key)
    return container[key]
end

---Whether a container that is not yet a type has a member of the program's, in itself or in a class. What a class has
---gained by being a type does not count.
---@param container table
---@param key string
---@return boolean
local function hasOwn(container, key)
    if rawget(container, key) ~= nil then return true end
    -- A strict table raises an error for what it lacks.
    local found, value = pcall(index, container, key)
    local class = types.find(select(2, pcall(index, container, "componentType")))
    return found and value ~= nil and not (class and class.gained[key] == value)
end

---Makes the container a type. It keeps any other metamethods that it has.
---@param info weft.TypeInfo
---@param config weft.TypeConfig
---@return weft.Component
local function finish(info, config)
    local container, members = info.container, membersOf(info, config)
    -- Instances read their container, so a method or a field of the program's own comes first.
    for _, field in ipairs(info.fields) do members[field.name] = nil end
    for key in pairs(members) do
        if not info.forTecs and hasOwn(container, key) then members[key] = nil end
    end
    for key, value in pairs(members) do container[key] = value end
    info.gained = members
    container.componentName, container.componentType = info.forTecs and info.plainName or info.name, container
    if info.isRelationship then
        function container.targeting(_, target)
            if target == nil then fail("targeting needs a colon and an entity, as in %s:targeting(id)", info.name) end
            return info.blank(nil, target)
        end
    end

    local metatable = { __tostring = function() return info.plainName end }
    for key, value in pairs(getmetatable(container) or {}) do metatable[key] = value end
    metatable.__call = info.construct
    types.add(info)
    return setmetatable(container, metatable)
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function asFFIType(info, config)
    if not (config.container and config.fields) then fail("%s needs a container and fields", info.name) end
    asStruct(info, config)
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function asTableType(info, config)
    if config.init and not (config.fields or config.new) then
        fail("the init hook of %s needs fields, or a `new` that maps a table to its arguments", info.name)
    end
    asTable(info, config)
end

---@param info weft.TypeInfo
---@param config weft.TypeConfig
local function asRelationship(info, config)
    local shape = (config.fields or config.init or config.new or config.__call) and asTableType or asStruct
    shape(info, config)
end

---@type table<string, {options: string, shape: function, isRelationship?: true, isEvent?: true}>
local KINDS = {
    newFFIComponent = { options = COMPONENT .. CONSTRUCTED .. SAVED .. " metatable buffer", shape = asFFIType },
    newComponent = { options = COMPONENT .. CONSTRUCTED .. SAVED, shape = asTableType },
    newScalarComponent = { options = COMPONENT .. " kind default buffer", shape = asScalar },
    newTagComponent = { options = COMPONENT, shape = asTag },
    newFFIRelationship = { options = RELATIONSHIP .. " metatable", shape = asFFIType, isRelationship = true },
    newRelationship = { options = RELATIONSHIP, shape = asRelationship, isRelationship = true },
    newEvent = { options = EVENT, shape = asTable, isEvent = true },
    newFFIEvent = { options = EVENT, shape = asStruct, isEvent = true },
}

---Declares a type from options that are known to suit the call.
---@param call string such as "newComponent"
---@param config weft.TypeConfig
---@param extra? table more members of its weft.TypeInfo
---@return weft.Component
function declare.with(call, config, extra)
    local kind, info = KINDS[call], begin(config, extra)
    info.isRelationship, info.isEvent = kind.isRelationship, kind.isEvent
    if config.sparse and not kind.isRelationship then info.isSparseComponent = true end
    info.isBuffer = config.buffer or nil
    kind.shape(info, config)
    types.makeHandle(info)
    if not (info.isEvent or info.isNative) then judge(info) end
    return finish(info, config)
end

---The constructors that users call.
---@type table<string, fun(config: weft.TypeConfig): weft.Component>
declare.constructors = {}
for call, kind in pairs(KINDS) do
    local checkOptions = convert.options(call, kind.options)
    declare.constructors[call] = function(config) return declare.with(call, checkOptions(config)) end
end

---The container of a state's tag, in the module that a world belongs to.
---@param world weft.World
---@param name string of the tag, as Weft gives it
---@return weft.Component
function declare.stateTag(world, name)
    local info = types.declaredFor(world)[name]
    if info and info.forTecs == world._forTecs then return info.container end
    local extra = { isNative = true, forTecs = world._forTecs, plainName = name:match("^state%.(.*)") .. "State" }
    return declare.with("newTagComponent", { name = name }, extra)
end

return declare
