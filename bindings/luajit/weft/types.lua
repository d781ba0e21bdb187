-- What the binding knows of each declared type, and how a world comes to know it: on first use.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local convert = require("weft.convert")
local errors = require("weft.errors")
local savedValues = require("weft.saved_values")

---A type's container: call it to make an instance. A tag is its own.
---@class weft.Component
---@field componentName string
---@field componentType weft.Component
---@field componentId integer unique in the process; an event has none
---@field eventId? integer unique in the process
---@field exclusiveRelationship? boolean of a relationship
---@field init? fun(instance: weft.Instance, ...: any)
---@field new fun(values: table): weft.Instance
---@field serialize fun(instance: weft.Instance): table
---@field deserialize fun(world: weft.World, data: table): weft.Instance
---@operator call: weft.Instance

---A value of a type: a struct or a table whose `componentType` is the container.
---@alias weft.Instance any

---@class weft.TypeInfo
---@field name string
---@field plainName string what Tecs calls it
---@field container weft.Component
---@field gained table<string, any> the members, such as `componentId`, that the container lacked and was given
---@field handle ffi.cdata* a pointer to its weft_type
---@field ctype? ffi.ctype* of a stored value; a tag has none
---@field pointer? ffi.ctype*
---@field constant? ffi.ctype* the same to read through, unless the values are Lua tables
---@field fields weft.Field[]
---@field flags table<string, any> members of its weft_type_desc
---@field needs weft.TypeInfo[]
---@field given table<weft.TypeInfo, fun(): weft.Instance> makes the value that `requires` gave for one of `needs`
---@field supplies? weft.Supply[] those of all that it needs, directly or not, for which Weft's defaults will not do
---@field makeDefault? fun(): weft.Instance its value in `requires` or a bundle, where Weft's defaults will not do
---@field serialize? fun(instance: weft.Instance): table only if the program gave one
---@field deserialize? fun(world: weft.World, data: table): weft.Instance likewise
---@field copiers? table the functions that a Lua-table type has by default; see serializers.lua
---@field records? table its fast paths in saves; see plain_records.lua
---@field sortedFields? table<string, string> what Weft calls the fields that have been sorted by
---@field defaults? ffi.cdata*
---@field cells? ffi.cdata*[] through which values go to C; see values.lua
---@field blank function makes an instance that holds the defaults
---@field construct function
---@field fromFields? fun(values: table): weft.Instance the generated `new`, without its check for other keys
---@field instanceMetatable? table
---@field scalar? "number"|"boolean"|"string"
---@field isRelationship? boolean
---@field isSparseComponent? boolean it has no column, unlike a sparse relationship
---@field isBuffer? boolean its instances are elements, of which an entity holds any number
---@field isBoxed? boolean its values are Lua tables
---@field isEvent? boolean
---@field forTecs? boolean it was declared through weft.tecs
---@field isNative? boolean Weft registers it
---@field readEvent? fun(world: weft.World, event: ffi.cdata*): table of an event that Weft emits

local types = {}

---@type table<weft.Component, weft.TypeInfo>
local infos = {}

---The components and relationships by name, as each module sees them: its own latest declaration, or else the other's.
---@type table<string, weft.TypeInfo>, table<string, weft.TypeInfo>
local declared, declaredForTecs = {}, {}
types.declared = declared

---The same for those whose plain name is not their name.
---@type table<string, weft.TypeInfo>, table<string, weft.TypeInfo>
local aliases, aliasesForTecs = {}, {}

---The latest declaration of each event, by name.
---@type table<string, weft.TypeInfo>
local events = {}

---Gives `info` its handle.
---@param info weft.TypeInfo
function types.makeHandle(info)
    local size, align = 0, 1
    if info.ctype then size, align = ffi.sizeof(info.ctype), ffi.alignof(info.ctype) end
    info.handle = ffi.new("weft_type", info.name, size, align)
end

---@param names table<string, weft.TypeInfo>
---@param forTecs? true whose names they are
---@param name string
---@param info weft.TypeInfo
local function list(names, forTecs, name, info)
    local holder = names[name]
    if not holder or info.forTecs == forTecs or holder.forTecs ~= forTecs then names[name] = info end
end

---Makes a type known by its container and by its names. Events have names of their own.
---@param info weft.TypeInfo
function types.add(info)
    infos[info.container] = info
    local formerly = info.flags.formerly
    if info.isEvent then
        if formerly then events[formerly] = nil end
        events[info.name] = info
        return
    end
    -- Saves of the former name belong to this type, even if the program declared that name earlier.
    if formerly then declared[formerly], declaredForTecs[formerly] = nil, nil end
    list(declared, nil, info.name, info)
    list(declaredForTecs, true, info.name, info)
    if info.plainName ~= info.name then
        list(aliases, nil, info.plainName, info)
        list(aliasesForTecs, true, info.plainName, info)
    end
end

---The components and relationships by name, as a world's module sees them.
---@param world weft.World
---@return table<string, weft.TypeInfo>
function types.declaredFor(world)
    return world._forTecs and declaredForTecs or declared
end

---Finds a component or relationship by its plain name or its name. Where a type of the program's has the plain name
---of a built-in one, weft means the first and weft.tecs the second.
---@param name string
---@param forTecs? boolean
---@return weft.TypeInfo?
function types.findByPlainName(name, forTecs)
    if forTecs then return aliasesForTecs[name] or declaredForTecs[name] end
    return declared[name] or aliases[name]
end

---@param container any
---@return weft.TypeInfo?
function types.find(container)
    return infos[container]
end

---@param container any
---@return weft.TypeInfo
function types.of(container)
    return infos[container] or errors.fail("expected a declared type, not %s", convert.show(container))
end

---For a call that works on a type's column.
---@param info weft.TypeInfo
---@param instead string what to use for a sparse component
---@return weft.TypeInfo info
function types.expectColumn(info, instead)
    if info.isSparseComponent then errors.fail("%s is sparse, so it has no column; use %s", info.name, instead) end
    return info
end

---For a call that reads or writes an entity's one value of a type.
---@param info weft.TypeInfo
---@param instead string what to use for a buffer
---@return weft.TypeInfo info
function types.expectOneValue(info, instead)
    if info.isBuffer then errors.fail("%s is a buffer, which holds many values; use %s", info.name, instead) end
    return info
end

---The type of a container or an instance, and the instance if it is one.
---@param value any
---@return weft.TypeInfo
---@return weft.Instance?
function types.split(value)
    local kind = type(value)
    -- An instance is not used as a key, so that the compiler can do without allocating it.
    if kind == "table" and rawget(value, "componentType") and infos[value] then return infos[value], nil end
    local info = (kind == "table" or kind == "cdata" and not tonumber(value)) and infos[value.componentType]
    if not info then errors.fail("expected a component or its type, not %s", convert.show(value)) end
    return info, value
end

---The type of a container or an instance, and the target if it is an edge.
---@param value any
---@return weft.TypeInfo
---@return weft.Entity?
function types.splitEdge(value)
    local info, instance = types.split(value)
    return info, instance and info.isRelationship and convert.entity(instance.target) or nil
end

---@param info weft.TypeInfo
---@return ffi.cdata* desc a weft_type_desc without needs or hooks
function types.describe(info)
    local desc = ffi.new("weft_type_desc", info.flags)
    desc.type, desc.defaults = info.handle, info.defaults
    desc.kind = info.isRelationship and C.WEFT_KIND_RELATIONSHIP or C.WEFT_KIND_COMPONENT
    if info.isBoxed then return desc end
    local implied = info.isRelationship and 1 or 0
    for i = implied + 1, #info.fields do
        local field = info.fields[i]
        desc.fields[i - implied - 1] = { field.name, field.type, field.offset, field.size, field.formerly }
    end
    return desc
end

---@param world weft.World
---@param info weft.TypeInfo
local function register(world, info)
    local namesake = world._named[info.name]
    if namesake and namesake.isEvent ~= info.isEvent then
        errors.fail("%s is the name of a component and of an event that this world keeps; rename one", info.name)
    end
    if not info.isNative then
        local desc = types.describe(info)
        for i, needed in ipairs(info.needs) do desc.needs[i - 1] = types.use(world, needed) end
        savedValues.hook(world, info, desc)
        if info.isBoxed then boxes.register(world, info, desc) else C.weft_register_raw(world._c, desc) end
        errors.check()
    end
    world._registered[info], world._named[info.name] = true, info
end

---The handle of a type that is about to be written or queried.
---@param world weft.World
---@param info weft.TypeInfo
---@return ffi.cdata*
function types.use(world, info)
    if not world._registered[info] then register(world, info) end
    return info.handle
end

---The handle of a type that is about to be read; nil if the world has never had one of that name.
---@param world weft.World
---@param info weft.TypeInfo
---@return ffi.cdata*?
function types.known(world, info)
    if world._registered[info] or info.isNative then return info.handle end
    return world._named[info.name] and types.use(world, info)
end

---Looks for a type or a field among saved ones as a load does: by its name, then by its former names.
---@generic T
---@param saved table<string, T>
---@param name string
---@param formerly? string
---@return T? found
---@return string? savedName
function types.findSaved(saved, name, formerly)
    if saved[name] then return saved[name], name end
    if saved[formerly] then return saved[formerly], formerly end
    for former in (formerly or ""):gmatch("([^,]+)[, ]*") do
        if saved[former] then return saved[former], former end
    end
end

---@param world weft.World
---@param candidates table<string, weft.TypeInfo>
---@param names table<string, true>
local function useAmong(world, candidates, names)
    for name, info in pairs(candidates) do
        if not world._named[name] and types.findSaved(names, name, info.flags.formerly) then types.use(world, info) end
    end
end

---A world learns of a type when it is first used, and to read a save or a text that names it is such a use.
---@param world weft.World
---@param names table<string, true> present or former ones
function types.useNamed(world, names)
    useAmong(world, types.declaredFor(world), names)
end

---The same for the events in a save's inboxes.
---@param world weft.World
---@param names table<string, true>
function types.useNamedEvents(world, names)
    useAmong(world, events, names)
end

---The container of one of Weft's handles.
---@param world weft.World
---@param handle ffi.cdata*
---@return weft.Component?
function types.containerOf(world, handle)
    local name = ffi.string(handle.name)
    local used, latest = world._named[name], types.declaredFor(world)[name]
    -- Each module may have a container of its own for one of Weft's types.
    local info = (not used or used.isNative) and latest or used
    return info and info.container
end

return types
