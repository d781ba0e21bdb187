-- A world's methods for events.

local ffi = require("ffi")
local C = require("weft.library")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local observers = require("weft.observers")
local types = require("weft.types")

local check = errors.check

---@class weft.World
local World = require("weft.world")

---@param entry weft.Entry
---@param data ffi.cdata*
local function deliver(entry, data)
    local world, readEvent = entry.world, entry.info.readEvent
    if entry.once then observers.remove(world, entry) end
    entry.callback(readEvent and readEvent(world, data) or world._event)
end

local onEvent = callbacks.define("void (*)(int, weft_entity, const void *, int)", function(_, _, data, id)
    local entry = callbacks.entries[id]
    callbacks.run(entry.world, deliver, entry, data)
end)

---@param address any
---@return weft.Entity
local function checkAddress(address)
    return convert.entity(convert.expect(address, "number", "the address, an entity or 0 for the world,"))
end

---@param world weft.World
---@param address any
---@param event any
---@param callback any
---@param name any
---@param once boolean
local function observe(world, address, event, callback, name, once)
    local entry = callbacks.register(world, {
        address = checkAddress(address),
        info = types.of(event),
        callback = convert.expect(callback, "function", "the observer"),
        name = name ~= nil and convert.text(name, "an observer's name") or nil,
        once = once,
    })
    if entry.info.readEvent then calls.addHook(world) end
    local desc = ffi.new("weft_observer_desc", address, entry.info.handle, onEvent(), entry.ctx, name, once)
    C.weft_observe(world._c, desc)
    check()
    observers.add(world, entry)
end

---Adds an observer after those already there. One at an entity's address ends with the entity.
---@param address weft.Entity or 0 for the world
---@param event weft.Component
---@param callback fun(event: any)
---@param name? string unique for this address and event
function World:observe(address, event, callback, name)
    observe(self, address, event, callback, name, false)
end

---The same for one call.
---@param address weft.Entity
---@param event weft.Component
---@param callback fun(event: any)
---@param name? string
function World:observeOnce(address, event, callback, name)
    observe(self, address, event, callback, name, true)
end

---@param address weft.Entity
---@param event weft.Component
---@return boolean
function World:hasObservers(address, event)
    return C.weft_has_observers_raw(self._c, checkAddress(address), types.of(event).handle)
end

-- What Weft gets for an event that has no bytes of its own: observers read it from `world._event`.
local NO_BYTES = ffi.new("weft_entity[2]")

---Calls the observers at an address now. Given a type and its arguments, it builds the event only if there are any.
---@param address weft.Entity
---@param event weft.Instance an instance or a container
---@param ... any
function World:emit(address, event, ...)
    local info, instance = types.split(event)
    if info.readEvent then errors.fail("only Weft emits %s; declare an event of your own", info.name) end
    if not self:hasObservers(address, info.container) then return end
    instance = instance or event(...)
    local outer = self._event
    self._event = instance
    local data = type(instance) == "cdata" and instance or info.ctype and NO_BYTES
    calls.interpreted(C.weft_emit_raw, self._c, address, info.handle, data)
    self._event = outer
    check()
end

---@param address weft.Entity
---@param event weft.Component
---@param observer function|string the callback, or the name that it was given
function World:stopObserving(address, event, observer)
    local info = types.of(event)
    if type(observer) ~= "string" then convert.expect(observer, "function", "the observer, unless it is a name,") end
    for entry in pairs(observers.find(self, checkAddress(address), observer)) do
        if entry.info.name == info.name then
            C.weft_stop_observing(self._c, ffi.new("weft_observer_desc", address, info.handle, onEvent(), entry.ctx))
            check()
            observers.remove(self, entry)
        end
    end
end

---@param address weft.Entity
function World:clearObservers(address)
    C.weft_clear_observers(self._c, checkAddress(address))
    check()
    self._observers.byAddress[address] = nil
end
