local tecs = require("weft")
local support = require("spec.support")

local phases, runif, Frozen = tecs.phases, tecs.runif, support.Frozen

describe("a run of systems", function()
    local world, log
    before_each(function() world, log = tecs.newWorld({ timestep = 1 }), {} end)

    local function add(name, extra, action)
        local config = extra or {}
        config.name, config.phase = tostring(name), config.phase or phases.Update
        function config.run()
            log[#log + 1] = name
            if action then action() end
        end
        world:addSystem(config)
    end

    local function frame(dt)
        log = {}
        world:update(dt or 0)
        return table.concat(log, " ")
    end

    it("makes no callback, with conditions or with a pipeline of the program's", function()
        local script = [[
            local ffi = require("ffi")
            local cast = ffi.cast
            function ffi.cast(ctype, value)
                assert(type(value) ~= "function", "a callback was made")
                return cast(ctype, value)
            end
            local tecs, runs = require("weft"), 0
            local function factory(_, runPhase)
                return { update = function(_, dt) runPhase(tecs.phases.MainGroup, dt) end }
            end
            for _, world in ipairs({ tecs.newWorld(), tecs.newWorld({ pipelineFactory = factory }) }) do
                local runIf = tecs.runif.both(tecs.runif.every(2), function() return true end)
                world:addSystem({ phase = tecs.phases.Update, runIf = runIf, run = function() runs = runs + 1 end })
                for _ = 1, 1000 do world:update(1) end
            end
            io.write(runs)
        ]]
        assert.equal("1000", support.run(("luajit -e '%s'"):format(script)))
    end)

    it("keeps the order of hundreds, before and after they are compiled", function()
        local expected = {}
        for i = 1, 300 do
            add(i, { runIf = i % 7 == 0 and function() return i % 2 == 0 end or nil })
            if i % 7 ~= 0 or i % 2 == 0 then expected[#expected + 1] = i end
        end
        for _ = 1, 200 do assert.equal(table.concat(expected, " "), frame()) end
    end)

    it("runs Weft's own systems in their place among the program's", function()
        local parent = world:spawn(tecs.Transform(1, 0))
        local child = world:spawn(tecs.ChildOf(parent), tecs.RelativeTransform(1, 0))
        local function look() log[#log + 1] = world:get(child, tecs.Transform).x end
        add("move", nil, function() world:getMut(parent, tecs.Transform).x = 5 end)
        add("late", { phase = phases.PostUpdate }, look)
        add("early", { phase = phases.PostUpdate, before = { "weft.transforms" } }, look)
        assert.equal("move early 0 late 6", frame())
    end)

    it("skips a system that an earlier one removed, and runs the replacement of another in its place", function()
        add("a", nil, function()
            world:removeSystem("b")
            local function run() log[#log + 1] = "C" end
            world:addSystem({ name = "c", phase = phases.Update, replace = true, run = run })
            add("waits")
            add("last", { phase = phases.Last })
            world:removeSystem("a")
        end)
        for _, name in ipairs({ "b", "c", "d" }) do add(name) end
        assert.equal("a C d last", frame())
        assert.equal("C d waits last", frame())
    end)

    it("sees what a phase that a system ran did to the systems after it", function()
        local Manual = world:registerPhase({ name = "Manual" })
        add("inner", { phase = Manual }, function() world:removeSystem("b") end)
        add("a", nil, function() world:runPhase(Manual) end)
        add("b")
        add("c")
        assert.equal("a inner c", frame())
    end)

    it("tests a condition after the systems before it have run", function()
        world:createState("play")
        add("start", nil, function() world:pushState("play") end)
        add("playing", { runIf = runif.inState("play") })
        assert.equal("start playing", frame())
    end)

    it("leaves out a system whose condition removed it", function()
        local function leave(_, _, name)
            world:removeSystem(name)
            return true
        end
        add("plain", { runIf = leave })
        add("timed", { runIf = runif.both(leave, runif.after(0)) })
        add("stays")
        assert.equal("stays", frame())
    end)

    it("takes a function that fails in a condition for false, and goes on with the rest of it", function()
        add("a", { runIf = runif.either(function() error("mine", 0) end, runif.after(0)) })
        assert.same({ false, "mine" }, { pcall(frame) })
        assert.same({ "a" }, log)
    end)

    it("keeps the timers of a condition that has a function in the world, where a restore finds them", function()
        local function always() return true end
        add("a", { phase = phases.FixedUpdate, runIf = runif.both(runif.both(always, runif.every(2)), runif.every(2)) })
        assert.equal("", frame(3))
        local checkpoint = world:newCheckpoint():save()
        assert.equal("a", frame(1))
        checkpoint:restore()
        assert.equal("a", frame(1))
        assert.equal("", frame(3))
    end)

    it("names the system whose staged work failed, wherever it stands", function()
        world:spawn(tecs.Key("taken"))
        local query = world:query({})
        for i = 1, 20 do
            add(i, nil, i == 13 and function()
                for _ in query:iter() do
                    if world:spawn(tecs.Key("taken")) then break end
                end
            end or nil)
        end
        assert.error_matches(frame, 'system "13", step 0: ')
        assert.equal(20, #log)
    end)

    it("closes the defers of a system that fails, and not those of an earlier one", function()
        local id = world:spawn()
        add("opens", nil, function() world:defer() end)
        add("fails", nil, function()
            world:defer()
            world:set(id, Frozen)
            error("mine")
        end)
        add("looks", nil, function()
            log[#log + 1] = tostring(world:has(id, Frozen))
            world:commit()
            log[#log + 1] = tostring(world:has(id, Frozen))
        end)
        assert.error_matches(frame, "mine")
        assert.same({ "opens", "fails", "looks", "false", "true" }, log)
    end)

    it("can be started in a coroutine, and lets a system resume coroutines of its own", function()
        local counter = coroutine.wrap(function()
            for i = 1, math.huge do coroutine.yield(i) end
        end)
        add("a", nil, function() log[#log + 1] = counter() end)
        assert.equal("a 1", coroutine.wrap(frame)())
    end)

    it("ends, and leaves the world usable, when the stack overflows at any point of it", function()
        add("a", { runIf = function() return true end })
        local function recurse()
            world:update(0)
            return 1 + recurse()
        end
        local function pad(frames, ...)
            if frames > 0 then return 1 + pad(frames - 1, ...) end
            return 1 + recurse()
        end
        for frames = 0, 5 do
            assert.error_matches(function() pad(frames) end, "overflow")
            assert.equal("a", frame())
            support.assertQuiet(world)
        end
    end)

    it("lets go of the function of a system that was removed", function()
        local held = setmetatable({}, { __mode = "v" })
        do
            local captured = {}
            held[1] = captured
            -- Not through `add`, whose wrapper may be compiled with the action as a constant, and so keep it.
            world:addSystem({ name = "a", phase = phases.Update, run = function() return captured end })
        end
        for _ = 1, 1000 do frame() end
        world:removeSystem("a")
        support.collectAll()
        assert.is_nil(held[1])
    end)

    it("does not keep a world alive through systems that were compiled", function()
        local held = setmetatable({}, { __mode = "v" })
        local function play()
            local played = tecs.newWorld()
            for _ = 1, 40 do played:addSystem({ phase = phases.Update, run = function() return played end }) end
            for _ = 1, 1000 do played:update(0) end
            held[1] = played
        end
        play()
        support.collectAll()
        assert.is_nil(held[1])
    end)
end)
