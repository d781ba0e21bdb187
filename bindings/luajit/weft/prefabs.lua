-- Prefabs: named trees of entities, to spawn copies of.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local sources = require("weft.prefab_sources")
local types = require("weft.types")
local values = require("weft.values")

local check, fail = errors.check, errors.fail

---@class weft.World
---@field _prefabs table<string, weft.Prefab>
local World = require("weft.world")

---Holds exactly one of these.
---@class weft.PrefabConfig
---@field entity? weft.Entity with its descendants, as they are now
---@field save? string the bytes of a save that has one root
---@field json? string a text that has one root, and may start from other prefabs; needs the library weft_json
---@field saveFile? string the path of such a save
---@field jsonFile? string the path of such a text

---@class weft.Prefab
---@field name string
---@field _c ffi.cdata*
---@field _world weft.World
---@field _json? weft.JsonSource
local Prefab = {}
Prefab.__index = Prefab

local checkConfig = convert.options("newPrefab", "entity save saveFile json jsonFile")

---The one object that stands for a prefab which has just been made or replaced.
---@param world weft.World
---@param name string
---@param pointer ffi.cdata*
---@param json? weft.JsonSource
---@return weft.Prefab
local function adopt(world, name, pointer, json)
    local replaced = world._prefabs[name]
    local prefab = replaced or handles.adopt(world, setmetatable({ name = name, _c = pointer, _world = world }, Prefab))
    world._prefabs[name], prefab._json = prefab, json
    local read = {}
    for _, other in pairs(replaced and world._prefabs or { prefab }) do
        if other._json then read[#read + 1] = other._c end
    end
    if #read > 0 then sources.mendJson(world, read) end
    return prefab
end

---Makes a prefab. Under a name that is taken it replaces that one's content, and gives the same object. A failure
---changes no prefab.
---@param name string
---@param config weft.PrefabConfig
---@return weft.Prefab
function World:newPrefab(name, config)
    if convert.text(name, "a prefab's name") == "" then fail("a prefab's name must not be empty") end
    local kind, source = next(checkConfig(config))
    if kind == nil or next(config, kind) ~= nil then
        fail("prefab %q needs one source; give exactly one of entity, save, saveFile, json and jsonFile", name)
    end
    local pointer, json = sources.read(self, name, kind, source)
    local prefab = pointer and adopt(self, name, pointer, json)
    check()
    return prefab
end

---Spawns a copy of the tree, and gives its root. In a scope the root takes calls at once, as after `spawn`.
---@param ... weft.Instance each takes the place of the root's value of that type, or is added
---@return weft.Entity
function Prefab:spawn(...)
    if getmetatable(self) ~= Prefab then fail("spawn needs a colon, as in prefab:spawn(...)") end
    local world, pointer = self._world, self._c
    if world._hearsSpawns then calls.reserveStack() end
    local list, count, _, key = values.list(world, false, pointer, ...)
    if key then world._spawnedKey = key end
    local call = world._hearsSpawns and C.weft_lua_prefab_emits_midway_(pointer) and calls.announcing or calls.guarded
    local id = call(world, C.weft_lua_spawn_prefab_, world._mailbox, pointer, list, count)
    if key then world:_noteSpawnedKey(tonumber(id)) end
    check()
    return tonumber(id) --[[@as weft.Entity]]
end

---A copy of the root's value of a component, to change and pass to `spawn`; nil if it has none. A scalar's is bare.
---@param container weft.Component neither a buffer nor a relationship
---@return any
function Prefab:get(container)
    if getmetatable(self) ~= Prefab then fail("get needs a colon, as in prefab:get(T)") end
    local world, info = self._world, types.expectOneValue(types.of(container), "world:buffer on a spawn")
    if info.isRelationship then fail("%s is a relationship; use world:get on a spawn", info.name) end
    local handle = types.known(world, info)
    if not (handle and C.weft_lua_prefab_has_(self._c, handle)) then return nil end
    if not info.ctype then return container end
    local place = C.weft_prefab_get_raw(self._c, handle)
    check()
    if info.scalar then return (values.decode(world, info, place)) end
    local value = ffi.cast(info.pointer, place)[0]
    if not info.isBoxed then return ffi.new(info.ctype, value) end
    local instance = world._boxes[value.box]
    return instance and boxes.copy(instance) or boxes.defaults(world, info, value.box)
end

---@param name string
---@param ... weft.Instance laid over the root's values
---@return weft.Entity root
function World:spawnPrefab(name, ...)
    local prefab = self._prefabs[name] or fail("there is no prefab %s; call newPrefab first", convert.show(name))
    return (prefab:spawn(...))
end

---@param name string
---@return weft.Prefab?
function World:getPrefab(name)
    return self._prefabs[name]
end

---@return table<string, weft.Prefab> prefabs a new table, by name
function World:getPrefabs()
    local prefabs = {}
    for name, prefab in pairs(self._prefabs) do prefabs[name] = prefab end
    return prefabs
end
