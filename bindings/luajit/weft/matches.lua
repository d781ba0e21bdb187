-- A query's matches as an array, for work that Lua does on each: it opens no scope, and `changed` plays no part.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local check = require("weft.errors").check

local IDS = ffi.typeof("int64_t[?]")

---@class weft.Matches
---@field call string what an error is to name
---@field ids? ffi.cdata* in loop order, from 0
---@field room integer

local matches = {}

---@param call string
---@return weft.Matches
function matches.new(call)
    return { call = call, room = 0 }
end

---Fills the array, which is replaced by a longer one if they do not fit.
---@param into weft.Matches
---@param world weft.World
---@param query ffi.cdata*
---@return integer count
function matches.list(into, world, query)
    local count = calls.guarded(world, C.weft_lua_list_matches_, query, into.call, into.ids, into.room)
    check()
    if count <= into.room then return count end
    into.ids, into.room = IDS(2 * count), 2 * count
    return matches.list(into, world, query)
end

return matches
