local tecs = require("weft.tecs")
local support = require("spec.support")

local phases, runif = tecs.phases, tecs.runif

describe("the schedule of weft.tecs", function()
    local world, log
    before_each(function() world, log = tecs.newWorld({ timestep = 1 }), {} end)

    local function add(name, phase, extra, action)
        local config = extra or {}
        config.name, config.phase = name, phase
        function config.run(dt)
            log[#log + 1] = name
            if action then action(dt) end
        end
        world:addSystem(config)
    end

    local function after(method, ...)
        log = {}
        world[method](world, ...)
        return table.concat(log, " ")
    end

    local function frame(dt)
        return after("update", dt or 0)
    end

    describe("orders systems", function()
        it("by holding back those that must wait", function()
            add("b", phases.Update)
            add("c", phases.Update)
            add("a", phases.Update, { before = { "b", "a", "missing" } })
            assert.equal("c a b", frame())
            add("first", phases.Update, { before = { "c" } })
            assert.equal("a b first c", frame())
        end)

        it("by any number of names", function()
            local names = {}
            for i = 1, 40 do names[i] = "s" .. i end
            add("last", phases.Update, { after = names })
            for _, name in ipairs(names) do add(name, phases.Update) end
            assert.equal(table.concat(names, " ") .. " last", frame())
        end)

        it("around the one that places children", function()
            local child = world:spawn(tecs.builtins.ChildOf(world:spawn(tecs.builtins.Transform(5, 0))),
                tecs.builtins.RelativeTransform(1, 0))
            local function look() log[#log + 1] = world:get(child, tecs.builtins.Transform).x end
            add("late", phases.PostUpdate, { after = { "RelativeTransform" } }, look)
            add("early", phases.PostUpdate, { before = { "RelativeTransform" } }, look)
            assert.equal("early 0 late 6", frame())
        end)

        it("unless they form a cycle, which stops each update until it is broken", function()
            add("a", phases.Update, { after = { "b" } })
            add("b", phases.Update, { after = { "a" } })
            for _ = 1, 2 do assert.error_matches(frame, "[Cc]ycle") end
            world:removeSystem("b")
            assert.equal("a", frame())
        end)
    end)

    it("takes a config with keys of the program's, and names one that has no name", function()
        local config = { phase = phases.Update, run = function() log[#log + 1] = "ran" end, note = 1, runIf = false }
        world:addSystem(config)
        assert.equal("ran", frame())
        world:removeSystem(config.name)
        assert.equal("", frame())
    end)

    it("refuses a name twice, an unknown name, a group and a phase that is not registered", function()
        add("a", phases.Update)
        assert.error_matches(function() add("a", phases.Last) end, "already exists")
        assert.error_matches(function() world:removeSystem("b") end, "not found")
        assert.has_error(function() add("b", phases.RenderGroup) end)
        assert.has_error(function() add("b", { name = "Loose" }) end)
        assert.has_error(function() world:addSystem({ phase = phases.Update }) end)
        assert.equal("a", frame())
    end)

    it("counts its own three systems with the program's", function()
        assert.equal(3, world:getStats().systems)
        add("a", phases.Update)
        world:removeSystem("RelativeTransform")
        world:removeSystem("ttl")
        frame(1)
        assert.equal(2, world:getStats().systems)
    end)

    it("finishes a frame as it began, whatever its systems add, remove or switch", function()
        add("a", phases.First, { runIf = runif.after(0) }, function()
            world:removeSystem("b")
            add("new", phases.Last)
            world:disablePhase(phases.Render)
        end)
        add("b", phases.Update)
        add("draw", phases.Render)
        assert.equal("a b draw", frame())
        assert.equal("new", frame())
    end)

    describe("has conditions", function()
        it("of which `after` removes its system, and so frees the name", function()
            add("once", phases.FixedUpdate, { runIf = runif.after(2) })
            assert.equal("", frame(1))
            assert.equal("once", frame(3))
            add("once", phases.Update)
            assert.equal("once", frame(1))
        end)

        it("of which `every` makes up for a long frame", function()
            add("x", phases.Update, { runIf = runif.every(1) })
            assert.same({ "x", "x", "x", "", "x" }, { frame(3.5), frame(), frame(), frame(), frame(0.5) })
        end)

        it("of which `every` takes a jitter above its interval, and keeps a hundredth of that", function()
            math.randomseed(3)
            local test, shortest, longest = runif.every(1, 3), math.huge, 0
            for _ = 1, 50 do
                local calls = 1
                while not test(0.0025) do calls = calls + 1 end
                shortest, longest = math.min(shortest, calls), math.max(longest, calls)
            end
            assert.is_true(shortest >= 3 and shortest <= 5, shortest)
            assert.is_true(longest > 800 and longest <= 1601, longest)
        end)

        it("that are functions with timers of their own", function()
            world:createState("play")
            local cooled, playing = runif.cooldown(2), runif.inState("play")
            assert.same({ true, false, true }, { cooled(0, world, "a"), cooled(1, world, "a"), cooled(1, world, "a") })
            local either = runif.either(runif.both(playing, runif.every(2)), runif.negate(playing))
            add("x", phases.Update, { runIf = function(...) return either(...) end })
            assert.equal("x", frame(1))
            world:pushState("play")
            assert.same({ "", "x" }, { frame(1), frame(1) })
        end)
    end)

    describe("switches phases", function()
        it("on under a group that is off", function()
            add("pre", phases.PreRender)
            add("render", phases.Render)
            add("update", phases.Update)
            world:disablePhase(phases.MainGroup)
            assert.equal("", frame())
            world:enablePhase(phases.Render)
            assert.equal("render", frame())
            world:enablePhase(phases.AllGroups)
            assert.equal("update pre render", frame())
        end)

        it("while fixed time goes on passing", function()
            add("step", phases.FixedUpdate)
            world:disablePhase(phases.FixedUpdateGroup)
            assert.equal("", frame(2.75))
            assert.same({ 0.75, 1 }, { world.pipeline.fixedAccumulator, world.pipeline.fixedTimestep })
            world:enablePhase(phases.FixedUpdateGroup)
            assert.equal("step", frame(0.25))
        end)

        it("at once during the startup", function()
            add("pre", phases.PreStartup, nil, function() world:disablePhase(phases.Startup) end)
            add("startup", phases.Startup)
            add("post", phases.PostStartup)
            add("down", phases.Shutdown)
            assert.same({ "pre post", "down" }, { after("startup"), after("shutdown") })
        end)
    end)

    it("takes at most ten fixed steps in a frame", function()
        add("x", phases.FixedUpdate)
        assert.equal(("x "):rep(9) .. "x", frame(50))
    end)

    describe("runs alone", function()
        it("a bare table that was registered, which gets the next position", function()
            local phase, count = {}, #phases.index
            world:registerPhase(phase)
            world:registerPhase(phase)
            assert.same({ count + 1, count + 1 }, { phase.position, #phases.index })
            assert.equal(phase, phases.index[phase.position])
            add("mine", phase)
            assert.same({ "", "mine" }, { frame(1), after("runPhase", phase) })
            world:disablePhase(phase)
            assert.equal("", after("runPhase", phase))
        end)

        it("Draw, from a system, with what that system has just added", function()
            world:registerPhase(phases.Draw)
            add("render", phases.Render, { runIf = runif.after(0) }, function()
                add("draw", phases.Draw)
                add("added", phases.Render, { before = { "rest" } })
                world:runPhase(phases.Draw, 0)
            end)
            add("rest", phases.Render)
            assert.same({ "render draw rest", "added rest" }, { frame(), frame() })
        end)

        it("a phase that a system registered earlier in the startup", function()
            local phase = { name = "Late" }
            add("register", phases.PreStartup, nil, function()
                world:registerPhase(phase)
                add("late", phase)
            end)
            add("use", phases.Startup, nil, function() world:runPhase(phase) end)
            assert.equal("register use late", after("startup"))
        end)

        it("the phases of a group once each, with the dt that it is given", function()
            add("first", phases.FixedFirst, nil, function(dt) log[#log + 1] = dt end)
            add("last", phases.FixedLast)
            add("update", phases.Update)
            assert.equal("first 7 last", after("runPhase", phases.FixedUpdateGroup, 7))
            assert.equal("update", after("runPhase", phases.MainGroup, 7))
            assert.equal("update last", after("runPhase", { children = { phases.Update, phases.FixedLast } }))
        end)
    end)

    describe("can be the program's own", function()
        local pipeline, configs
        before_each(function()
            configs = {}
            world = tecs.newWorld({
                timestep = 0.5,
                pipelineFactory = function(timestep)
                    pipeline = { count = 77, timestep = timestep }
                    for name in ("update run removeSystem enablePhase disablePhase registerPhase"):gmatch("%S+") do
                        pipeline[name] = function(_, ...) log[#log + 1] = { name, ... } end
                    end
                    function pipeline.addSystem(_, config) configs[config.name] = config end
                    return pipeline
                end,
            })
        end)

        it("and gets every call", function()
            local config, phase = { name = "a" }, {}
            world:addSystem(config)
            world:removeSystem("a")
            world:registerPhase(phase)
            world:disablePhase(phase)
            world:enablePhase(phase)
            world:startup()
            world:update(2)
            world:runPhase(phase)
            world:shutdown()
            local expected = {
                { "removeSystem", "a" }, { "registerPhase", phase }, { "disablePhase", phase },
                { "enablePhase", phase }, { "run", phases.StartupGroup, 0, world }, { "update", 2, world },
                { "run", phase, 0, world }, { "run", phases.ShutdownGroup, 0, world },
            }
            assert.equal(#expected, #log)
            for i, call in ipairs(expected) do
                for j = 1, 4 do assert.equal(call[j], log[i][j]) end
            end
            assert.equal(config, configs.a)
            assert.same({ 0.5, 77 }, { pipeline.timestep, world:getStats().systems })
        end)

        it("and is given built-in systems that work, between a commit and the end of the frame", function()
            local builtins = tecs.builtins
            world:defer()
            local doomed, parent = world:spawn(builtins.TTL(1)), world:spawn(builtins.Transform(5, 0))
            local child = world:spawn(builtins.ChildOf(parent), builtins.RelativeTransform(1, 0))
            function pipeline.update(_, dt)
                assert.is_true(world:isAlive(doomed))
                assert.is_not_nil(world:dirtyArchetypes()())
                configs.ttl.run(dt, world)
                configs.RelativeTransform.run(dt, world)
            end
            world:update(2)
            assert.same({ false, 6 }, { world:isAlive(doomed), world:get(child, builtins.Transform).x })
            assert.is_nil(world:dirtyArchetypes()())
        end)
    end)

    it("makes no garbage in a steady frame", function()
        local runs = 0
        for _, phase in ipairs({ phases.First, phases.FixedUpdate, phases.Render }) do
            world:addSystem({ phase = phase, runIf = runif.every(1), run = function() runs = runs + 1 end })
        end
        local garbage = support.garbageOf(function()
            runs = 0
            for _ = 1, 1000 do world:update(1) end
        end)
        assert.same({ 0, 3000 }, { garbage, runs })
    end)

    describe("keeps of Weft's", function()
        it("steps, frames without steps and the sync test", function()
            add("a", phases.FixedUpdate)
            assert.equal("a", after("step"))
            add("b", phases.Update)
            assert.equal("b", after("updateFrame", 5))
            add("c", phases.FixedLast)
            assert.equal("a c a c", after("syncTest"))
        end)

        it("the replacing of a system in its place", function()
            for _, name in ipairs({ "a", "b", "c" }) do add(name, phases.Update) end
            frame()
            add("b", phases.Update, { replace = true }, function() log[#log + 1] = "again" end)
            assert.equal("a b again c", frame())
        end)

        it("the check for an order that the phases contradict", function()
            add("draw", phases.Render)
            add("aim", phases.Update, { after = { "draw" } })
            assert.error_matches(function() world:checkSchedule() end, '"aim"')
        end)

        it("the refusal to run a phase in the run that registered it", function()
            local phase = { name = "Sudden" }
            add("a", phases.Update, { runIf = runif.after(0) }, function()
                add("sudden", world:registerPhase(phase))
                world:runPhase(phase)
            end)
            assert.error_matches(frame, "Sudden.*was registered by a system")
            assert.equal("sudden", after("runPhase", phase))
        end)
    end)
end)
