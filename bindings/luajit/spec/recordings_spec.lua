local ffi = require("ffi")
local games = require("spec.recorded_game")
local support = require("spec.support")

local fails = support.fails

local function readFile(path)
    local file = assert(io.open(path, "rb"))
    local bytes = file:read("*a")
    file:close()
    return bytes
end

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local game = games[module]
    local tecs, INPUT = game.tecs, game.INPUT

    describe("a recording in " .. module, function()
        local world, ids, path

        before_each(function()
            world, ids = game.create()
            path = os.tmpname()
        end)
        after_each(function()
            os.remove(path)
            if not world then return end
            support.assertLeavesNothing(world)
            world:destroy()
        end)

        local function assertSeeks(recording, hashes, steps, inWorld)
            for _, step in ipairs(steps) do
                recording:seek(step)
                assert.equal(step, (inWorld or world):getTime().step)
                assert.equal(hashes[step], (inWorld or world):hash())
            end
        end

        it("seeks to any step, with the input that led there, and changes no hash", function()
            local recording = game.record(world)
            local hashes = game.play(world, 30)
            assert.same(game.play(game.create(), 30), hashes)
            assert.same({ 0, 30 }, { recording:getSteps() })
            for _, step in ipairs({ 13, 16, 0, 30, 7, 8, 9, 26 }) do
                assertSeeks(recording, hashes, { step })
                assert.same(step > 0 and game.inputAt(step - 1) or nil, world.resources[INPUT])
            end
            assert.same({ "item 5", "item 15", "item 25" }, world:get(ids[1], game.Bag).items)
            fails("has no step 31; ask for one from 0 to 30", function() recording:seek(31) end)
        end)

        it("describes itself and its steps", function()
            local recording = game.record(world, { path = path })
            local hashes = game.play(world, 10)
            assert.same({ hash = hashes[8], hasKeyframe = true, wasChanged = false }, recording:getStepInfo(8))
            assert.same({ hash = hashes[9], hasKeyframe = false, wasChanged = false }, recording:getStepInfo(9))
            assert.is_nil(recording:getStepInfo(11))
            assert.same(game.inputAt(9), recording:getInputs(9)[INPUT])
            fails("has no inputs", function() recording:getInputs(10) end)

            local other = tecs.newWorld()
            other:load(recording:getKeyframe(8))
            assert.equal(hashes[8], other:hash())
            fails("take step 8", function() recording:getKeyframe(9) end)

            local info = recording:getInfo()
            assert.is_true(info.bytes > 0)
            info.bytes = nil
            assert.same({ timestep = 1 / 64, keyframeSteps = 8, fileBytes = #readFile(path), isCut = false }, info)
        end)

        it("records the steps of updates, whose input a frame system sets, and leaves the frame clock", function()
            local hashes = {}
            world:addSystem({ phase = tecs.phases.PreUpdate, run = function()
                world.resources[INPUT] = game.inputAt(world:getTime().frame)
            end })
            local recording = game.record(world)
            for frame = 1, 12 do
                world:update(frame % 4 / 64)
                hashes[world:getTime().step] = world:hash()
            end
            assert.same({ 0, 18 }, { recording:getSteps() })
            for step = 0, 18 do assert.is_false(recording:getStepInfo(step).wasChanged) end
            assertSeeks(recording, hashes, { 3, 18, 7 })
            assert.equal(12, world:getTime().frame)
        end)

        it("keeps a change between steps, even one through a reference for reading", function()
            local recording = game.record(world)
            local hashes = game.play(world, 3)
            world:get(ids[2], game.Position).y = 50
            game.play(world, 2, hashes)
            world:get(ids[2], game.Bag).coins = -1000
            game.play(world, 2, hashes)
            for step = 0, 7 do assert.equal(step == 3 or step == 5, recording:getStepInfo(step).wasChanged) end
            assertSeeks(recording, hashes, { 7, 3, 4, 5, 6 })
        end)

        it("steps back through an interval without replaying all of it each time", function()
            local replayed = 0
            world:observe(0, game.Ping, function() replayed = replayed + (world:isReplaying() and 1 or 0) end)
            local recording = game.record(world, { keyframeSteps = 100 })
            local hashes = game.play(world, 40)
            assert.equal(0, replayed)
            for step = 39, 1, -1 do
                assertSeeks(recording, hashes, { step })
                assert.same(game.inputAt(step - 1), world.resources[INPUT])
            end
            assert.is_true(replayed >= 39 and replayed < 39 * 6)
            assert.is_false(world:isReplaying() or recording:isReplaying())
        end)

        it("replaces its future after a seek, a rollback and a sync test", function()
            local recording = game.record(world, { path = path })
            local hashes = game.play(world, 12)
            recording:seek(5)
            world.resources[INPUT] = { stick = { x = 99 } }
            world:step()
            assert.same({ 0, 6 }, { recording:getSteps() })
            hashes[6] = world:hash()

            local checkpoint = world:newCheckpoint():save()
            for _ = 1, 5 do world:step() end
            checkpoint:rollback()
            checkpoint:destroy()
            game.play(world, 3, hashes)
            assert.same({ 0, 9 }, { recording:getSteps() })
            world:syncTest(2)
            hashes[11] = world:hash()
            for step = 0, 11 do assert.is_false(recording:getStepInfo(step).wasChanged) end
            assertSeeks(recording, hashes, { 11, 6, 9, 7 })

            assert.is_true(recording:close())
            assertSeeks(world:openRecording(path, { inputs = { INPUT } }), hashes, { 11, 6, 9, 7 })
        end)

        it("replays the steps in which a phase was off, and leaves the switches alone", function()
            local recording = game.record(world)
            local hashes = game.play(world, 3)
            world:disablePhase(tecs.phases.FixedUpdate)
            game.play(world, 2, hashes)
            world:enablePhase(tecs.phases.FixedUpdate)
            game.play(world, 2, hashes)
            world:disablePhase(tecs.phases.FixedUpdateGroup)
            assertSeeks(recording, hashes, { 7, 4, 6 })
            local x = world:get(ids[1], game.Position).x
            world:update(1 / 64)
            assert.equal(x, world:get(ids[1], game.Position).x)

            world:enablePhase(tecs.phases.FixedUpdateGroup)
            recording:seek(4)
            x = world:get(ids[1], game.Position).x
            world:step()
            assert.not_equal(x, world:get(ids[1], game.Position).x)
        end)

        it("replays a game with observers of spawns and despawns, query callbacks and compaction", function()
            world, ids = game.create(nil, { autoCompact = true })
            local function pay(coins)
                return function()
                    local bag = world:get(ids[1], game.Bag)
                    bag.coins = bag.coins * 2 % 1001 + coins
                end
            end
            local count = 0
            world:observe(0, tecs.OnSpawn, pay(1))
            world:observe(0, tecs.OnDespawn, pay(2))
            world:query({
                include = { game.Position },
                onEntitiesAdded = function(_, _, _, added) count = count + added end,
                onEntitiesRemoved = function(_, _, _, removed) count = count - removed end,
            })
            local recording = game.record(world)
            local hashes = game.play(world, 20)
            for step = 0, 20 do assert.is_false(recording:getStepInfo(step).wasChanged) end
            assertSeeks(recording, hashes, { 15, 2, 20 })
            assert.is_true(#recording:history(ids[1], game.Bag, { field = "coins" }) > 5)
            assert.equal(world:query({ include = { game.Position } }):count(), count)
            world:clearObservers(0)
        end)

        it("drops its oldest steps at maxBytes", function()
            local recording = game.record(world, { maxBytes = 8000, keyframeSteps = 4 })
            local hashes = game.play(world, 40)
            local first = recording:getSteps()
            assert.is_true(first > 0)
            assertSeeks(recording, hashes, { first })
        end)

        it("is opened by a second world, which never changes the file", function()
            local recording = game.record(world, { path = path })
            local hashes = game.play(world, 20)
            assert.is_true(recording:close())
            assert.has_no.errors(function() recording:close() end)
            fails("this recording was closed", function() recording:seek(1) end)

            local bytes, other = readFile(path), game.create()
            local opened = other:openRecording(path, { inputs = { INPUT } })
            assertSeeks(opened, hashes, { 20, 3, 17 }, other)
            game.play(other, 9)
            assert.same({ 0, 20 }, { opened:getSteps() })
            assert.is_true(opened:close())
            assert.equal(bytes, readFile(path))

            fails("list its key in `inputs`", function() other:openRecording(path):seek(3) end)
            support.writeFile(bytes:sub(1, -100), path)
            opened = other:openRecording(path, { inputs = { INPUT } })
            assert.is_true(opened:getInfo().isCut)
            assertSeeks(opened, hashes, { (select(2, opened:getSteps())) }, other)
            support.writeFile(world:save(), path)
            fails("weft_recording_open", function() other:openRecording(path) end)
        end)

        it("names the step that comes out differently", function()
            local recording = game.record(world, { path = path })
            game.play(world, 14)
            recording:close()
            local other = game.create({ loseAt = 10, throwAt = 9 })
            local opened = other:openRecording(path, { inputs = { INPUT } })
            fails("step 11 came out differently", function() opened:seek(14) end)
            assert.equal(11, other:getTime().step)
            fails("A system had failed: the game broke", function() opened:seek(14) end)
        end)

        it("raises a system's error again, once it is at the step", function()
            world = game.create({ throwAt = 2 })
            local recording = game.record(world)
            assert.has_error(function() game.play(world, 3) end, "the game broke")
            local hashes = game.play(world, 2)
            assert.has_error(function() recording:seek(4) end, "the game broke")
            assert.equal(hashes[4], world:hash())
            assert.is_nil(recording:getInfo().stoppedBy)
        end)

        it("carries inputs of every kind, by name or by place", function()
            local UNNAMED, STRUCT = tecs.newKey(), tecs.newKey()
            local inputs = { INPUT, "turn", UNNAMED, STRUCT }
            world.resources.other = print
            local recording = world:startRecording({ inputs = inputs })
            world.resources.turn, world.resources[UNNAMED], world.resources[STRUCT] = false, 7ULL, game.Position(1, 2.5)
            game.play(world, 1)
            world.resources.turn, world.resources[UNNAMED], world.resources[STRUCT] = "red", nil, nil
            game.play(world, 1)
            recording:seek(1)
            assert.is_true(world.resources.turn == false and world.resources[UNNAMED] == 7ULL)
            assert.is_true(ffi.istype(game.Position(), world.resources[STRUCT]) and world.resources[STRUCT].y == 2.5)
            recording:seek(2)
            assert.same({ [INPUT] = game.inputAt(1), turn = "red", other = print }, world.resources)
        end)

        describe("that meets an error", function()
            local Fleeting = tecs.newTagComponent({ name = module .. ".recorded.Fleeting", transient = true })

            for cause, case in pairs({
                ["a value that cannot be saved"] = {
                    "Bag holds a function", function() world:get(ids[1], game.Bag).use = print end },
                ["a transient component"] = {
                    "Fleeting is in use but transient", function() world:add(ids[1], Fleeting) end },
                ["an input that is not plain data"] = {
                    "holds a cdata", function() world.resources.pad = ffi.new("int[1]") end },
            }) do
                it("stops at " .. cause .. ", and the game goes on", function()
                    local heard = {}
                    local recording = world:startRecording({
                        inputs = { INPUT, "pad" }, onStop = function(message) heard[#heard + 1] = message end })
                    local hashes = game.play(world, 3)
                    case[2]()
                    world:update(2 / 64)
                    world:step()
                    assert.equal(6, world:getTime().step)
                    assert.equal(1, #heard)
                    assert.matches("^weft_recording: stopped at step 3: .*" .. case[1], heard[1])
                    assert.equal(heard[1], recording:getInfo().stoppedBy)
                    assertSeeks(recording, hashes, { 2 })
                    assert.same({ nil, heard[1] }, { recording:close() })
                end)

                it("does not start with " .. cause, function()
                    case[2]()
                    fails(case[1], function() world:startRecording({ inputs = { "pad" } }) end)
                    world:clearEntities()
                    assert.is_true(world:startRecording():close())
                end)
            end

            it("may be closed and started again by onStop", function()
                local recording
                recording = game.record(world, { onStop = function()
                    assert.is_nil((recording:close()))
                    world:remove(ids[1], Fleeting)
                    recording = game.record(world)
                end })
                world:add(ids[1], Fleeting)
                game.play(world, 3)
                assert.same({ 1, 3 }, { recording:getSteps() })
            end)

            it("does not take a system's error for its own, nor hide it", function()
                world, ids = game.create({ throwAt = 0 })
                local heard
                game.record(world, { onStop = function(message) heard = message end })
                world:addSystem({ phase = tecs.phases.FixedFirst, run = function()
                    world:get(ids[1], game.Bag).use = print
                end })
                assert.has_error(function() game.play(world, 1) end, "the game broke")
                assert.matches("stopped at step 1: .*Bag holds a function", heard)
            end)
        end)

        it("refuses bad arguments, a second start, and a seek from a system or a loop", function()
            fails('has no option "input"', function() world:startRecording({ input = {} }) end)
            fails("an input must be a key", function() world:startRecording({ inputs = { 1 } }) end)
            fails("two inputs are named", function() world:startRecording({ inputs = { INPUT, INPUT } }) end)
            fails("keyframeSteps must be", function() world:startRecording({ keyframeSteps = 0 }) end)
            fails("cannot write", function() world:startRecording({ path = path .. "/none" }) end)
            local recording = game.record(world)
            fails("being recorded already", function() world:startRecording() end)
            fails("the step must be an integer", function() recording:seek(-1) end)
            for _ in world:query({ include = { game.Position } }):iter() do
                fails("weft_recording_seek", function() recording:seek(0) end)
            end
            world:addSystem({ phase = tecs.phases.FixedLast, run = function()
                fails(world:isReplaying() and "being replayed" or "a fixed step", function() recording:seek(0) end)
                if world:isReplaying() then fails("a replay or", function() recording:close() end) end
            end })
            local hashes = game.play(world, 2)
            assertSeeks(recording, hashes, { 1 })
        end)

        it("goes on when it is dropped, and is finished when its world is collected", function()
            local alive = setmetatable({}, { __mode = "v" })
            local function play()
                alive.world = game.create()
                local kept = alive.world
                game.record(kept, { path = path })
                support.collectAll()
                return game.play(kept, 16)
            end
            local hashes = play()
            jit.flush()
            support.collectAll()
            assert.is_nil(alive.world)
            local opened = world:openRecording(path, { inputs = { INPUT } })
            assert.is_true(opened:getStepInfo(16).hasKeyframe)
            assertSeeks(opened, hashes, { 15 })
        end)

        it("is freed if it was opened and is collected, and ends with its world", function()
            local recording = game.record(world, { path = path })
            game.play(world, 2)
            world:updateFrame(0)
            local bytes = world:getStats().bytes
            world:openRecording(path)
            assert.is_true(world:getStats().bytes > bytes)
            support.collectAll()
            world:updateFrame(0)
            assert.equal(bytes, world:getStats().bytes)

            local opened = world:openRecording(path)
            world = world:destroy()
            fails("a world that was destroyed", function() recording:getSteps() end)
            fails("a world that was destroyed", function() opened:seek(0) end)
        end)
    end)
end

describe("a recording", function()
    it("follows a pipeline that runs the fixed group, and refuses one that takes its own steps", function()
        local game = games.weft
        local world = game.create(nil, { pipelineFactory = function(_, runPhase)
            return { update = function(_, dt) runPhase(game.tecs.phases.FixedUpdateGroup, dt) end }
        end })
        local recording = game.record(world)
        world.resources[game.INPUT] = game.inputAt(0)
        world:update(3 / 64)
        local hash = world:hash()
        recording:seek(3)
        assert.equal(hash, world:hash())

        world = require("weft.tecs").newWorld({ pipelineFactory = function() return { addSystem = type } end })
        fails("takes its own steps", function() world:startRecording() end)
    end)

    it("tells stderr once of a full disk, and leaves a file that opens", function()
        local path = os.tmpname()
        local output = support.run(([[ulimit -f 16; trap "" XFSZ; luajit -e '
            local game = require("spec.recorded_game").weft
            local world = game.create()
            local recording = game.record(world, { path = "%s" })
            game.play(world, 60)
            io.write(tostring((recording:close())))']]):format(path))
        assert.matches("^weft_recording: stopped at step %d+: cannot write [^\n]*\nnil$", output)
        local world = games.weft.create()
        local opened = world:openRecording(path, { inputs = { games.weft.INPUT } })
        local _, last = opened:getSteps()
        opened:seek(last)
        assert.equal(games.weft.play(games.weft.create(), last)[last], world:hash())
        os.remove(path)
    end)
end)
