-- A world's methods for events.

local C = require("weft.library")
local convert = require("weft.convert")
local delivery = require("weft.delivery")
local errors = require("weft.errors")
local inboxes = require("weft.inboxes")
local observers = require("weft.observers")
local relays = require("weft.relays")
local types = require("weft.types")

local check, emit, observersAt, split = errors.check, delivery.emit, observers.at, types.split

---@class weft.World
local World = require("weft.world")

---The built-in events that the binding announces itself, by container.
---@type table<weft.Component, true>
World._ownEvents = {}

---Checks an address.
---@param address any
---@return integer
function World._address(address)
    return convert.entity(convert.expect(address, "number", "the address, an entity or 0 for the world,"))
end

---Readies an address for one more observer.
---@param address integer
---@param info weft.TypeInfo
---@param name? string
---@return boolean takesIt
function World:_admitObserver(address, info, name)
    if name and observers.named(observers.at(self._observers, address, info.name), name) then
        errors.fail("%q observes %s at this address already; stop it first", name, info.plainName)
    end
    return address == 0 or relays.addForEntity(self, address, info)
end

---@param world weft.World
---@param address any
---@param event any
---@param observer weft.Observer
local function observe(world, address, event, observer)
    local info = types.of(event)
    address = world._address(address)
    convert.expect(observer.callback, "function", "the observer")
    if observer.name ~= nil and not world._forTecs then convert.text(observer.name, "an observer's name") end
    if world:_admitObserver(address, info, observer.name) then
        observers.add(world._observers, address, info.name, observer)
        if address == 0 then relays.addForWorld(world, info) end
    end
    check()
end

---Adds an observer after those already there. One at an entity's address ends with the entity.
---@param address weft.Entity or 0 for the world
---@param event weft.Component
---@param callback fun(event: any)
---@param name? string unique for this address and event
function World:observe(address, event, callback, name)
    observe(self, address, event, { callback = callback, name = name, once = false })
end

---The same for one call.
---@param address weft.Entity
---@param event weft.Component
---@param callback fun(event: any)
---@param name? string
function World:observeOnce(address, event, callback, name)
    observe(self, address, event, { callback = callback, name = name, once = true })
end

---Whether an emit would reach an observer, or at the world's address an inbox.
---@param address weft.Entity
---@param event weft.Component
---@return boolean
function World:hasObservers(address, event)
    local info = types.of(event)
    if address == 0 and C.weft_lua_is_received_(self._c, info.handle) then return true end
    return observers.at(self._observers, self._address(address), info.name) ~= nil
end

---Calls the observers at an address now, and at the world's leaves a copy in each inbox of the type. Given a type and
---its arguments, it builds the event only if there are any of either.
---@param address weft.Entity
---@param event weft.Instance an instance or a container
---@param ... any
function World:emit(address, event, ...)
    local info, instance = split(event)
    if info.readEvent and not self._forTecs then
        errors.fail("only Weft emits %s; declare an event of your own", info.name)
    end
    if address == 0 and C.weft_lua_is_received_(self._c, info.handle) then
        instance = instance or event(...)
        if not inboxes.post(self, info, instance) then return check() end
    end
    local list = observersAt(self._observers, address, info.name)
    if list then emit(self, list, instance or event(...)) else self._address(address) end
    check()
end

---@param address weft.Entity
---@param event weft.Component
---@param observer function|string the callback, or the name that it was given
function World:stopObserving(address, event, observer)
    local info = types.of(event)
    observers.stop(self._observers, self._address(address), info.name, convert.observer(observer))
    if address == 0 and info.readEvent then relays.review(self) end
    check()
end

---@param address weft.Entity
function World:clearObservers(address)
    observers.clear(self._observers, self._address(address))
    if address == 0 then relays.review(self) end
    check()
end
