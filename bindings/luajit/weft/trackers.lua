-- Trackers: which of a query's entities came, left or changed one value. Those of Lua tables are in table_trackers.lua.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local tableTrackers = require("weft.table_trackers")
local types = require("weft.types")
local values = require("weft.values")

local check = errors.check

---@class weft.Query
local Query = require("weft.queries").class

---@class weft.Tracker
---@field _c ffi.cdata* the weft_tracker, or for Lua tables the weft_query that it keeps
---@field _world weft.World
---@field _info weft.TypeInfo
---@field _query weft.Query holds the query's callbacks
---@field _count integer of changes at the last poll
---@field _changes? ffi.cdata* a weft_lua_changes_
---@field _tables? weft.TableTracker
local Tracker = {}
Tracker.__index = Tracker

---Creates a tracker of the matches that have a type. It keeps the query, and may be collected.
---@param container weft.Component
---@return weft.Tracker
function Query:newTracker(container)
    local world, query, info = self._world, self._c, types.of(container)
    local tracker, handle = { _world = world, _info = info, _query = self, _count = 0 }, types.use(world, info)
    if info.isBoxed then
        tracker._tables = tableTrackers.new(info)
        tracker._c = handles.own(world, C.weft_lua_keep_query_(query), C.weft_lua_let_go_of_query_)
    else
        local pointer = calls.guarded(world, C.weft_tracker_create_raw, query, handle)
        check()
        tracker._c, tracker._changes = handles.own(world, pointer, C.weft_tracker_destroy), ffi.new("weft_lua_changes_")
    end
    return handles.adopt(world, setmetatable(tracker, Tracker))
end

---Finds what differs from the last poll, or at the first from nothing. Opens no scope.
---@return integer count of changes: first those that left, and then the rest in loop order
function Tracker:poll()
    local pointer = self._c
    self._count = 0
    if self._tables then
        self._count = tableTrackers.poll(self._tables, self._world, pointer)
    else
        self._count = calls.guarded(self._world, C.weft_lua_poll_, self._changes, pointer)
        check()
    end
    return self._count
end

---@param info weft.TypeInfo
---@param first ffi.cdata* NULL gives nil
---@param count integer
---@return any elements from 1
local function elementsAt(info, first, count)
    if first == nil then return nil end
    if info.scalar ~= "string" then return ffi.cast(info.constant, first) - 1 end
    local strings, list = ffi.cast(info.pointer, first), {}
    for i = 1, count do list[i] = convert.fromText(strings[i - 1]) or "" end
    return list
end

---One of the last poll's changes. Its values are read-only, and good until the next poll.
---@param index integer from 1
---@return weft.Entity entity
---@return any before nil if it came
---@return any now nil if it left
---@return integer? beforeCount of a buffer, whose values are its elements from 1
---@return integer? nowCount
function Tracker:change(index)
    local world, info = self._c and self._world, self._info
    if type(index) ~= "number" or not (index >= 1 and index <= self._count) or index % 1 ~= 0 then
        errors.fail("the last poll found %d changes, and no change %s", self._count, convert.show(index))
    end
    if self._tables then return tableTrackers.change(self._tables, index) end
    local change = self._changes.items[index - 1]
    local id = tonumber(change.entity)
    if not info.isBuffer then
        return id, values.view(world, info, change.before), (values.view(world, info, change.now))
    end
    local before, now = change.before_count, change.now_count
    return id, elementsAt(info, change.before, before), elementsAt(info, change.now, now), before, now
end

---Frees the tracker now, rather than when it is collected.
function Tracker:destroy()
    calls.interpreted(self._tables and C.weft_lua_let_go_of_query_ or C.weft_tracker_destroy, self._c)
    check()
    ffi.gc(self._c, nil)
    self._tables, self._query = nil, nil
    handles.revoke(self, "this tracker was destroyed")
end
