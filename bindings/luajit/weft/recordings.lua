-- Recordings: every past step of a game, to go back to and to search.

local ffi = require("ffi")
local C = require("weft.library")
local callbacks = require("weft.callbacks")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local handles = require("weft.handles")
local histories = require("weft.histories")
local hosts = require("weft.recording_host")
local library = require("weft.recording_library")
local recordedInputs = require("weft.recorded_inputs")
local replays = require("weft.replays")
local saving = require("weft.saving")

local check = errors.check

local MAX_INTEGER = 2 ^ 53

---@class weft.World
local World = require("weft.world")

---@class weft.Recording
---@field _c ffi.cdata*
---@field _host weft.Host
---@field _stop ffi.cdata*|false a weft_kept_error, for the error that stops one which was started
---@field _onStop fun(message: string)|false until it has been called
local Recording = {}
Recording.__index = Recording

---@class weft.RecordingOptions
---@field inputs? (weft.Key|string)[] keys of `world.resources` that the game sets before each step
---@field path? string a file to create or replace; without one it is in memory only
---@field keyframeSteps? integer each step that is a multiple of this gets a keyframe; 120
---@field maxBytes? integer in memory, past which the oldest steps go; 256 MiB
---@field onStop? fun(message: string) hears of an error that stops the recording; by default stderr does

---@class weft.SearchOptions
---@field first? integer the step to start from; the recording's first
---@field last? integer the step to end at; the recording's last
---@field ignoreErrors? boolean the errors of replayed systems are not raised

---@class weft.HistoryOptions: weft.SearchOptions
---@field field? string only changes of this field count

local checkStart = convert.options("startRecording", "inputs path keyframeSteps maxBytes onStop")
local checkOpen = convert.options("openRecording", "inputs")
local checkSearch = convert.options("a search", "first last ignoreErrors")
local checkHistory = convert.options("history", "first last ignoreErrors field")

---@param message string
local function printStop(message)
    io.stderr:write(message, "\n")
end

---Records every fixed step from now on. The world keeps the recording until it is closed.
---@param options? weft.RecordingOptions
---@return weft.Recording
function World:startRecording(options)
    options = checkStart(options or {})
    local start, desc, stop = library().weft_recording_start, ffi.new("weft_recording_desc"), ffi.new("weft_kept_error")
    local onStop = convert.optional(options.onStop, "function", "onStop") or printStop
    if options.path ~= nil then desc.path = convert.text(options.path, "the path") end
    if options.keyframeSteps ~= nil then
        desc.keyframe_steps = convert.count(options.keyframeSteps, "keyframeSteps", 1)
    end
    if options.maxBytes ~= nil then
        local most = ffi.abi("64bit") and MAX_INTEGER or 2 ^ 32 - 1
        desc.max_bytes = convert.integer(options.maxBytes, "maxBytes", 1, most)
    end
    -- Lua can write through any reference or table that it holds.
    desc.unmarked_writes = true
    desc.on_stop.report, desc.on_stop.ctx = C.weft_error_keep, stop
    local host = hosts.create(self, options.inputs, desc.host)
    self:_reclaimLoops()
    self:_keepSchedule()
    local pointer = calls.interpreted(start, self._c, desc)
    errors.put(host.failure)
    check()
    self._recorder = setmetatable({ _c = pointer, _host = host, _stop = stop, _onStop = onStop }, Recording)
    self._runHooks, self._outliving.stop = self._runHooks + 1, stop
    return handles.adopt(self, self._recorder)
end

---Opens a file, which is checked whole and never changed. The world stays as it is until a seek.
---@param path string
---@param options? { inputs?: (weft.Key|string)[] } as they were when it was recorded
---@return weft.Recording
function World:openRecording(path, options)
    local keys, recordings = checkOpen(options or {}).inputs, library()
    local desc = ffi.new("weft_recording_open_desc")
    local host = hosts.create(self, keys, desc.host)
    local pointer = recordings.weft_recording_open_with(self._c, convert.text(path, "the path"), desc)
    check()
    local recording = { _c = handles.own(self, pointer, recordings.weft_recording_close), _host = host }
    recording._stop, recording._onStop = false, false
    return handles.adopt(self, setmetatable(recording, Recording))
end

---Whether what runs now has happened before, so that a game should play no sound for it.
---@return boolean
function World:isReplaying()
    return C.weft_is_replaying(self._c)
end

---The same for the recording's world.
---@return boolean
function Recording:isReplaying()
    return library().weft_recording_is_replaying(self._c)
end

---@param recording weft.Recording
---@return string? message of the error that has stopped it
local function stopOf(recording)
    local stop = recording._stop
    return stop and stop.code ~= 0 and ffi.string(stop.message) or nil
end

---Follows each call in which the recording may have stopped. By then `onStop` is free to close it. Raises nothing.
function Recording:_tellOfStop()
    local onStop = self._onStop
    if not onStop or self._stop.code == 0 or C.weft_is_replaying(self._host.world._c) then return end
    self._onStop = false
    callbacks.run(self._host.world, onStop, stopOf(self))
end

---Finishes the file and frees the recording. The world's end does so too.
---@return true? ok nil if an error had stopped it
---@return string? message of that error
function Recording:close()
    local pointer, world = self._c, self._host.world
    if library().weft_recording_close(pointer) == C.WEFT_ERROR_STATE and errors.kept.code ~= 0 then check() end
    local failure = errors.take()
    local message = stopOf(self) or failure and failure.message
    ffi.gc(pointer, nil)
    if world._recorder == self then world._recorder, world._runHooks = false, world._runHooks - 1 end
    handles.revoke(self, "this recording was closed")
    if message then return nil, message end
    return true
end

---The steps that it has. Both can be sought.
---@return integer first
---@return integer last
function Recording:getSteps()
    local steps = library().weft_recording_steps(self._c)
    return tonumber(steps.first), tonumber(steps.last)
end

---@param step any
---@param what? string
---@return integer
local function expectStep(step, what)
    return convert.integer(step, what or "the step", 0, MAX_INTEGER)
end

---Puts the world and its inputs at a step, by a load and a replay. The first error of a replayed system is raised once
---it is there.
---@param step integer
function Recording:seek(step)
    replays.seek(self, expectStep(step))
    self:_tellOfStop()
    errors.checkSystems()
end

---@param recording weft.Recording
---@param options weft.SearchOptions
---@param visit fun(step: integer, system: string?): any
local function search(recording, options, visit)
    local first, last = expectStep(options.first or 0, "first"), expectStep(options.last or MAX_INTEGER, "last")
    if first > last then errors.fail("first is %.0f, which is after last; swap them", first) end
    convert.optional(options.ignoreErrors, "boolean", "ignoreErrors")
    -- To the library a last step of 0 is the recording's. The world at step 0 is one moment, and no step is run.
    replays.scan(recording, options, last > 0 and visit or function(step)
        if step == 0 then visit(step) end
        return false
    end)
    recording:_tellOfStop()
    errors.checkSystems()
end

---Replays steps, and calls `visit` at the start, before each step once its inputs are set, after each system and at
---the end. It then leaves the world as it found it, though references and tables from `get` are no longer good.
---@param visit fun(world: weft.World, step: integer, system: string?): boolean? may only read; false ends the scan
---@param options? weft.SearchOptions
function Recording:scan(visit, options)
    local world = self._host.world
    convert.expect(visit, "function", "the visit")
    search(self, checkSearch(options or {}), function(step, system) return visit(world, step, system) end)
end

---A scan for the first moment after which a test holds.
---@param test fun(world: weft.World): any may only read
---@param options? weft.SearchOptions
---@return integer? step nil if there is none
---@return string? system nil between steps
function Recording:find(test, options)
    local world, foundStep, foundSystem = self._host.world, nil, nil
    convert.expect(test, "function", "the test")
    search(self, checkSearch(options or {}), function(step, system)
        if test(world) then foundStep, foundSystem = step, system end
        return not foundStep
    end)
    return foundStep, foundSystem
end

---A scan that lists each change to one value, and its coming and going. A write of the same value is no change.
---@param id weft.Entity
---@param component weft.Component or an edge, for the one with that target
---@param options? weft.HistoryOptions
---@return weft.Change[]
function Recording:history(id, component, options)
    local field = convert.optional(checkHistory(options or {}).field, "string", "field")
    local visit, changes = histories.follow(self._host.world, id, component, field)
    search(self, options or {}, visit)
    return changes
end

---@class weft.RecordingInfo
---@field timestep number
---@field keyframeSteps integer
---@field bytes integer that its steps and keyframes take in memory
---@field fileBytes integer 0 without a file
---@field isCut boolean the file that was opened ends in the middle of a record
---@field stoppedBy? string the error that has stopped it

---@return weft.RecordingInfo
function Recording:getInfo()
    local info = library().weft_recording_describe(self._c)
    return {
        timestep = info.timestep, keyframeSteps = info.keyframe_steps, bytes = tonumber(info.bytes),
        fileBytes = tonumber(info.file_bytes), isCut = info.is_cut,
        stoppedBy = info.stopped_by ~= nil and ffi.string(info.stopped_by) or nil,
    }
end

---@class weft.StepInfo
---@field hash? string as `world:hash` gave it; nil if the step that led here never ended
---@field hasKeyframe boolean
---@field wasChanged boolean by more than the inputs, before the next step ran

---@param step integer
---@return weft.StepInfo? nil if the recording does not have it
function Recording:getStepInfo(step)
    local info = ffi.new("weft_step_info")
    if not library().weft_recording_describe_step(self._c, expectStep(step), info) then return nil end
    local hash = info.has_hash and bit.tohex(info.hash) or nil
    return { hash = hash, hasKeyframe = info.has_keyframe, wasChanged = info.was_changed }
end

---@param recording weft.Recording
---@param give ffi.cdata*
---@param step any
---@return string
local function takeSave(recording, give, step)
    local bytes = ffi.new("weft_bytes")
    give(recording._c, expectStep(step), bytes)
    check()
    return saving.takeBytes(recording._host.world, bytes)
end

---A step's keyframe, which `world:load` takes. If it has none, the error names the nearest.
---@param step integer
---@return string save
function Recording:getKeyframe(step)
    return takeSave(self, library().weft_recording_keyframe, step)
end

---The inputs that were set at a step, for the next. The last step has none.
---@param step integer
---@return table<weft.Key|string, any> values by key
function Recording:getInputs(step)
    local bytes, host = takeSave(self, library().weft_recording_step_inputs, step), self._host
    return recordedInputs.fromBlobs(host.world, host.inputs, hosts.blobsOf(host.world, bytes))
end
