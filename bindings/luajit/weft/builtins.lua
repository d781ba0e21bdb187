-- The types and events that every world has.

local ffi = require("ffi")
local archetypes = require("weft.archetypes")
local convert = require("weft.convert")
local native = require("weft.declare").native

---@param name string
---@param read? fun(event: ffi.cdata*, world: weft.World): table not given for a signal
---@return weft.Component
local function event(name, read)
    local pointer = read and ffi.typeof("const " .. name .. " *")
    return native("tag", { name = name }, {
        ctype = read and ffi.typeof(name),
        readEvent = function(world, data) return read and read(ffi.cast(pointer, data), world) or {} end,
    })
end

local function readEntity(data)
    return { entity = convert.fromEntity(data.entity) }
end

local function readArchetype(data, world)
    return { archetype = archetypes.wrap(world, data.archetype) }
end

local function readStates(data)
    return { state = convert.fromText(data.state), other = convert.fromText(data.other) }
end

---@type table<string, weft.Component>
local builtins = {
    Name = native("scalar", { name = "weft_name", kind = "string" }),
    Key = native("scalar", { name = "weft_key", kind = "string" }),
    ChildOf = native("struct", { name = "weft_child_of", sparse = true }, { isRelationship = true }),
    Disabled = native("tag", { name = "weft_disabled" }),
    Paused = native("tag", { name = "weft_paused" }),
    Placeholder = native("tag", { name = "weft_placeholder" }),
    TTL = native("struct", { name = "weft_ttl", fields = { { "remaining", "double" } } }),
    Transform = native("struct", {
        name = "weft_transform",
        fields = {
            { "x", "float" }, { "y", "float" }, { "z", "float" }, { "layer", "int32_t" },
            { "rotation", "float" }, { "scaleX", "float" }, { "scaleY", "float" },
        },
        defaults = { 0, 0, 0, 0, 0, 1, 1 },
    }),
    RelativeTransform = native("struct", {
        name = "weft_relative_transform",
        fields = {
            { "x", "float" }, { "y", "float" }, { "z", "float" },
            { "rotation", "float" }, { "scaleX", "float" }, { "scaleY", "float" },
        },
        defaults = { 0, 0, 0, 0, 1, 1 },
    }),

    OnSpawn = event("weft_on_spawn", readEntity),
    OnDespawn = event("weft_on_despawn", readEntity),
    ArchetypeCreated = event("weft_on_archetype_created", readArchetype),
    StateEnter = event("weft_on_state_enter", readStates),
    StateExit = event("weft_on_state_exit", readStates),
    StateBlur = event("weft_on_state_blur", readStates),
    StateFocus = event("weft_on_state_focus", readStates),
    BeforeSave = event("weft_on_before_save"),
    AfterLoad = event("weft_on_after_load"),
    AfterRestore = event("weft_on_after_restore"),
}
builtins.Transform2D, builtins.RelativeTransform2D = builtins.Transform, builtins.RelativeTransform

return builtins
