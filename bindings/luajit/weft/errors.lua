-- Errors. The first to happen during a C call, whether Weft's or a callback's, waits here until that call returns.

local ffi = require("ffi")

---@class weft.Failure
---@field message? string a sentence that still needs the caller's line
---@field thrown? any what a callback threw

local errors = {}

---Where every world's handler keeps its error.
local kept = ffi.new("weft_kept_error")
errors.kept = kept

---A code that is not Weft's: the error is in `waiting`.
local HELD_IN_LUA = -1

---@type weft.Failure?
local waiting

local MODULE = debug.getinfo(1, "S").source:gsub("[/\\.]errors.*$", "")

---@param source string
---@return boolean
local function isBinding(source)
    return source == "=[C]" or source == "=weft" or source == MODULE .. ".lua"
        or source:sub(1, #MODULE) == MODULE and source:find("^[/\\.][%a.]+$", #MODULE + 1) ~= nil
end

---Raises an error at the nearest line outside the binding.
---@param format string
---@param ... any
function errors.fail(format, ...)
    local level = 2
    while true do
        local frame = debug.getinfo(level, "S")
        if not frame or not isBinding(frame.source) then break end
        level = level + 1
    end
    error(format:format(...), level)
end

---Removes the error that is waiting.
---@return weft.Failure?
function errors.take()
    if kept.code == 0 then return nil end
    local failure = waiting or { message = ffi.string(kept.message) }
    kept.code, waiting = 0, nil
    return failure
end

---Makes an error wait, in place of any that happened since.
---@param failure weft.Failure?
function errors.put(failure)
    if failure then kept.code, waiting = HELD_IN_LUA, failure end
end

---Makes an error wait, unless an earlier one does.
---@param failure weft.Failure
function errors.add(failure)
    if kept.code == 0 then errors.put(failure) end
end

local function raise()
    local failure = errors.take() --[[@as weft.Failure]]
    if failure.message then errors.fail("%s", failure.message) end
    error(failure.thrown, 0)
end

---Raises the error that is waiting, if there is one. Follows every C call that can report.
function errors.check()
    if kept.code ~= 0 then raise() end
end

return errors
