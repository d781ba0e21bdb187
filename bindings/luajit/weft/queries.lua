-- Queries, their groups, cursors and callbacks.

local ffi = require("ffi")
local C = require("weft.library")
local archetypes = require("weft.archetypes")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local loops = require("weft.loops")
local types = require("weft.types")

local check, entries, guarded = errors.check, callbacks.entries, calls.guarded

---@class weft.World
local World = require("weft.world")

---@alias weft.RowsCallback fun(archetype: weft.Archetype, firstRow: integer, lastRow: integer, count: integer)

---Matches an entity that reaches, along the path, one that has all of `include` and none of `exclude`.
---@class weft.Via
---@field path weft.Component[] relationships
---@field include? weft.Component[]
---@field exclude? weft.Component[]
---@field repeated? boolean follows the path again until one matches
---@field negate? boolean matches the entities that reach none

---@class weft.QueryDescriptor
---@field name? string for error messages
---@field include? any[] has each, switched on; an edge selects on its target
---@field includeAny? weft.Component[] has at least one, switched on
---@field exclude? any[] lacks each, or has it switched off; an edge leaves out its target
---@field disabled? weft.Component[] has each, switched off
---@field present? weft.Component[] has each, on or off
---@field absent? weft.Component[] has none at all
---@field changed? weft.Component[] one of these columns changed since the query last ran to its end
---@field via? weft.Via[]
---@field type? "logic"|"render"
---@field temp? boolean
---@field withDisabled? boolean
---@field groupBy? fun(archetype: weft.Archetype): integer
---@field onEntitiesAdded? weft.RowsCallback
---@field onEntitiesRemoved? weft.RowsCallback
---@field onActivated? fun(archetype: weft.Archetype)
---@field onDeactivated? fun(archetype: weft.Archetype)

---@class weft.Query
---@field descriptor weft.QueryDescriptor read-only
---@field _c ffi.cdata*
---@field _world weft.World
---@field _name? string
---@field _entry? weft.Entry
---@field _viaCount integer
local Query = {}
Query.__index = Query

---A traversal that may be left early, and is then closed by its owner.
---@class weft.Cursor
---@field _query weft.Query
---@field _used? boolean
---@field _loop? weft.Loop
local Cursor = {}
Cursor.__index = Cursor

---Defines the C callback for an option of the descriptor.
---@param signature string
---@param run fun(entry: weft.Entry, argument: ffi.cdata*): integer?
---@return fun(): ffi.cdata*
local function hook(signature, run)
    return callbacks.define(signature, function(argument, id)
        local entry = entries[id]
        if not entry then return 0 end
        local ok, result = callbacks.run(entry.world, run, entry, argument)
        return ok and result or 0
    end)
end

local function rowsHook(option)
    return hook("void (*)(weft_span *, int)", function(entry, span)
        entry[option](archetypes.range(entry.world, span))
    end)
end

local function archetypeHook(option)
    return hook("void (*)(weft_archetype *, int)", function(entry, archetype)
        entry[option](archetypes.wrap(entry.world, archetype))
    end)
end

local groupHook = hook("int64_t (*)(weft_archetype *, int)", function(entry, archetype)
    return convert.group(entry.groupBy(archetypes.wrap(entry.world, archetype)))
end)

local HOOKS = {
    groupBy = { member = "group_by", callback = groupHook },
    onEntitiesAdded = { member = "on_added", callback = rowsHook("onEntitiesAdded") },
    onEntitiesRemoved = { member = "on_removed", callback = rowsHook("onEntitiesRemoved") },
    onActivated = { member = "on_activated", callback = archetypeHook("onActivated") },
    onDeactivated = { member = "on_deactivated", callback = archetypeHook("onDeactivated") },
}
local LISTS = {
    { option = "include", member = "include", edges = "targeting" },
    { option = "includeAny", member = "include_any" },
    { option = "exclude", member = "exclude", edges = "not_targeting" },
    { option = "disabled", member = "disabled" },
    { option = "present", member = "present" },
    { option = "absent", member = "absent" },
    { option = "changed", member = "changed" },
}
local KINDS = { logic = C.WEFT_QUERY_LOGIC, render = C.WEFT_QUERY_RENDER }

local checkDescriptor = convert.options("a query", [[name include includeAny exclude disabled present absent changed
    via type temp withDisabled groupBy onEntitiesAdded onEntitiesRemoved onActivated onDeactivated]])
local checkVia = convert.options("a via term", "path include exclude repeated negate")

---@param world weft.World
---@param desc ffi.cdata*
---@param list table one of LISTS
---@param terms any
local function fillList(world, desc, list, terms)
    local plainCount, edgeCount = 0, 0
    for _, term in ipairs(convert.terms(terms, list.option)) do
        local info, target = types.splitEdge(term)
        if not target then
            desc[list.member][plainCount] = types.use(world, info)
            plainCount = plainCount + 1
        elseif list.edges then
            desc[list.edges][edgeCount] = { types.use(world, info), target }
            edgeCount = edgeCount + 1
        else
            errors.fail("%s cannot select on a target of %s; only include and exclude can", list.option, info.name)
        end
    end
end

---@param world weft.World
---@param list ffi.cdata* a list of a weft_via
---@param terms any
---@param what string
---@param most? integer
local function fillViaList(world, list, terms, what, most)
    for i, term in ipairs(convert.terms(terms, what, most)) do
        local info, target = types.splitEdge(term)
        if target then errors.fail("%s cannot select on a target of %s; name the type alone", what, info.plainName) end
        list[i - 1] = types.use(world, info)
    end
end

---@param world weft.World
---@param via ffi.cdata* a weft_via
---@param term weft.Via
---@param what string
local function fillVia(world, via, term, what)
    fillViaList(world, via.path, checkVia(term).path, what .. ".path", C.WEFT_MAX_PATH)
    if via.path[0] == nil then errors.fail("%s has no path; list the relationships to follow", what) end
    fillViaList(world, via.include, term.include, what .. ".include")
    fillViaList(world, via.exclude, term.exclude, what .. ".exclude")
    via["repeat"] = convert.optional(term.repeated, "boolean", what .. ".repeated") or false
    via.negate = convert.optional(term.negate, "boolean", what .. ".negate") or false
end

---@param world weft.World
---@param descriptor weft.QueryDescriptor
---@return ffi.cdata* desc a weft_query_desc
---@return weft.Entry? entry its callbacks
local function describe(world, descriptor)
    local desc, entry = ffi.new("weft_query_desc"), nil
    desc.name = descriptor.name and convert.text(descriptor.name, "a query's name")
    desc.temp = convert.optional(descriptor.temp, "boolean", "temp") or false
    desc.with_disabled = convert.optional(descriptor.withDisabled, "boolean", "withDisabled") or false
    if descriptor.type ~= nil then
        desc.kind = KINDS[descriptor.type] or errors.fail('the type of a query must be "logic" or "render"')
    end
    for _, list in ipairs(LISTS) do fillList(world, desc, list, descriptor[list.option]) end
    if type(descriptor.via) == "table" and descriptor.via.path then
        errors.fail("via is a list of terms; write { { path = ... } }")
    end
    for i, term in ipairs(convert.terms(descriptor.via, "via", C.WEFT_MAX_VIA)) do
        fillVia(world, desc.via[i - 1], term, ("via[%d]"):format(i))
    end
    for option, known in pairs(HOOKS) do
        if convert.optional(descriptor[option], "function", option) then
            entry = entry or callbacks.register(world, {})
            entry[option], desc[known.member], desc.ctx = descriptor[option], known.callback(), entry.ctx
        end
    end
    return desc, entry
end

---Creates a query. One that has callbacks lasts until it is destroyed; any other may also be collected.
---@param descriptor weft.QueryDescriptor
---@return weft.Query
function World:query(descriptor)
    local desc, entry = describe(self, checkDescriptor(descriptor))
    local lasting = entry and not descriptor.temp
    if lasting then calls.addHook(self) end
    if entry then self:_forwardEvents() end
    local pointer = calls.interpreted(C.weft_query_create, self._c, desc)
    if pointer ~= nil and errors.kept.code ~= C.WEFT_OK then calls.interpreted(C.weft_query_destroy, pointer) end
    check()
    handles.sweep(self)

    local query = { descriptor = descriptor, _world = self, _name = descriptor.name, _entry = entry }
    query._viaCount = descriptor.via and #descriptor.via or 0
    query._c = handles.own(self, pointer, C.weft_query_destroy)
    self._kept[query] = lasting or nil
    return handles.adopt(self, setmetatable(query, Query))
end

World.newQuery = World.query

---@return string
function Query:__tostring()
    local lists = {}
    for _, option in ipairs({ "include", "includeAny", "exclude" }) do
        local names = {}
        for i, term in ipairs(self.descriptor[option] or {}) do names[i] = tostring(term) end
        if #names > 0 then lists[#lists + 1] = option .. ": " .. table.concat(names, ", ") end
    end
    return ("%s {%s}"):format(self._name or "Query", table.concat(lists, ", "))
end

---Frees the query and stops its callbacks. Any later use of it is an error.
function Query:destroy()
    calls.interpreted(C.weft_query_destroy, self._c)
    check()
    ffi.gc(self._c, nil)
    self._world._kept[self] = nil
    handles.revoke(self, "this query was destroyed")
end

---Iterates over the matches, inside a scope that closes when they run out. Where only some rows of an archetype
---match, each run of them comes as an archetype of its own, good until the next step.
---@return weft.Iterator
function Query:iter()
    return loops.prepare(self).step
end

---The matches now. It uses up no changes.
---@return weft.Entity[]
function Query:_entities()
    local list = {}
    for group in Query.groups(self) do
        for _, length, entities in Query.group(self, group) do
            for row = 1, length do list[#list + 1] = entities[row] end
        end
    end
    return list
end

---Iterates over the matches in one group.
---@param group integer
---@return weft.Iterator
function Query:group(group)
    return loops.prepare(self, convert.group(group)).step
end

---Iterates over the groups that hold matches, ascending. Opens no scope.
---@return fun(): integer?
function Query:groups()
    local count = guarded(self._world, C.weft_query_groups, self._c, nil, 0)
    local groups, list = ffi.new("int64_t[?]", count), {}
    guarded(self._world, C.weft_query_groups, self._c, groups, count)
    check()
    for i = 1, count do list[i] = tonumber(groups[i - 1]) end
    return archetypes.iterate(list)
end

---The number of rows that a loop would visit.
---@return integer
function Query:count()
    local count = guarded(self._world, C.weft_query_count, self._c)
    check()
    return count
end

---@param group integer
---@return integer
function Query:getGroupCount(group)
    local count = guarded(self._world, C.weft_query_count_group, self._c, convert.group(group))
    check()
    return count
end

---The entity that a `via` term reaches from one of the matches: of several, the lowest among the nearest. Nil where it
---reaches none, as a negated term does.
---@param id? weft.Entity
---@param term? integer from 1, and 1 if it is left out
---@return weft.Entity?
function Query:via(id, term)
    local pointer, count = self._c, self._viaCount
    if count == 0 then errors.fail("%s has no via term; give its descriptor one", self._name or "this query") end
    local index = term == nil and 0 or convert.integer(term, "the number of a via term", 1, count) - 1
    local reached = C.weft_lua_via_(pointer, index, convert.entity(id))
    check()
    return reached ~= 0 and reached or nil
end

local groupOut = ffi.new("int64_t[1]")

---An archetype's group; nil if the query does not match it.
---@param archetype weft.Archetype
---@return integer?
function Query:getGroup(archetype)
    local whole = type(archetype) == "table" and archetype._whole or errors.fail("expected an archetype")
    local matches = guarded(self._world, C.weft_query_group_of, self._c, archetypes.pointerOf(whole), groupOut)
    check()
    return matches and tonumber(groupOut[0]) or nil
end

---@return weft.Cursor
function Query:newCursor()
    return setmetatable({ _query = self }, Cursor)
end

---@param cursor weft.Cursor
---@return weft.Query
local function claim(cursor)
    if cursor._used then errors.fail("a cursor has one traversal; call newCursor for another") end
    cursor._used = true
    return cursor._query
end

---@return weft.Iterator
function Cursor:iter()
    self._loop = loops.prepare(claim(self), nil, true)
    return self._loop.step
end

---@param group integer
---@return weft.Iterator
function Cursor:group(group)
    self._loop = loops.prepare(claim(self), convert.group(group), true)
    return self._loop.step
end

---@return fun(): integer?
function Cursor:groups()
    return claim(self):groups()
end

---Ends the traversal and its scope. May be called again, or after the matches ran out.
function Cursor:close()
    self._used = true
    if self._loop then self._loop:close() end
    check()
end

---The pointer of a query that another method of `self` was given.
---@param query any
---@return ffi.cdata*
function World:_queryPointer(query)
    local pointer = type(query) == "table" and query._c
    if getmetatable(query) ~= Query then errors.fail("expected a query, not %s", convert.show(query)) end
    if query._world ~= self then errors.fail("this query belongs to another world") end
    return pointer --[[@as ffi.cdata*]]
end

return { class = Query }
