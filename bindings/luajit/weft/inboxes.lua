-- Inboxes. They are Weft's own, so an event that a system receives is registered as a type, and Lua's emits are posted
-- to them as values of it.

local ffi = require("ffi")
local C = require("weft.library")
local boxes = require("weft.boxes")
local builtins = require("weft.builtins")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local newList = require("weft.lists")
local types = require("weft.types")
local values = require("weft.values")

local fail = errors.fail

---@class weft.World
---@field _receiver weft.Receiver|false of the system that is running
local World = require("weft.world")

---What a system that receives events has.
---@class weft.Receiver
---@field name string the system's
---@field c ffi.cdata* a weft_lua_receiver_
---@field inboxes table<string, weft.Inbox> by the event's name

---@class weft.Inbox
---@field c ffi.cdata* a weft_lua_inbox_ of its receiver's
---@field events weft.List

local inboxes = {}

---These hold something that is gone by the next run of a system.
local FLEETING = {
    [builtins.ArchetypeCreated] = true,
    [builtins.OnSnapshotSave] = true,
    [builtins.StartSnapshotLoad] = true,
    [builtins.FinishSnapshotLoad] = true,
}

---Checks a system's `receives`.
---@param config weft.SystemConfig
---@return weft.TypeInfo[]
function inboxes.eventsOf(config)
    local infos = {}
    for i, container in ipairs(convert.terms(config.receives, "receives")) do
        infos[i] = types.of(container)
        if FLEETING[container] then fail("%s cannot wait in an inbox; observe it", infos[i].plainName) end
    end
    if infos[1] and config.name == nil then fail("a system that receives events needs a name; give it one") end
    return infos
end

---@param world weft.World
---@param receiver ffi.cdata*
---@param index integer from 0
---@param info weft.TypeInfo
---@return weft.Inbox
local function newInbox(world, receiver, index, info)
    local size = info.handle.size
    local function length() return receiver.inboxes[index].count end
    local function read(at)
        if size == 0 then return info.readEvent and info.readEvent(world) or info.container end
        local place = receiver.inboxes[index].events + at * size
        if info.readEvent then return (info.readEvent(world, place)) end
        return (values.view(world, info, place))
    end
    return { c = receiver.inboxes[index], events = newList("the events of an inbox", length, read) }
end

---Gives a system's desc the events of its config.
---@param world weft.World
---@param config weft.SystemConfig
---@param desc ffi.cdata* a weft_system_desc
---@return weft.Receiver? nil if there are none
function inboxes.describe(world, config, desc)
    local infos = inboxes.eventsOf(config)
    if not infos[1] then return nil end
    local receiver = { name = config.name, c = ffi.new("weft_lua_receiver_"), inboxes = {} }
    for i, info in ipairs(infos) do
        local handle = types.use(world, info)
        desc.receives[i - 1], receiver.c.inboxes[i - 1].type = handle, handle
        receiver.inboxes[info.name] = newInbox(world, receiver.c, i - 1, info)
    end
    return receiver
end

---@param world weft.World
---@param receiver weft.Receiver
local function open(world, receiver)
    C.weft_lua_receiver_open_(receiver.c, world._c, receiver.name)
    world._receiver = receiver
end

---Drops the events that the running system was given, if it has inboxes. Raises nothing.
---@param world weft.World
function inboxes.close(world)
    local receiver = world._receiver
    if not receiver then return end
    world._receiver = false
    C.weft_lua_receiver_close_(receiver.c, world._c)
    calls.settle()
end

-- Each system has its own copy of this, since code that is compiled from it keeps the system from being collected.
local BRACKETS = [[
local open, close, receiver, run = ...
return function(dt, world)
    open(world, receiver)
    run(dt, world)
    close(world)
end]]

---A system's function with its inboxes open around it. Whoever catches its error closes them.
---@param receiver weft.Receiver
---@param run fun(dt: number, world: weft.World)
---@return fun(dt: number, world: weft.World)
function inboxes.around(receiver, run)
    return assert(loadstring(BRACKETS, "=weft"))(open, inboxes.close, receiver, run)
end

---Gives a copy of an event at the world's address to each system that receives it. An error of Weft's is left waiting.
---@param world weft.World
---@param info weft.TypeInfo
---@param event weft.Instance
---@return boolean goesOn false if the emit is refused, as it is when a fixed system's inbox is full
function inboxes.post(world, info, event)
    local handle = types.use(world, info)
    if info.readEvent then return (C.weft_lua_post_(world._c, handle, info.ctype and info.ctype(event))) end
    local cell = values.one(world, info, event)
    local box = info.isBoxed and cell[0].box
    local goesOn = C.weft_lua_post_(world._c, handle, cell)
    if box then
        calls.settle()
        boxes.release(world, box)
    end
    return goesOn
end

---Emits a built-in event that has no fields, where the binding does so in place of Weft. Leaves any error waiting.
---@param container weft.Component
function World:_signal(container)
    local info, event = types.of(container), container()
    if C.weft_lua_is_received_(self._c, info.handle) then inboxes.post(self, info, event) end
    self:_announce(container, event)
end

---@param name string
---@param info weft.TypeInfo
local function refuseType(name, info)
    fail("%q does not receive %s; list it in that system's `receives`", name, info.plainName)
end

---The events of a type that were emitted at the world's address since the running system last began to run, in order.
---They are read-only, and the list is empty again once this run ends.
---@param container weft.Component one of the system's `receives`
---@return weft.List events
---@return integer count
function World:inbox(container)
    local info, receiver = types.of(container), self._receiver
    if not receiver then
        fail("no system that receives events is running; read %s in the `run` of one that lists it in `receives`",
            info.plainName)
    end
    local inbox = receiver.inboxes[info.name] or refuseType(receiver.name, info)
    return inbox.events, inbox.c.count
end

---The number of events of a type that wait for a system; during its run, the number that it was given.
---@param name string the system's, as its condition gets it
---@param container weft.Component one of its `receives`
---@return integer
function World:inboxCount(name, container)
    local system, info = self._systems[convert.expect(name, "string", "a system's name")], types.of(container)
    if not system then fail("there is no system %q; check its name", name) end
    if not (system.receiver and system.receiver.inboxes[info.name]) then refuseType(name, info) end
    local count = C.weft_lua_inbox_count_(self._c, name, info.handle)
    errors.check()
    return count
end

return inboxes
