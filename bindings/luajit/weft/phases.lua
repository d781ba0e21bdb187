-- The built-in phases and groups.

local C = require("weft.library")

---A built-in phase, or a table that `world:registerPhase` was given.
---@class weft.Phase
---@field name string
---@field parent? weft.Phase last under this one
---@field before? weft.Phase
---@field after? weft.Phase
---@field _builtin? integer

---@type table<string, weft.Phase>
local phases = {}

for name in ([[
    StartupGroup PreStartup Startup PostStartup
    MainGroup First PreUpdate Update PostUpdate Last
    FixedGroup FixedFirst FixedPreUpdate FixedUpdate FixedPostUpdate FixedLast
    RenderGroup RenderFirst PreRender Render PostRender RenderLast
    ShutdownGroup PreShutdown Shutdown PostShutdown
]]):gmatch("%S+") do
    phases[name] = { name = name, _builtin = C["WEFT_PHASE" .. name:gsub("%u", "_%0"):upper()] }
end

return phases
