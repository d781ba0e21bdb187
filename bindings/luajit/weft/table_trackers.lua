-- Tracking a type whose values are Lua tables. Weft sees only their boxes, which say nothing of what is in them. So it
-- lists the matches, and each one's table is compared here with a copy.

local boxes = require("weft.boxes")
local matches = require("weft.matches")
local plain = require("weft.plain")

---@class weft.TableTracker
---@field container weft.Component
---@field matches weft.Matches
---@field copies table<weft.Entity, table>
---@field seen table<weft.Entity, integer> the last poll that found each of those
---@field polls integer
---@field members weft.Entity[] that have a copy, in the order of the last poll
---@field memberCount integer
---@field spare weft.Entity[] takes the place of `members`
---@field changed weft.Entity[] those that came or changed
---@field before (table|false)[] for each of them
---@field now table[] likewise
---@field changedCount integer
---@field left weft.Entity[]
---@field last table[] the value that each of them had
---@field leftCount integer

local tableTrackers = {}

---@param info weft.TypeInfo
---@return weft.TableTracker
function tableTrackers.new(info)
    return {
        container = info.container, matches = matches.new("weft_tracker_poll"), copies = {}, seen = {}, polls = 0,
        members = {}, memberCount = 0, spare = {},
        changed = {}, before = {}, now = {}, changedCount = 0,
        left = {}, last = {}, leftCount = 0,
    }
end

---Lets go of the last poll's values.
---@param tracker weft.TableTracker
local function forgetChanges(tracker)
    for i = 1, tracker.changedCount do tracker.before[i], tracker.now[i] = false, false end
    for i = 1, tracker.leftCount do tracker.last[i] = false end
    tracker.changedCount, tracker.leftCount = 0, 0
end

---Lists those that came or changed, and all that match in `spare`. The copies stay as they are, in case this fails.
---@param tracker weft.TableTracker
---@param world weft.World
---@param query ffi.cdata*
---@return integer count in `spare`
local function compare(tracker, world, query)
    local count, found = matches.list(tracker.matches, world, query), 0
    local ids, copies, seen = tracker.matches.ids, tracker.copies, tracker.seen
    for i = 0, count - 1 do
        local id = tonumber(ids[i])
        local value, copy = world:get(id, tracker.container), copies[id]
        if value then
            found = found + 1
            tracker.spare[found], seen[id] = id, tracker.polls
            if not (copy and plain.haveSameFields(copy, value)) then
                local at = tracker.changedCount + 1
                tracker.changed[at], tracker.before[at], tracker.now[at] = id, copy or false, boxes.copy(value)
                tracker.changedCount = at
            end
        end
    end
    return found
end

---Lists those that left, and drops their copies.
---@param tracker weft.TableTracker
local function findLeavers(tracker)
    local members, copies, seen = tracker.members, tracker.copies, tracker.seen
    for i = 1, tracker.memberCount do
        local id = members[i]
        if seen[id] ~= tracker.polls then
            local at = tracker.leftCount + 1
            tracker.left[at], tracker.last[at], tracker.leftCount = id, copies[id], at
            copies[id], seen[id] = nil, nil
        end
    end
end

---@param tracker weft.TableTracker
---@param world weft.World
---@param query ffi.cdata*
---@return integer count of changes
function tableTrackers.poll(tracker, world, query)
    forgetChanges(tracker)
    tracker.polls = tracker.polls + 1
    local found = compare(tracker, world, query)
    findLeavers(tracker)
    for i = 1, tracker.changedCount do tracker.copies[tracker.changed[i]] = tracker.now[i] end
    tracker.members, tracker.spare, tracker.memberCount = tracker.spare, tracker.members, found
    return tracker.leftCount + tracker.changedCount
end

---@param tracker weft.TableTracker
---@param index integer of one that the last poll found
---@return weft.Entity entity
---@return table? before
---@return table? now
function tableTrackers.change(tracker, index)
    if index <= tracker.leftCount then return tracker.left[index], tracker.last[index], nil end
    index = index - tracker.leftCount
    return tracker.changed[index], tracker.before[index] or nil, tracker.now[index]
end

return tableTrackers
