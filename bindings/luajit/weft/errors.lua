-- Errors. The first to happen during a C call, whether Weft's or a callback's, waits here until that call returns.

local ffi = require("ffi")

---@class weft.Failure
---@field message? string a sentence that still needs the caller's line
---@field thrown? any what a callback threw
---@field moment? string the system and the step in which one of Weft's or the binding's errors arose
---@field settle? fun(): weft.Failure? makes this a stand-in, which hides Weft's errors until it is taken

local errors = {}

---Where every world's handler keeps its error.
local kept = ffi.new("weft_kept_error")
errors.kept = kept

---A code that is not Weft's: the error is in `waiting`.
local HELD_IN_LUA = -1

---@type weft.Failure?
local waiting

---What `fail` raised last.
---@type string?
local raised

local MODULE = debug.getinfo(1, "S").source:gsub("[/\\.]errors[^/\\]*$", "")

---@param source string
---@return boolean
local function isBinding(source)
    return source == "=[C]" or source == "=weft" or source == MODULE .. ".lua"
        or source:sub(1, #MODULE) == MODULE and source:find("^[/\\.][%a_./\\]+$", #MODULE + 1) ~= nil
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
    raised = select(2, pcall(error, format:format(...), level + 1))
    error(raised, 0)
end

---@param system string
---@param step ffi.cdata*
---@return string
local function momentOf(system, step)
    return ('system "%s", step %.0f: '):format(system, tonumber(step))
end

---Weft's message, without advice that is only for C.
---@return string
local function keptMessage()
    return (ffi.string(kept.message):gsub(", or call weft_world_recover .*", "")
        :gsub("read it as JSON", "give it to newPrefab as json or jsonFile, or convert it with the weft command"))
end

---Removes the error that is waiting.
---@return weft.Failure?
function errors.take()
    if kept.code == 0 then return nil end
    local failure = waiting or {
        message = keptMessage(),
        moment = kept.system[0] ~= 0 and momentOf(ffi.string(kept.system), kept.step) or nil,
    }
    kept.code, waiting = 0, nil
    if failure.settle then return failure.settle() end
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

---Notes where an error that ended a system's function arose, if it is the one waiting and not the program's own.
---@param thrown any
---@param system string
---@param step ffi.cdata*
function errors.blame(thrown, system, step)
    if raised and thrown == raised and waiting and waiting.thrown == thrown and not waiting.moment then
        waiting.moment = momentOf(system, step)
    end
end

---A failure as part of another message.
---@param failure weft.Failure
---@return string
function errors.describe(failure)
    return (failure.moment or "") .. (failure.message or tostring(failure.thrown))
end

---@param withMoment boolean
local function raise(withMoment)
    local failure = errors.take() --[[@as weft.Failure]]
    local moment = withMoment and failure.moment
    if failure.message then errors.fail("%s%s", moment or "", failure.message) end
    error(moment and moment .. failure.thrown or failure.thrown, 0)
end

---Raises the error that is waiting, if there is one. Follows every C call that can report.
function errors.check()
    if kept.code ~= 0 then raise(false) end
end

---The same after a call that runs systems: the error starts with the system and the step.
function errors.checkSystems()
    if kept.code ~= 0 then raise(true) end
end

return errors
