local ffi = require("ffi")
local C = require("weft.library")
local support = require("spec.support")
local types = require("weft.types")
local weft = require("weft")

local Hit, Frozen, Health, fails = support.Hit, support.Frozen, support.Health, support.fails

local Struck = weft.newFFIEvent({ name = "inboxes.Struck", fields = { { "damage", "float" }, { "by", "entity" } } })
local Docked = {}
function Docked.init(event, damage) event.damage = damage end
weft.newEvent(Docked)
local Scrolled = weft.newFFIEvent({}, { { "damage", "int32_t" } })
local EVENTS = { table = Hit, struct = Struck, ["unnamed table"] = Docked, ["unnamed struct"] = Scrolled }

local function damageOf(event) return event.damage end
local function entityOf(event) return event.entity end

local function readInbox(world, T, read)
    local list, events, count = {}, world:inbox(T)
    for i = 1, count do list[i] = read(events[i]) end
    return list
end

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local tecs = require(module)
    local phases = tecs.phases

    describe("an inbox under " .. module, function()
        local world
        before_each(function() world = tecs.newWorld({ timestep = 1 }) end)

        ---Adds a system, and gives a list of what it has read in each run.
        local function receive(T, read, config)
            local runs = {}
            config = config or {}
            config.name, config.phase, config.receives = config.name or "reader", config.phase or phases.Update, { T }
            function config.run() runs[#runs + 1] = readInbox(world, T, read) end
            world:addSystem(config)
            return runs
        end

        it("counts as an observer at the world's address", function()
            assert.is_false(world:hasObservers(0, Struck))
            receive(Struck, damageOf)
            assert.is_true(world:hasObservers(0, Struck))
            assert.is_false(world:hasObservers(world:spawn(), Struck))
            world:removeSystem("reader")
            world:update(0)
            assert.is_false(world:hasObservers(0, Struck))
        end)

        it("of a system that C added gets Lua's events", function()
            local desc = ffi.new("weft_system_desc", { name = "native", phase = C.WEFT_PHASE_SHUTDOWN })
            desc.run, desc.receives[0] = ffi.cast("void *", C.weft_lua_own_frame_), types.use(world, types.of(Struck))
            assert.equal(C.WEFT_OK, C.weft_system_add(world._c, desc))
            world:emit(0, Struck, 1, 0)
            assert.equal(1, C.weft_lua_inbox_count_(world._c, "native", desc.receives[0]))
        end)

        for name, T in pairs(EVENTS) do
            it("gives each " .. name .. " event once and in order, to each system that receives it", function()
                local often, heard = receive(T, damageOf), {}
                local seldom = receive(T, damageOf, { name = "b", phase = phases.FixedLast })
                world:observe(0, T, function(event)
                    heard[#heard + 1] = event.damage
                    if event.damage == 1 then world:emit(0, T, 2) end
                end)
                world:emit(0, T(1))
                world:emit(world:spawn(), T(9))
                world:update(0.5)
                world:emit(0, T, 3)
                world:update(0.5)
                world:update(1)
                assert.same({ { 1, 2 }, { 3 }, {} }, often)
                assert.same({ { 1, 2, 3 }, {} }, seldom)
                assert.same({ 1, 2, 3 }, heard)
                support.assertNoTables(world)
            end)
        end

        it("takes tags and scalars", function()
            local function same(value) return value end
            local tags, numbers = receive(Frozen, same), receive(Health, same, { name = "b" })
            local names = receive(tecs.Name, same, { name = "c" })
            world:emit(0, Frozen)
            world:emit(0, Health, 7)
            world:emit(0, tecs.Name(("a"):rep(3)))
            support.collectAll()
            world:compact()
            world:update(0)
            assert.same({ { { Frozen } }, { { 7 } }, { { "aaa" } } }, { tags, numbers, names })
        end)

        it("holds a copy, made at the emit, that is an instance of its type", function()
            local runs, event = receive(Hit, function(hit) return { hit.damage[1], hit.componentType } end), Hit({ 1 })
            world:emit(0, event)
            event.damage[1] = 2
            world:emit(0, event)
            world:update(0)
            assert.same({ { { 1, Hit }, { 2, Hit } } }, runs)
        end)

        it("takes what C emits", function()
            local runs = receive(Struck, function(event) return event.by end)
            world:emit(0, Struck(1, 5))
            C.weft_emit_raw(world._c, 0, types.of(Struck).handle, Struck(1, 6))
            world:update(0)
            assert.same({ { 5, 6 } }, runs)
        end)

        for _, observed in ipairs({ "nobody", "the world", "the entity" }) do
            it("takes spawns and despawns that are observed by " .. observed, function()
                local spawns, heard = receive(tecs.OnSpawn, entityOf), 0
                local despawns = receive(tecs.OnDespawn, entityOf, { name = "b", phase = phases.FixedUpdate })
                local function hear() heard = heard + 1 end
                if observed == "the world" then world:observe(0, tecs.OnSpawn, hear) end
                local lone, parent = world:spawn(support.Inventory()), world:spawn()
                local child = world:newBundle("b", { required = { tecs.ChildOf } }):spawn(tecs.ChildOf(parent))
                if observed ~= "nobody" then
                    world:observe(observed == "the world" and 0 or lone, tecs.OnDespawn, hear)
                end
                world:despawn(lone)
                world:despawn(parent)
                world:update(1)
                table.sort(despawns[1])
                assert.same({ { { lone, parent, child } }, { { lone, parent, child } } }, { spawns, despawns })
                assert.equal(({ nobody = 0, ["the world"] = 6, ["the entity"] = 1 })[observed], heard)
                support.assertQuiet(world)
            end)
        end

        it("takes the events of states, saves, loads and restores", function()
            local entered = receive(tecs.StateEnter, function(event) return event.state end)
            local counts = {}
            for _, name in ipairs({ "BeforeSave", "AfterLoad", "AfterRestore" }) do
                counts[name] = receive(tecs[name], function(event) return event.componentType end, { name = name })
            end
            world:createState("menu")
            world:load(world:save())
            world:newCheckpoint():save():restore()
            world:pushState("menu")
            world:update(0)
            assert.same({ { "menu" } }, entered)
            for name, runs in pairs(counts) do assert.same({ { tecs[name] } }, runs) end
        end)

        it("keeps for the next run what its own system emits", function()
            local runs = {}
            world:addSystem({ name = "echo", phase = phases.Update, receives = { Hit }, run = function()
                for i = 1, 300 do world:emit(0, Hit, i) end
                runs[#runs + 1] = #world:inbox(Hit)
            end })
            for _ = 1, 3 do world:update(0) end
            assert.same({ 0, 300, 300 }, runs)
        end)

        it("waits while the condition fails or raises an error", function()
            local answer = false
            local function ask() return answer == "error" and error("no", 0) or answer end
            local runs = receive(Hit, damageOf, { runIf = ask })
            world:emit(0, Hit, 1)
            world:update(0)
            answer = "error"
            assert.error(function() world:update(0) end, "no")
            answer = true
            world:update(0)
            assert.same({ { 1 } }, runs)
        end)

        it("can be counted by its condition", function()
            local function hasTwo(_, running, name) return running:inboxCount(name, Hit) >= 2 end
            local runs = receive(Hit, damageOf, { runIf = hasTwo })
            for i = 1, 5 do
                world:emit(0, Hit, i)
                world:update(0)
            end
            assert.same({ { { 1, 2 }, { 3, 4 } }, 1 }, { runs, world:inboxCount("reader", Hit) })
            fails('"reader" does not receive inboxes.Struck', function() world:inboxCount("reader", Struck) end)
            fails('there is no system "writer"', function() world:inboxCount("writer", Hit) end)
        end)

        it("counts as read when its system raises an error", function()
            local counts, lent, kept = {}, false, nil
            world:addSystem({ name = "faulty", phase = phases.Update, receives = { Hit }, run = function()
                kept = world:inbox(Hit)
                counts[#counts + 1] = #kept
                world:defer()
                if #counts == 1 then error("broken", 0) end
                world:commit()
            end })
            local later = receive(Hit, damageOf, { after = { "faulty" } })
            world:addSystem({ phase = phases.Last, run = function() lent = lent or pcall(world.inbox, world, Hit) end })
            world:emit(0, Hit, 1)
            assert.error(function() world:update(0) end, "broken")
            assert.same({ 0 }, { #kept, kept[1] })
            support.assertNoTables(world)
            world:update(0)
            assert.same({ { 1, 0 }, { { 1 }, {} }, false }, { counts, later, lent })
            support.assertQuiet(world)
        end)

        it("is closed when its system overflows the stack or yields", function()
            local function recurse() return 1 + recurse() end
            for _, fault in ipairs({ recurse, coroutine.yield }) do
                world:addSystem({ name = "a", phase = phases.Update, receives = { Hit }, replace = true, run = fault })
                world:emit(0, Hit, 1)
                assert.is_false(coroutine.resume(coroutine.create(world.update), world, 0))
                support.assertNoTables(world)
                support.assertQuiet(world)
            end
        end)

        it("is not lent to a phase that its system runs, and is there again afterwards", function()
            local Inner, log = world:registerPhase({ name = "Inner" }), {}
            local inner = receive(Hit, damageOf, { phase = Inner })
            world:addSystem({ phase = Inner, run = function() log[#log + 1] = pcall(world.inbox, world, Hit) end })
            world:addSystem({ name = "outer", phase = phases.Update, receives = { Hit }, run = function()
                world:emit(0, Hit, 2)
                world:runPhase(Inner)
                log[#log + 1] = readInbox(world, Hit, damageOf)
            end })
            world:emit(0, Hit, 1)
            world:update(0)
            assert.same({ { false, { 1 } }, { { 1, 2 } } }, { log, inner })
        end)

        it("passes to a system that replaces its own, and ends with one that is removed", function()
            receive(Hit, damageOf, { before = { "other" } })
            world:addSystem({ name = "other", phase = phases.Update, run = function() end })
            world:update(0)
            world:emit(0, Hit, 1)
            local runs = receive(Hit, damageOf, { replace = true, after = { "other" } })
            world:update(0)
            world:emit(0, Hit, 2)
            world:removeSystem("reader")
            world:update(0)
            support.assertNoTables(world)
            world:emit(0, Hit, 3)
            local fresh = receive(Hit, damageOf)
            world:update(0)
            assert.same({ { { 1 } }, { {} } }, { runs, fresh })
        end)

        for _, action in ipairs({ "removes", "replaces" }) do
            it("can be read to the end of a run in which its system " .. action .. " itself", function()
                local read
                world:addSystem({ name = "reader", phase = phases.Update, receives = { Hit }, run = function()
                    if action == "removes" then world:removeSystem("reader") end
                    if action == "replaces" then receive(Struck, damageOf, { replace = true }) end
                    read = readInbox(world, Hit, damageOf)
                end })
                world:emit(0, Hit, 1)
                world:update(0)
                assert.same({ 1 }, read)
                world:update(0)
                support.assertNoTables(world)
            end)
        end
    end)
end

describe("an inbox", function()
    local world, phases = nil, weft.phases
    before_each(function() world = weft.newWorld() end)

    local function add(name, phase, T, run)
        world:addSystem({ name = name, phase = phase, receives = { T }, run = run or function() end })
    end

    it("is refused where it cannot work", function()
        fails("a system that receives events needs a name", function()
            world:addSystem({ phase = phases.Update, receives = { Hit }, run = print })
        end)
        fails("receives must be a list", function()
            world:addSystem({ name = "a", phase = phases.Update, receives = Hit, run = print })
        end)
        for _, name in ipairs({ "ArchetypeCreated", "OnSnapshotSave", "StartSnapshotLoad", "FinishSnapshotLoad" }) do
            assert.error_matches(function() add("a", phases.Update, weft[name]) end, name .. " cannot wait")
        end
        assert.error_matches(function() add("a", phases.FixedUpdate, weft.AfterLoad) end, "is a fixed system")
        world:spawn(weft.newComponent({ name = "inboxes.Twin" }))
        local Twin = weft.newEvent({ name = "inboxes.Twin" })
        assert.error_matches(function() add("a", phases.Update, Twin) end, "name of a component and of an event")
        assert.equal(0, world:getStats().systems)
    end)

    it("is read only by its system, and only read", function()
        fails("no system that receives events is running", function() world:inbox(Hit) end)
        add("reader", phases.Update, Struck, function()
            local events = world:inbox(Struck)
            fails('"reader" does not receive Hit', function() world:inbox(Hit) end)
            fails("the events of an inbox are read-only", function() events[1] = Struck() end)
            assert.error_matches(function() events[1].damage = 2 end, "constant")
            assert.same({}, { events[0], events[1.5], events[3], events.damage })
        end)
        for _ = 1, 2 do world:emit(0, Struck) end
        world:update(0)
    end)

    it("that is full is an error which names its system", function()
        local heard, read = 0, nil
        add("sleeper", phases.FixedUpdate, Frozen, function() read = #world:inbox(Frozen) end)
        for _ = 1, C.WEFT_MAX_INBOX do world:emit(0, Frozen) end
        world:observe(0, Frozen, function() heard = heard + 1 end)
        fails('wait for "sleeper"', function() world:emit(0, Frozen) end)
        world:step()
        assert.same({ C.WEFT_MAX_INBOX, 0 }, { read, heard })
    end)

    it("takes the events of a type that is declared again", function()
        local read
        add("reader", phases.Update, weft.newEvent({ name = "inboxes.Again", fields = { "damage" } }))
        local Again = weft.newEvent({ name = "inboxes.Again", fields = { "damage", "more" } })
        world:emit(0, Again, 1)
        world:addSystem({ name = "reader", phase = phases.Update, receives = { Again }, replace = true, run = function()
            read = readInbox(world, Again, damageOf)
        end })
        world:update(0)
        assert.same({ 1 }, read)
    end)

    it("refuses an emit from a callback that may only read, and loses no table", function()
        add("reader", phases.Update, Hit)
        world:observe(0, weft.ArchetypeCreated, function() world:emit(0, Hit, 1) end)
        assert.error_matches(function() world:spawn(Frozen) end, "weft_emit")
        support.assertNoTables(world)
    end)

    it("does not keep its world from being collected", function()
        local function isCollected()
            jit.flush()
            local worlds = setmetatable({ weft.newWorld() }, { __mode = "v" });
            (function(own)
                local function run() own:emit(0, Hit, #own:inbox(Hit)) end
                own:addSystem({ name = "a", phase = phases.Update, receives = { Hit }, run = run })
                for _ = 1, 1000 do own:update(0) end
            end)(worlds[1])
            support.collectAll()
            return worlds[1] == nil
        end
        -- Which traces are made depends on addresses, and on rare runs one of shared code keeps a caller.
        assert.is_true(isCollected() or isCollected())
    end)

    it("makes no garbage to emit and read structs", function()
        local total = 0
        add("sum", phases.Update, Struck, function()
            local hits, count = world:inbox(Struck)
            for i = 1, count do total = total + hits[i].damage end
        end)
        assert.equal(0, support.garbageOf(function()
            total = 0
            for _ = 1, 200 do
                for _ = 1, 100 do world:emit(0, Struck, 1) end
                world:update(0)
            end
        end))
        assert.equal(200 * 100, total)
    end)

    it("makes no garbage to read spawns", function()
        local garbage, total
        add("sum", phases.Update, weft.OnSpawn, function()
            garbage = support.garbageOf(function()
                total = 0
                for _ = 1, 200 do
                    local spawns, count = world:inbox(weft.OnSpawn)
                    for i = 1, count do total = total + spawns[i].entity end
                end
            end)
        end)
        for _ = 1, 100 do world:spawn() end
        world:update(0)
        assert.same({ 0, 200 * 5050 }, { garbage, total })
    end)
end)

describe("an inbox in weft.tecs alone", function()
    local tecs = require("weft.tecs")
    local world, read
    before_each(function() world, read = tecs.newWorld(), nil end)

    local function add(phase, T, reader)
        local function run() read = readInbox(world, T, reader) end
        world:addSystem({ name = "reader", phase = phase, receives = { T }, run = run })
    end

    it("takes the built-in events that the program emits", function()
        add(tecs.phases.Update, tecs.StateBlur, function(event) return event.state .. event.pushed end)
        world:emit(0, tecs.StateBlur("a", "b"))
        world:update(0)
        assert.same({ "ab" }, read)
    end)

    it("of a system that is added during an update opens with the next", function()
        world:addSystem({ phase = tecs.phases.First, run = function()
            if not world.resources.added then add(tecs.phases.Update, Hit, damageOf) end
            world.resources.added = (world.resources.added or 0) + 1
            world:emit(0, Hit, world.resources.added)
        end })
        for _ = 1, 2 do world:update(0) end
        assert.same({ 2 }, read)
    end)

    it("that Weft refuses is an error from update, until its system is removed", function()
        add(tecs.phases.FixedUpdate, tecs.AfterLoad)
        fails("is a fixed system", function() world:update(0) end)
        world:removeSystem("reader")
        world:update(0)
    end)
end)
