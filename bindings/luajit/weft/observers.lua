-- Keeps observers' functions alive for as long as Weft may call them. Weft ends an entity's observers without a word,
-- so those are found by asking, each time their number has doubled.

local C = require("weft.library")

---@class weft.Observers
---@field byAddress table<weft.Entity, table<weft.Entry, true>>
---@field count integer at least as many as there are
---@field limit integer the count at which to look for ended ones

local LEAST_LIMIT = 64

local observers = {}

---@param list weft.Observers
---@param entry weft.Entry
local function insert(list, entry)
    local set = list.byAddress[entry.address] or {}
    list.byAddress[entry.address], set[entry], list.count = set, true, list.count + 1
end

---A new list of the entries that pass a test.
---@param list weft.Observers
---@param test fun(entry: weft.Entry): boolean
---@return weft.Observers
local function filter(list, test)
    local kept = { byAddress = {}, count = 0 }
    for _, set in pairs(list.byAddress) do
        for entry in pairs(set) do
            if test(entry) then insert(kept, entry) end
        end
    end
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
    local set = world._observers.byAddress[entry.address]
    if set then set[entry] = nil end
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
    for _, set in pairs(snapshot.byAddress) do
        for entry in pairs(set) do insert(world._observers, entry) end
    end
end

return observers
