-- Fireworks: rockets rise and burst into sparks that fall and fade. The show is then rewound and played again.
-- From this folder, after `make` in the project's: luajit example.lua

local tecs = require("weft")
local TTL, phases = tecs.builtins.TTL, tecs.phases

local VECTOR = { { "x", "float" }, { "y", "float" } }
local Position = tecs.newFFIComponent({ name = "Position", container = {}, fields = VECTOR })
local Velocity = tecs.newFFIComponent({ name = "Velocity", container = {}, fields = VECTOR, requires = { Position } })
local Shell = tecs.newComponent({ name = "Shell", fields = { "color", "sparks" }, defaults = { "white", 200 } })
local Burst = tecs.newEvent({ name = "Burst", fields = { "color", "height" } })

local GRAVITY = 30
local COLORS = { "red", "green", "gold" }

---@param world weft.World
local function flight(world)
    local flying = world:query({ include = { Position, Velocity }, type = "logic" })
    world:addSystem({
        name = "fly",
        phase = phases.FixedUpdate,
        run = function(dt)
            for archetype, length in flying:iter() do
                local positions, velocities = archetype:getMut(Position), archetype:getMut(Velocity)
                for row = 1, length do
                    local position, velocity = positions[row], velocities[row]
                    velocity.y = velocity.y - GRAVITY * dt
                    position.x, position.y = position.x + velocity.x * dt, position.y + velocity.y * dt
                end
            end
        end,
    })
end

---@param world weft.World
---@param count integer
---@param height number
local function scatter(world, count, height)
    world:batchSpawn(count, { Velocity, TTL }, function(archetype, firstRow, lastRow)
        local positions, velocities = archetype:getMut(Position), archetype:getMut(Velocity)
        local lives = archetype:getMut(TTL)
        for row = firstRow, lastRow do
            positions[row].y = height
            velocities[row] = Velocity(world:random(-20, 20), world:random(-20, 20))
            lives[row].remaining = 1 + world:random()
        end
    end)
end

---@param world weft.World
local function rockets(world)
    world:addSystem({
        name = "launch",
        phase = phases.FixedUpdate,
        runIf = tecs.runif.every(0.75, 0.25),
        run = function() world:spawn(Velocity(0, world:random(40, 60)), Shell(COLORS[world:random(#COLORS)])) end,
    })

    local shells = world:query({ include = { Shell, Velocity } })
    world:addSystem({
        name = "burst",
        phase = phases.FixedUpdate,
        after = { "fly" },
        run = function()
            -- The despawn and the batch are staged, and applied when the loop ends.
            for archetype, length, entities in shells:iter() do
                for row = 1, length do
                    if archetype:get(Velocity)[row].y <= 0 then
                        local shell, height = archetype:get(Shell)[row], archetype:get(Position)[row].y
                        world:emit(0, Burst, shell.color, height)
                        scatter(world, shell.sparks, height)
                        world:despawn(entities[row])
                    end
                end
            end
        end,
    })
end

local world = tecs.newWorld({ seed = 5 })
world:addPlugin(flight)
world:addPlugin(rockets)
world:observe(0, Burst, function(burst) print(("a %s shell bursts at %.1f m"):format(burst.color, burst.height)) end)

---@return string hash
local function play()
    for _ = 1, 300 do world:update(1 / 60) end
    print(("%d entities in the sky, hash %s"):format(world:getStats().entities, world:hash()))
    return world:hash()
end

local start = world:newCheckpoint():save()
local first = play()
start:restore()
print("rewound")
assert(play() == first, "the second show differs from the first")
