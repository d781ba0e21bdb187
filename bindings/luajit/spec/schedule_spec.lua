local tecs = require("weft")
local support = require("spec.support")

local phases, Frozen, Hit, fails = tecs.phases, support.Frozen, support.Hit, support.fails

local function idle() end

describe("a schedule", function()
    local world
    before_each(function() world = tecs.newWorld({ timestep = 1 }) end)

    it("is checked for an order that its phases contradict", function()
        world:addSystem({ name = "draw", phase = phases.Render, run = idle, after = { "move" } })
        world:addSystem({ name = "move", phase = phases.Update, run = idle })
        world:checkSchedule()
        world:addSystem({ name = "aim", phase = phases.Update, run = idle, after = { "draw" } })
        fails('"aim"', function() world:checkSchedule() end)
    end)

    it("gives each of many systems with no name its own", function()
        local runs = 0
        for i = 1, 300 do
            local name = world:addSystem({ phase = phases.Update, run = function() runs = runs + i end })
            if i > 1 then world:removeSystem(name) end
            world:addSystem({ name = "named " .. i, phase = phases.Last, run = idle })
        end
        world:update(0)
        assert.equal(1, runs)
    end)

    for name, config in pairs({
        ["a call"] = { run = function() world:set(12345, Frozen) end },
        ["a wrong argument"] = { run = function() world:set("one", Frozen) end },
        ["a run condition"] = { run = idle, runIf = function() world:set(12345, Frozen) end },
        ["a staged call"] = {
            run = function()
                for _ in world:query({}):iter() do
                    if world:spawn(tecs.Key("taken")) then break end
                end
            end,
        },
    }) do
        it("names the system and the step in the error of " .. name, function()
            world:spawn(tecs.Key("taken"))
            world:update(3)
            world:addSystem({ name = "aim", phase = phases.FixedUpdate, run = config.run, runIf = config.runIf })
            local _, message = pcall(world.update, world, 1)
            assert.equal(1, select(2, message:gsub('system "aim", step 3: ', "")), message)
            assert.matches("schedule_spec.lua:%d+: ", message)
        end)
    end

    it("leaves the program's own errors as they are", function()
        world:addSystem({ name = "aim", phase = phases.Update, run = function() error("mine", 0) end })
        assert.same({ false, "mine" }, { pcall(world.update, world, 0) })
    end)

    it("leaves one of Weft's alone once the program has added to it", function()
        local function run() error("mine: " .. select(2, pcall(world.pushState, world, "missing")), 0) end
        world:addSystem({ name = "aim", phase = phases.Update, run = run })
        assert.matches("^mine: ", select(2, pcall(world.update, world, 0)))
    end)

    it("has a state action that wakes only what the state paused", function()
        world:createState("game", { onBlur = "pause", onFocus = "restore" })
        world:createState("menu")
        world:pushState("game")
        local awake, asleep = world:spawn(), world:spawn(tecs.Paused)
        world:pushState("menu")
        assert.is_true(world:has(awake, tecs.Paused))
        world:load(world:save())
        world:popState()
        assert.same({ false, true }, { world:has(awake, tecs.Paused), world:has(asleep, tecs.Paused) })
    end)
end)

describe("many observers at one address", function()
    it("are stopped one by one by name, or together by their callback", function()
        local world, calls = tecs.newWorld(), 0
        local function count() calls = calls + 1 end
        for i = 1, 1000 do world:observe(0, Hit, count, "n" .. i) end
        for i = 1, 1000, 2 do world:stopObserving(0, Hit, "n" .. i) end
        world:emit(0, Hit, 1)
        world:stopObserving(0, Hit, count)
        assert.same({ 500, false }, { calls, world:hasObservers(0, Hit) })
    end)
end)

describe("an error in the binding's own part of a callback", function()
    it("waits until Weft has returned", function()
        local world = tecs.newWorld()
        local id = world:spawn(support.Inventory("ann"))
        local save = world:save({ blobs = { level = "one" } })
        local decode = require("weft.plain").decode
        finally(function() require("weft.plain").decode = decode end)
        require("weft.plain").decode = function() error("interrupted", 0) end
        assert.same({ false, "interrupted" }, { pcall(world.load, world, save) })
        assert.equal("ann", world:get(id, support.Inventory).owner)
        support.assertQuiet(world)
    end)
end)
