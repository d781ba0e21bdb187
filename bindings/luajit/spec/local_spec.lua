local support = require("spec.support")
local declareKinds = require("spec.sparse_kinds")

local Position = support.Position

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local tecs, prefix = require(module), module .. ".local."
    local kinds = declareKinds(tecs, prefix, true)

    for _, kind in ipairs(kinds) do
        describe(("a local %s of %s"):format(kind.name, module), function()
            local T, make, world = kind.T, kind.make, nil

            before_each(function() world = tecs.newWorld() end)
            after_each(function() support.assertLeavesNothing(world) end)

            it("changes neither the hash, nor a save, nor a snapshot", function()
                local function record()
                    local snapshot = world:saveSnapshot({ format = "table" })
                    return { world:hash(), world:save(), world:saveSnapshot().buffer:tostring(), snapshot }
                end
                local first = world:batchSpawn(3, { Position })
                local before = record()
                world:set(first + 1, make(2))
                assert.same(before, record())
            end)

            it("stays through a restore, on the entities that are alive afterwards", function()
                local stays, gains, dies = world:spawn(make(1)), world:spawn(), world:spawn(make(3))
                local checkpoint = world:newCheckpoint():save()
                world:set(stays, make(2))
                world:set(gains, make(4))
                local born = world:spawn(make(5))
                world:despawn(dies)
                checkpoint:restore()
                assert.same({ kind.expect(2), kind.expect(4) }, { kind.read(world, stays), kind.read(world, gains) })
                assert.same({ dies }, support.matches(world, { exclude = { T } }))
                assert.equal(born, world:spawn())
                assert.is_false(world:has(born, T))
            end)

            it("is dropped by every kind of load", function()
                local id = world:spawn(Position)
                for _, load in ipairs({
                    function() world:load(world:save()) end,
                    function() world:loadSnapshot(world:saveSnapshot()) end,
                    function() world:loadSnapshot(world:saveSnapshot({ format = "table" })) end,
                }) do
                    world:set(id, make(1))
                    load()
                    assert.same({ true, false }, { world:isAlive(id), world:has(id, T) })
                    support.assertNoTables(world)
                end
            end)

            it("is cloned, and kept by compaction and by a load that only adds entities", function()
                local id = world:spawn(Position, make(2))
                local copy = world:clone(id)
                world:despawn(id)
                local made = world:load(world:save(), { instantiate = true }).entities[copy]
                world:compact()
                assert.equal(kind.expect(2), kind.read(world, copy))
                assert.is_false(world:has(made, T))
            end)
        end)
    end

    describe("local components of " .. module, function()
        local Look = kinds[2].T

        it("hold any value, and a restore leaves the very table", function()
            local world, look = tecs.newWorld(), Look(print)
            local id = world:spawn(look)
            world:newCheckpoint():save():rollback()
            world:save()
            assert.equal(look, world:get(id, Look))
        end)

        it("come back to a revived entity through a frame system", function()
            local world, made = tecs.newWorld(), 0
            local unseen = world:query({ include = { Position }, exclude = { Look } })
            world:addSystem({
                phase = tecs.phases.Update,
                run = function()
                    for _, length, entities in unseen:iter() do
                        for row = 1, length do
                            made = made + 1
                            world:set(entities[row], Look(made))
                        end
                    end
                end,
            })
            local stays, dies = world:spawn(Position), world:spawn(Position)
            world:update(0)
            local checkpoint = world:newCheckpoint():save()
            world:despawn(dies)
            checkpoint:rollback()
            world:update(0)
            assert.same({ 1, 3 }, { world:get(stays, Look).amount, world:get(dies, Look).amount })
        end)

        it("require, and are required by, only local ones", function()
            local world = tecs.newWorld()
            local function tag(name, isLocal, required)
                local config = { name = prefix .. name, sparse = true, transient = isLocal, requires = { required } }
                return tecs.newTagComponent(config)
            end
            assert.equal(4, world:get(world:spawn(tag("Shown", true, Look(4))), Look).amount)
            support.fails("local", function() world:spawn(tag("Placed", true, Position)) end)
            support.fails("local", function() world:spawn(tag("Shared", false, Look)) end)
        end)
    end)
end
