-- Gives the library that records and replays.

local ffi = require("ffi")

return require("weft.addons")({
    name = "weft_recording",
    declare = function()
        -- Its structs cannot be declared twice, and outlive a search that failed.
        if not pcall(ffi.sizeof, "weft_recording_desc") then ffi.cdef(require("weft.recording_declarations")) end
    end,
    symbol = "weft_recording_start",
    purpose = "a recording",
    otherwise = "keep past steps in checkpoints",
})
