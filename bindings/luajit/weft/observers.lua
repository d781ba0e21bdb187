-- Keeps observers' functions alive for as long as Weft may call them. Weft ends an entity's observers without a word,
-- so those are found by asking, each time their number has doubled.

local C = require("weft.library")

---@alias weft.ObserverSet {entries: table<weft.Entry, true>, count: integer}

---@class weft.Observers
---@field byAddress table<weft.Entity, table<function|string, weft.ObserverSet>> by callback, and by name too
---@field count integer at least as many as there are
---@field limit integer the count at which to look for ended ones

local LEAST_LIMIT = 64

local observers = {}

---Puts an entry in the set of a key, or takes it out. A set that empties goes, so that it keeps no callback alive.
---@param sets table<function|string, weft.ObserverSet>
---@param key function|string
---@param entry weft.Entry
---@param isMember true?
local function mark(sets, key, entry, isMember)
    local set = sets[key] or { entries = {}, count = 0 }
    if set.entries[entry] == isMember then return end
    set.entries[entry], set.count = isMember, set.count + (isMember and 1 or -1)
    sets[key] = set.count > 0 and set or nil
end

---@param list weft.Observers
---@param entry weft.Entry
local function insert(list, entry)
    local sets = list.byAddress[entry.address] or {}
    list.byAddress[entry.address], list.count = sets, list.count + 1
    mark(sets, entry.callback, entry, true)
    if entry.name then mark(sets, entry.name, entry, true) end
end

---@param list weft.Observers
---@param visit fun(entry: weft.Entry)
local function each(list, visit)
    for _, sets in pairs(list.byAddress) do
        for key, set in pairs(sets) do
            for entry in pairs(set.entries) do
                if key == entry.callback then visit(entry) end
            end
        end
    end
end

---A new list of the entries that pass a test.
---@param list weft.Observers
---@param test fun(entry: weft.Entry): boolean
---@return weft.Observers
local function filter(list, test)
    local kept = { byAddress = {}, count = 0 }
    each(list, function(entry)
        if test(entry) then insert(kept, entry) end
    end)
    kept.limit = math.max(LEAST_LIMIT, 2 * kept.count)
    return kept
end

---@param entry weft.Entry
---@return boolean
local function mayBeCalled(entry)
    return C.weft_has_observers_raw(entry.world._c, entry.address, entry.info.handle)
end

---@param world weft.World
---@param entry weft.Entry
function observers.add(world, entry)
    local list = world._observers
    if list.count >= list.limit then world._observers = filter(list, mayBeCalled) end
    insert(world._observers, entry)
end

---@param world weft.World
---@param entry weft.Entry
function observers.remove(world, entry)
    local sets = world._observers.byAddress[entry.address]
    if not sets then return end
    mark(sets, entry.callback, entry, nil)
    if entry.name then mark(sets, entry.name, entry, nil) end
end

---The observers at an address that have this callback or name.
---@param world weft.World
---@param address weft.Entity
---@param key function|string
---@return table<weft.Entry, true>
function observers.find(world, address, key)
    local sets = world._observers.byAddress[address]
    return sets and sets[key] and sets[key].entries or {}
end

---The observers of entities, which a checkpoint can bring back.
---@param world weft.World
---@return weft.Observers
function observers.snapshot(world)
    return filter(world._observers, function(entry) return entry.address ~= 0 and mayBeCalled(entry) end)
end

---Keeps a snapshot's observers again.
---@param world weft.World
---@param snapshot weft.Observers
function observers.revive(world, snapshot)
    each(snapshot, function(entry) insert(world._observers, entry) end)
end

return observers
