-- The world hash, checkpoints and the sync test.

local ffi = require("ffi")
local C = require("weft.library")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local check = require("weft.errors").check
local handles = require("weft.handles")
local observers = require("weft.observers")

---@class weft.World
local World = require("weft.world")

---A hash of all that decides the future of fixed steps.
---@return string hash 16 hexadecimal digits
function World:hash()
    local hash = ffi.new("uint64_t[1]")
    self:_callQuietly(C.weft_world_hash, self._c, hash)
    return bit.tohex(hash[0])
end

---@class weft.Checkpoint
---@field _c ffi.cdata*
---@field _world weft.World
---@field _observers weft.Observers
local Checkpoint = {}
Checkpoint.__index = Checkpoint

---An empty checkpoint.
---@return weft.Checkpoint
function World:newCheckpoint()
    local pointer = C.weft_checkpoint_create(self._c)
    check()
    local checkpoint = { _c = handles.own(self, pointer, C.weft_checkpoint_destroy), _world = self }
    checkpoint._observers = { byAddress = {} }
    return handles.adopt(self, setmetatable(checkpoint, Checkpoint))
end

---Records the world. Saving again copies only the columns that changed.
---@return weft.Checkpoint self
function Checkpoint:save()
    self._world:_callQuietly(C.weft_checkpoint_save, self._c)
    self._observers = observers.snapshot(self._world)
    handles.sweep(self._world)
    return self
end

---Takes the world back, as often as needed.
function Checkpoint:restore()
    local pointer = self._c
    observers.revive(self._world, self._observers)
    self._world:_callQuietly(C.weft_checkpoint_restore, pointer)
end

---Frees the checkpoint now, rather than when it is collected.
function Checkpoint:destroy()
    calls.interpreted(C.weft_checkpoint_destroy, self._c)
    check()
    ffi.gc(self._c, nil)
    self._observers = nil
    handles.revoke(self, "this checkpoint was destroyed")
end

local onBeforeStep = callbacks.define("void (*)(int, uint32_t, int)", function(_, index, id)
    local entry = callbacks.entries[id]
    -- Each pass starts with the observers that the first one did.
    if index == 0 then observers.revive(entry.world, entry.observers) end
    if entry.callback then callbacks.run(entry.world, entry.callback, index + 1, entry.world) end
end)

---Runs fixed steps, rolls back and runs them again. Raises an error that names the first difference, which means that
---the game keeps state outside the world.
---@param steps? integer 1
---@param beforeStep? fun(step: integer, world: weft.World) applies a step's inputs, once on each pass
function World:syncTest(steps, beforeStep)
    local entry = callbacks.register(self, {
        callback = convert.optional(beforeStep, "function", "the callback"),
        observers = observers.snapshot(self),
    })
    local desc = ffi.new("weft_sync_desc", convert.count(steps or 1, "steps", 1), onBeforeStep(), entry.ctx)
    self:_callQuietly(C.weft_sync_test, self._c, desc)
    callbacks.entries[entry.id] = nil
end
