local support = require("spec.support")
local declareKinds = require("spec.sparse_kinds")

local Position, Velocity, Frozen = support.Position, support.Velocity, support.Frozen
local fails, matches = support.fails, support.matches

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local tecs, prefix = require(module), module .. ".sparse."
    local kinds = declareKinds(tecs, prefix)
    local Struct, Table, Number, Tag = kinds[1].T, kinds[2].T, kinds[3].T, kinds[6].T

    for _, kind in ipairs(kinds) do
        describe(("a sparse %s of %s"):format(kind.name, module), function()
            local T, make, world = kind.T, kind.make, nil

            ---Asserts the value of each entity; false stands for none.
            local function holds(ids, numbers, subject)
                for i, id in ipairs(ids) do
                    assert.equal(numbers[i] ~= false, (subject or world):has(id, T))
                    if numbers[i] then assert.equal(kind.expect(numbers[i]), kind.read(subject or world, id)) end
                end
            end

            ---Six entities, of which the second, third and fifth have it.
            local function scatter()
                local ids, numbers = {}, { false, 2, 3, false, 5, false }
                for i in ipairs(numbers) do ids[i] = world:spawn(Position(i, 0)) end
                for i = 6, 1, -1 do
                    if numbers[i] then world:set(ids[i], make(i)) end
                end
                return ids, numbers
            end

            before_each(function() world = tecs.newWorld() end)
            after_each(function() support.assertLeavesNothing(world) end)

            it("is set, added and removed without moving its entity", function()
                local id = world:spawn(Position(1, 2))
                local home, count = support.archetypeOf(world, id), world:getStats().archetypes
                assert.is_nil(world:get(id, T))
                world:add(id, T)
                holds({ id }, { 9 })
                world:set(id, make(2))
                world:add(id, T)
                holds({ id }, { 2 })
                assert.is_true(world:isEnabled(id, T))
                assert.equal(home, support.archetypeOf(world, id))
                assert.equal(count, world:getStats().archetypes)
                world:set(id, T)
                holds({ id }, { 9 })
                world:remove(id, T)
                holds({ id }, { false })
            end)

            it("stays through a move, and ends with its entity", function()
                local id, other = world:spawn(make(2)), world:spawn(make(3))
                world:set(id, Velocity(1, 1))
                holds({ id, other }, { 2, 3 })
                world:despawn(id)
                holds({ id, other, world:spawn() }, { false, 3, false })
            end)

            it("is staged in a scope", function()
                local gains, loses, dies = world:spawn(), world:spawn(make(1)), world:spawn()
                world:defer()
                world:set(gains, make(3))
                world:set(gains, make(2))
                world:remove(loses, T)
                world:set(dies, make(5))
                world:despawn(dies)
                local born = world:spawn(make(4))
                holds({ gains, loses, dies, born }, { false, 1, false, false })
                world:commit()
                holds({ gains, loses, dies, born }, { 2, false, false, 4 })
            end)

            it("is overwritten in a scope by its module's rule", function()
                local settled, changing = world:spawn(make(1)), world:spawn(make(1))
                world:defer()
                world:set(settled, make(2))
                world:remove(changing, T)
                world:set(changing, make(4))
                holds({ settled, changing }, { module == "weft.tecs" and 2 or 1, 1 })
                world:commit()
                holds({ settled, changing }, { 2, 4 })
            end)

            it("comes with spawnAt, a bundle and a clone", function()
                world:spawnAt(40, Position, make(2))
                local given = world:newBundle("Given", { required = { T } }):spawn(make(3))
                local constant = world:newBundle("Constant", { with = { Position, make(4) } }):spawn()
                local copy = world:clone(40)
                world:set(40, make(5))
                holds({ 40, given, constant, copy }, { 5, 3, 4, 2 })
            end)

            it("is taken by every batch call", function()
                local first = world:batchSpawn(2, { Position, T })
                local ids = { first, first + 1, world:spawn(Position), world:spawn(Velocity) }
                local placed = world:query({ include = { Position } })
                holds(ids, { 9, 9, false, false })
                world:batchSet(placed, make(2))
                holds(ids, { 2, 2, 2, false })
                world:batchAdd(world:query({}), T)
                holds(ids, { 2, 2, 2, 9 })
                world:batchRemove(placed, T)
                holds(ids, { false, false, false, 9 })
                world:set(ids[2], make(1))
                world:batchDespawn(world:query({ include = { T } }))
                assert.same({ ids[1], ids[3] }, matches(world, {}))
            end)

            for _, isStaged in ipairs({ false, true }) do
                local when = isStaged and "in a scope" or "at once"

                it("is written by the function of a batch, " .. when, function()
                    local ids = scatter()
                    if isStaged then world:defer() end
                    world:batchSet(world:query({ exclude = { T } }), T, function(archetype, first, last)
                        for row = first, last do
                            holds({ archetype.entities[row] }, { 9 })
                            world:set(archetype.entities[row], make(10 + archetype:get(Position)[row].x))
                        end
                    end)
                    if isStaged then world:commit() end
                    holds(ids, { 11, 2, 3, 14, 5, 16 })
                end)

                it("gets the value that another type requires, " .. when, function()
                    local Owner = tecs.newTagComponent({ name = prefix .. kind.name .. when, requires = { make(4) } })
                    local lacks, has = world:spawn(Position), world:spawn(Position, make(1))
                    local set, fills = world:spawn(), 0
                    if isStaged then world:defer() end
                    world:set(set, Owner)
                    local spawned = world:spawn(Owner)
                    world:batchSet(world:query({ include = { Position } }), Owner, function() end)
                    local batched = world:batchSpawn(1, { Owner }, function(archetype, first)
                        holds({ archetype.entities[first] }, { 4 })
                        fills = fills + 1
                    end)
                    if isStaged then world:commit() end
                    holds({ set, spawned, lacks, has, batched }, { 4, 4, 4, 1, 4 })
                    assert.equal(1, fills)
                end)
            end

            it("selects entities by each list of a query", function()
                local ids = scatter()
                local with, without = { ids[2], ids[3], ids[5] }, { ids[1], ids[4], ids[6] }
                assert.same(with, matches(world, { include = { T } }))
                assert.same(with, matches(world, { present = { T }, temp = true }))
                assert.same(without, matches(world, { exclude = { T } }))
                assert.same(without, matches(world, { absent = { T } }))
                world:set(ids[6], Frozen)
                assert.same({ ids[2], ids[3], ids[5], ids[6] }, matches(world, { includeAny = { T, Frozen } }))
                assert.equal(3, world:query({ include = { T } }):count())
                fails("add and remove it", function() world:query({ disabled = { T } }) end)
            end)

            it("can be read by a query's callbacks as it comes and goes", function()
                local id, log = world:spawn(Position), {}
                local function note(what)
                    return function(archetype, first, last)
                        for row = first, last do
                            table.insert(log, { what, kind.read(world, archetype.entities[row]) })
                        end
                    end
                end
                world:spawn(Position)
                world:query({ include = { T }, onEntitiesAdded = note("in"), onEntitiesRemoved = note("out") })
                world:set(id, make(1))
                world:set(id, make(2))
                world:remove(id, T)
                world:despawn(world:spawn(Position, make(3)))
                local one, two, three = kind.expect(1), kind.expect(2), kind.expect(3)
                assert.same({ { "in", one }, { "out", two }, { "in", three }, { "out", three } }, log)
            end)

            it("counts as changed in every archetype", function()
                local id, other = world:spawn(Position, make(1)), world:spawn(Velocity, make(1))
                local changed, home = world:query({ changed = { T } }), support.archetypeOf(world, other)
                for _, change in ipairs({
                    function() world:set(id, make(2)) end,
                    function() world:getMut(id, T) end,
                    function() world:markComponentDirty(id, T) end,
                    function() world:remove(id, T) end,
                    function() world:add(id, T) end,
                }) do
                    support.visited(changed:iter())
                    world:endFrame()
                    world:get(id, T)
                    assert.same({ 0, false }, { changed:count(), home:isComponentDirty(T) })
                    change()
                    assert.same({ id, other }, support.visited(changed:iter()))
                    assert.is_true(home:isComponentDirty(T))
                end
            end)

            it("has no column", function()
                local id = world:spawn(Position, make(1))
                local home = support.archetypeOf(world, id)
                fails("is sparse, so it has no column; use world:get", function() home:get(T) end)
                fails("use world:getMut", function() home:getMut(T) end)
                fails("use world:set", function() home:set(1, make(2)) end)
                fails("use world:markComponentDirty", function() home:markComponentDirty(T) end)
                fails("use a query", function() world:findArchetypes(T) end)
                assert.is_false(home:has(T))
                assert.same({ Position }, home.componentList)
                holds({ id }, { 1 })
            end)

            for _, dirtyOnly in ipairs({ false, true }) do
                it("is taken back by a checkpoint" .. (dirtyOnly and " of what is dirty" or ""), function()
                    local ids, numbers = scatter()
                    local checkpoint, hash = world:newCheckpoint({ dirtyOnly = dirtyOnly }):save(), world:hash()
                    for _ = 1, 2 do
                        world:set(ids[1], make(1))
                        assert.not_equal(hash, world:hash())
                        world:set(ids[2], make(7))
                        world:remove(ids[3], T)
                        world:despawn(ids[5])
                        world:compact()
                        checkpoint:restore()
                        holds(ids, numbers)
                        assert.equal(hash, world:hash())
                    end
                    checkpoint:destroy()
                end)
            end

            it("comes back from a save and from each form of snapshot", function()
                local ids, numbers = scatter()
                local twin = tecs.newWorld()
                for _, load in ipairs({
                    function() twin:load(world:save()) end,
                    function() twin:loadSnapshot(world:saveSnapshot()) end,
                    function() twin:loadSnapshot(world:saveSnapshot({ format = "table" })) end,
                }) do
                    load()
                    holds(ids, numbers, twin)
                    assert.equal(world:hash(), twin:hash())
                    twin:set(ids[1], make(1))
                end
                twin:clearEntities()
                support.assertNoTables(twin)
            end)

            it("filters a save, and is instantiated from one", function()
                local ids = scatter()
                local bytes = world:save({ filter = world:query({ include = { T } }) })
                local made = world:load(bytes, { instantiate = true }).entities
                assert.is_nil(made[ids[1]])
                holds({ made[ids[2]], made[ids[3]], made[ids[5]] }, { 2, 3, 5 })
                world:observe(0, tecs.OnSnapshotSave, function(event) event:exclude(T) end)
                world:loadSnapshot(world:saveSnapshot())
                assert.same({ ids[1], ids[4], ids[6] }, matches(world, {}))
            end)

            it("keeps its values through compaction", function()
                local ids = {}
                for i = 1, 3000 do ids[i] = world:spawn(make(i)) end
                for i = 2, 2999 do world:despawn(ids[i]) end
                world:compact()
                holds({ ids[1], ids[3000] }, { 1, 3000 })
            end)
        end)
    end

    describe("sparse components of " .. module, function()
        local world
        before_each(function() world = tecs.newWorld() end)

        it("are written in place through getMut", function()
            local id = world:spawn(Struct(1), Table(1))
            world:getMut(id, Struct).amount, world:getMut(id, Table).amount = 2, 3
            assert.same({ 2, 3 }, { world:get(id, Struct).amount, world:get(id, Table).amount })
        end)

        it("split an archetype into runs whose rows count from 1", function()
            local ids, expected, seen = {}, {}, {}
            for i = 1, 300 do ids[i] = world:spawn(Position(i, 0), support.Inventory("e" .. i)) end
            for i = 300, 1, -1 do
                if i % 7 > 2 then
                    world:set(ids[i], Number, i)
                    table.insert(expected, 1, i)
                end
            end
            for archetype, length, entities in world:query({ include = { Position, Number } }):iter() do
                assert.equal(length, archetype:count())
                for row = 1, length do
                    local i = world:get(entities[row], Number)
                    assert.equal(i, archetype:get(Position)[row].x)
                    assert.equal("e" .. i, archetype:get(support.Inventory)[row].owner)
                    world:remove(entities[row], Number)
                    table.insert(seen, i)
                end
            end
            assert.same(expected, seen)
            assert.same({}, matches(world, { include = { Number } }))
        end)

        it("bring the columns that they require, and a batch's function gets every row once", function()
            local config = { name = prefix .. "Pushed", sparse = true, requires = { Velocity(3, 0) } }
            local Pushed, ids, seen = tecs.newTagComponent(config), {}, {}
            for i = 1, 9 do ids[i] = world:spawn(Position(i, 0)) end
            world:set(ids[2], Velocity(1, 0))
            for _, i in ipairs({ 5, 9 }) do
                world:set(ids[i], Pushed)
                assert.equal(3, world:get(ids[i], Velocity).x)
                world:remove(ids[i], Velocity)
            end
            world:batchSet(world:query({ include = { Position } }), Pushed, function(archetype, first, last)
                for row = first, last do table.insert(seen, archetype.entities[row]) end
            end)
            table.sort(seen)
            assert.same(ids, seen)
            assert.same({ 3, 1 }, { world:get(ids[1], Velocity).x, world:get(ids[2], Velocity).x })
        end)

        it("can be changed by the observer of a spawn, and read by that of a despawn", function()
            local seen
            world:observe(0, tecs.OnSpawn, function(event) world:set(event.entity, Table(5)) end)
            world:observe(0, tecs.OnDespawn, function(event) seen = world:get(event.entity, Table).amount end)
            world:despawn(world:spawn(Table(4)))
            assert.equal(5, seen)
            support.assertNoTables(world)
        end)

        it("give a batch's matches one table only in weft.tecs", function()
            local a, b = world:spawn(Position), world:spawn(Position, Table(1))
            world:batchSet(world:query({ include = { Position } }), Table(2))
            assert.equal(module == "weft.tecs", rawequal(world:get(a, Table), world:get(b, Table)))
        end)

        it("are saved through their serializers", function()
            local Sprite = {}
            tecs.newComponent({
                name = prefix .. "Sprite",
                container = Sprite,
                fields = { "path", "draw" },
                sparse = true,
                serialize = function(sprite) return { path = sprite.path } end,
                deserialize = function(_, data) return Sprite(data.path, print) end,
            })
            local a, _, b = world:spawn(Sprite("a", error)), world:spawn(), world:spawn(Sprite("b", error))
            world:load(world:save())
            assert.same({ "a", "b" }, { world:get(a, Sprite).path, world:get(b, Sprite).path })
            assert.equal(print, world:get(b, Sprite).draw)
        end)

        it("pass a sync test", function()
            local plain = world:query({ include = { Position }, exclude = { Tag } })
            world:batchSpawn(5, { Position })
            world:addSystem({
                phase = tecs.phases.FixedUpdate,
                run = function()
                    local id = support.visited(plain:iter())[1]
                    world:set(id, Tag)
                    world:set(id, Table(id))
                end,
            })
            world:syncTest(3)
            assert.equal(2, plain:count())
        end)

        it("let go of a table that a dead entity is given", function()
            local id = world:spawn()
            world:despawn(id)
            assert.is_false(pcall(world.set, world, id, Table(1)))
            support.assertNoTables(world)
        end)

        it("cannot be enableable", function()
            local config = { name = prefix .. "Both", sparse = true, enableable = true }
            fails("enableable", function() tecs.newTagComponent(config) end)
        end)
    end)
end
