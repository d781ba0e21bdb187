local games = require("spec.recorded_game")
local support = require("spec.support")

local fails = support.fails

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local game = games[module]
    local tecs, INPUT = game.tecs, game.INPUT

    describe("a search in " .. module, function()
        local world, ids, hero, recording

        local function play(steps, bugs)
            world, ids = game.create(bugs)
            hero, recording = ids[1], game.record(world)
            game.play(world, steps)
        end

        after_each(function()
            assert.is_false(world:isReplaying())
            support.assertLeavesNothing(world)
            world:destroy()
        end)

        ---Each change as its step, its system and both values, which `show` turns into plain ones.
        local function historyOf(id, component, show, options)
            local list = {}
            for i, change in ipairs(recording:history(id, component, options)) do
                list[i] = { change.step, change.system or "between" }
                for at, value in pairs({ [3] = change.before, [4] = change.now }) do
                    list[i][at] = show and show(value) or value
                end
            end
            return list
        end

        local function field(name)
            return function(value) return value[name] end
        end

        it("names the system whose staged call lost a component", function()
            play(30, { loseAt = 21 })
            local changes = recording:history(ids[2], game.Shielded)
            assert.equal(1, #changes)
            assert.is_true(changes[1].before == game.Shielded)
            changes[1].before = nil
            assert.same({ step = 21, system = "decay" }, changes[1])
        end)

        it("names the system that made a NaN", function()
            play(30, { nanAt = 18 })
            local function hasNan(seen)
                local y = seen:get(ids[3], game.Position).y
                return y ~= y
            end
            assert.same({ 18, "gravity" }, { recording:find(hasNan) })
            assert.same({}, { recording:find(hasNan, { last = 18 }) })
            assert.same({ 25 }, { recording:find(hasNan, { first = 25 }) })
            local changes = recording:history(ids[3], game.Position, { field = "y" })
            assert.same({ 1, 18, "gravity", 0 }, { #changes, changes[1].step, changes[1].system, changes[1].before.y })
        end)

        it("names a system that left its change staged for another to commit", function()
            play(0)
            world:addSystem({ name = "lazy", phase = tecs.phases.FixedFirst, run = function()
                world:defer()
                if world:getTime().step == 2 then world:remove(hero, game.Shielded) end
            end })
            game.play(world, 4)
            assert.same({ 2, "lazy" }, { recording:find(function() return not world:has(hero, game.Shielded) end) })
        end)

        it("follows every kind of value", function()
            play(20)
            assert.same({ { 5, "loot", 100, 95 }, { 15, "loot", 95, 85 } }, historyOf(hero, game.Health))
            assert.same({ { 5, "loot", "calm", "mood 5" } }, historyOf(hero, game.Mood, nil, { last = 15 }))
            assert.same({ { 5, "loot", nil, 5 }, { 15, "loot", 5 } }, historyOf(hero, game.Stun, field("steps")))
            assert.same({ { 5, "loot", {}, { "item 5" } }, { 15, "loot", { "item 5" }, { "item 5", "item 15" } } },
                historyOf(hero, game.Bag, field("items")))
            assert.same({}, historyOf(hero, game.Bag, nil, { field = "coins" }))
            assert.same({ { 15, "loot", { "word 5" }, { "word 5", "word 15" } } },
                historyOf(hero, game.Words, nil, { first = 6 }))
            assert.same({ { 15, "loot", 5, 15 } },
                historyOf(hero, game.Trail, function(trail) return trail[#trail].x end, { first = 6 }))
            assert.same({ { 5, "loot", nil, ids[4] }, { 15, "loot", ids[4], ids[2] } },
                historyOf(hero, game.Follows, field("target")))
            assert.same({ { 5, "loot", nil, ids[4] }, { 15, "loot", ids[4] } },
                historyOf(hero, game.Follows:targeting(ids[4]), field("target")))
            assert.same({ { 5, "loot", nil, 5 }, { 15, "loot", 5, 15 } }, historyOf(hero, game.Owes, field("amount")))
            assert.same({ { 0, "move", 1, -0.5 }, { 1, "move", -0.5, 0 } },
                historyOf(hero, game.Position, field("x"), { last = 2 }))
        end)

        it("sees a change between steps and a despawn, but no write of the same value", function()
            play(2)
            local visitor = world:spawn(game.Health(0))
            game.play(world, 1)
            world:set(visitor, game.Health, 0)
            game.play(world, 1)
            world:set(visitor, game.Health, 3)
            game.play(world, 1)
            world:despawn(visitor)
            game.play(world, 1)
            assert.same({ { 2, "between", nil, 0 }, { 4, "between", 0, 3 }, { 5, "between", 3 } },
                historyOf(visitor, game.Health))
        end)

        it("compares a value that holds objects by what it saves", function()
            local Model = {}
            tecs.newComponent({
                name = module .. ".recorded.Model", container = Model, fields = { "mesh" },
                serialize = function(model) return { path = model.mesh.path } end,
                deserialize = function(_, data) return Model(setmetatable({ path = data.path }, {})) end,
            })
            play(0)
            for _, path in ipairs({ "a", "a", "b" }) do
                world:set(hero, Model(setmetatable({ path = path }, {})))
                world:spawn()
                game.play(world, 1)
            end
            assert.same({ { 0, "between", nil, "a" }, { 2, "between", "a", "b" } },
                historyOf(hero, Model, function(model) return model.mesh.path end))
        end)

        it("shows a scan each moment with its input, until it gives false", function()
            play(4)
            local seen = {}
            recording:scan(function(shown, step, system)
                assert.is_true(shown == world and world:isReplaying() and recording:isReplaying())
                if system == "move" then assert.same(game.inputAt(step), world.resources[INPUT]) end
                if not system or system == "move" then seen[#seen + 1] = step .. (system or "") end
                return not (step == 2 and system == "move")
            end, { first = 1 })
            assert.same({ "1", "1", "1move", "2", "2move" }, seen)
            seen = {}
            recording:scan(function(_, step) seen[#seen + 1] = step end, { last = 0 })
            assert.same({ 0 }, seen)
        end)

        describe("leaves the world as it was", function()
            for ending, search in pairs({
                ["when it is over"] = function() assert.equal(1, #recording:history(hero, game.Health)) end,
                ["when it ends in a step"] = function()
                    assert.equal(5, (recording:find(function() return world:has(hero, game.Stun) end)))
                end,
                ["when its test throws"] = function()
                    local thrown, movers = {}, world:query({ include = { game.Position } })
                    assert.equal(thrown, select(2, pcall(recording.find, recording, function()
                        for _ in movers:iter() do
                            if world:has(hero, game.Stun) then error(thrown) end
                        end
                    end)))
                end,
                ["when its test writes"] = function()
                    fails("weft_spawn", function() recording:find(function() world:spawn() end) end)
                end,
                ["when its test yields"] = function()
                    local function find() recording:find(coroutine.yield) end
                    assert.matches("yield across", select(2, coroutine.resume(coroutine.create(find))))
                end,
                ["when a system throws, and the step differs"] = function()
                    world:addSystem({ phase = tecs.phases.FixedFirst, runIf = function() return world:isReplaying() end,
                        run = function() error(world:spawn() and "late") end })
                    fails("step 1 came out differently", function() recording:history(hero, game.Health) end)
                end,
            }) do
                it(ending, function()
                    play(12)
                    local sprite, input, pings = game.Sprite(print), { stick = { x = 1 } }, 0
                    local late = world:spawn(game.Health(1))
                    world:set(hero, sprite)
                    world:observe(hero, game.Ping, function() pings = pings + 1 end)
                    world:observe(late, tecs.OnDespawn, function() pings = pings + 10 end)
                    world.resources[INPUT] = input
                    local trackers = {}
                    for i, T in ipairs({ game.Bag, game.Position }) do
                        trackers[i] = world:query({ include = { T } }):newTracker(T)
                        trackers[i]:poll()
                    end
                    local save, time, tables = world:save(), world:getTime(), support.countTables(world)

                    search()
                    assert.is_true(save == world:save())
                    assert.same(time, world:getTime())
                    assert.equal(tables, support.countTables(world))
                    assert.is_true(world:get(hero, game.Sprite) == sprite and world.resources[INPUT] == input)
                    assert.same({ stick = { x = 1 } }, input)
                    assert.same({ 0, 0, 0 }, { trackers[1]:poll(), trackers[2]:poll(), pings })
                    world:step()
                    world:despawn(late)
                    assert.equal(11, pings)
                    assert.same({ 0, 13 }, { recording:getSteps() })
                end)
            end
        end)

        it("raises a system's error at its end, unless it is to ignore them", function()
            play(2, { throwAt = 2 })
            assert.has_error(function() game.play(world, 1) end, "the game broke")
            local hash = game.play(world, 5)[8]
            assert.has_error(function() recording:history(hero, game.Health) end, "the game broke")
            assert.equal(hash, world:hash())
            assert.equal(1, #recording:history(hero, game.Health, { ignoreErrors = true }))
        end)

        it("tells the world's observers of its return, before local components are back", function()
            play(6)
            world:set(hero, game.Sprite(print))
            local heard, input = {}, world.resources[INPUT]
            for _, name in ipairs({ "AfterLoad", "AfterRestore" }) do
                world:observe(0, tecs[name], function()
                    heard[#heard + 1] = { name, world:getTime().step, world.resources[INPUT] == input }
                    assert.is_false(world:has(hero, game.Sprite))
                    world:set(hero, game.Sprite(type))
                    if name == "AfterLoad" then world:remove(hero, game.Sprite) end
                end)
            end
            recording:history(hero, game.Health)
            assert.same({ { "AfterLoad", 0, false }, { "AfterLoad", 6, true }, { "AfterRestore", 6, true } }, heard)
            assert.equal(print, world:get(hero, game.Sprite).draw)
            world:clearObservers(0)
        end)

        it("puts nothing in the inboxes of frame systems, and brings back those of fixed ones", function()
            play(0)
            local counts
            world:addSystem({ name = "sounds", phase = tecs.phases.Update, receives = { game.Ping, tecs.AfterLoad },
                run = function() counts = { #world:inbox(game.Ping), #world:inbox(tecs.AfterLoad) } end })
            world:addSystem({ name = "echo", phase = tecs.phases.FixedFirst, receives = { game.Ping }, run = function()
                local ping = world:inbox(game.Ping)[1]
                if ping then world:set(ids[2], game.Health, ping.step) end
            end })
            game.play(world, 10)
            assert.same({ { 9, "echo", 7, 8 } }, historyOf(ids[2], game.Health, nil, { first = 9 }))
            world:updateFrame(0)
            assert.same({ 10, 0 }, counts)
            -- Unlike a search, a seek does leave another world behind.
            recording:seek(4)
            world:updateFrame(0)
            assert.same({ 0, 1 }, counts)
            world:removeSystem("echo")
            world:updateFrame(0)
        end)

        it("refuses what no recording holds, and bad options", function()
            play(1)
            fails("is transient", function() recording:history(hero, game.Sprite) end)
            fails("is an event", function() recording:history(hero, game.Ping) end)
            fails('has no field "z"', function() recording:history(hero, game.Position, { field = "z" }) end)
            fails("an entity ID must be", function() recording:history(nil, game.Position) end)
            fails("after last", function() recording:find(print, { first = 2, last = 1 }) end)
            fails('has no option "field"', function() recording:scan(print, { field = "x" }) end)
            fails("being replayed", function() recording:scan(function() recording:scan(print) end) end)
            world:defer()
            fails("weft_recording_scan", function() recording:find(print) end)
            world:commit()
        end)
    end)
end
