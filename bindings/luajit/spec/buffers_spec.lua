local ffi = require("ffi")
local C = require("weft.library")
local support = require("spec.support")

local Position, Frozen = support.Position, support.Frozen
local fails = support.fails

local function same(number) return number end
local function text(number) return "n" .. number end
local function isOdd(number) return number % 2 == 1 end

---Each has the value 9 for its default.
local KINDS = {
    { name = "struct", field = "n", value = same, options = { fields = { { "n", "int" } }, defaults = { 9 } } },
    {
        name = "large struct",
        field = "n",
        value = same,
        options = { fields = { { "n", "int" }, { "rest", "double[40]" } }, defaults = { 9 } },
    },
    { name = "number", value = same, options = { default = 9 } },
    { name = "string", value = text, options = { default = "n9" } },
    { name = "boolean", value = isOdd, options = { default = true } },
}

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local tecs = require(module)

    local function declare(name, options)
        local config = { name = ("%s.buffer.%s"):format(module, name), container = {}, buffer = true }
        for option, value in pairs(options) do config[option] = value end
        return (config.fields and tecs.newFFIComponent or tecs.newScalarComponent)(config)
    end

    for _, kind in ipairs(KINDS) do
        describe(("a buffer of %ss in %s"):format(kind.name, module), function()
            local T, world = declare(kind.name, kind.options), nil
            local function make(number) return T(kind.value(number)) end
            local Needy = tecs.newTagComponent({ name = T.componentName .. ".needy", requires = { make(4) } })

            local function holds(id, numbers, subject)
                local expected = numbers and {}
                for i, number in ipairs(numbers or {}) do expected[i] = kind.value(number) end
                assert.same(expected, support.elements(subject or world, id, T, kind.field))
            end

            local function write(elements, index, number)
                elements[index] = kind.field and make(number) or kind.value(number)
            end

            local function spawn(...)
                local id, list = world:spawn(Position), {}
                for i, number in ipairs({ ... }) do list[i] = make(number) end
                world:bufferSet(id, T, list)
                return id
            end

            before_each(function() world = tecs.newWorld() end)
            after_each(function() support.assertLeavesNothing(world) end)

            it("is absent, empty, or holds the one value of a spawn", function()
                local id = world:spawn()
                assert.same({ nil, 0 }, { world:buffer(id, T) })
                assert.is_false(world:has(id, T))
                world:add(id, T)
                holds(id, {})
                assert.is_true(world:has(id, T))
                holds(world:spawn(T), {})
                holds(world:spawn(make(2), Position), { 2 })
                world:remove(id, T)
                assert.same({ nil, 0 }, { world:bufferMut(id, T) })
                assert.same({ nil, 0 }, { world:buffer(nil, T) })
            end)

            it("holds each value of a spawn, in order", function()
                holds(world:spawn(make(2), Position, make(1), T, make(3)), { 2, 1, 3 })
                holds(world:spawn(Needy, make(1), make(2)), { 1, 2 })
                local prefab = world:newPrefab("listed", { entity = spawn(5, 6, 7) })
                world:defer()
                local many = world:spawn(make(1), make(2), make(3), make(4), make(5), make(6), make(7), make(8))
                local copy = prefab:spawn(make(2), make(1))
                world:commit()
                holds(many, { 1, 2, 3, 4, 5, 6, 7, 8 })
                holds(copy, { 2, 1 })
                for _ = 1, 3 do holds(prefab:spawn(make(3), make(4)), { 3, 4 }) end
            end)

            it("is set, pushed, erased, resized and written in place", function()
                local id = spawn(1, 2, 3)
                world:bufferPush(id, make(4))
                world:bufferPush(id, T)
                holds(id, { 1, 2, 3, 4, 9 })
                world:bufferErase(id, T, 1)
                world:bufferErase(id, T, 2, 2)
                world:bufferErase(id, T, 3, 0)
                holds(id, { 2, 9 })
                world:bufferResize(id, T, 3)
                write(world:bufferMut(id, T), 2, 6)
                world:add(id, T)
                holds(id, { 2, 6, 9 })
                world:bufferResize(id, T, 1)
                holds(id, { 2 })
                world:bufferSet(id, T, { T, make(8) })
                holds(id, { 9, 8 })
                world:bufferSet(id, T, {})
                holds(id, {})
            end)

            it("is set from its own elements, and from a long list", function()
                local id, numbers, list = spawn(1, 2), {}, {}
                local elements = world:buffer(id, T)
                world:bufferSet(id, T, { elements[2], elements[1], elements[2] })
                holds(id, { 2, 1, 2 })
                for i = 1, kind.name == "large struct" and 300 or 70000 do numbers[i], list[i] = i, make(i) end
                world:bufferSet(id, T, list)
                holds(id, numbers)
            end)

            it("stages a set in a scope, and makes the other changes at once", function()
                local id, bare = spawn(1), world:spawn()
                world:defer()
                world:bufferSet(id, T, { make(2), make(3) })
                world:bufferSet(bare, T, { make(4) })
                world:bufferPush(id, make(6))
                holds(id, { 1, 6 })
                holds(bare, nil)
                fails("still staged", function() world:bufferPush(bare, make(1)) end)
                local born = world:spawn()
                world:bufferSet(born, T, { make(7), make(8) })
                world:commit()
                holds(id, { 2, 3 })
                holds(bare, { 4 })
                holds(born, { 7, 8 })
            end)

            it("stays through a move and compaction, and is copied by a clone", function()
                local gone, id = spawn(5), spawn(1, 2)
                world:despawn(gone)
                world:set(id, Frozen)
                local copy = world:clone(id)
                write(world:bufferMut(copy, T), 1, 4)
                support.collectAll()
                world:compact()
                holds(gone, nil)
                holds(id, { 1, 2 })
                holds(copy, { 4, 2 })
            end)

            it("comes with bundles", function()
                holds(world:newBundle("empty", { with = { [T] = true, Frozen } }):spawn(),
                    kind.name == "boolean" and module == "weft" and { 1 } or {})
                holds(world:newBundle("one", { with = { make(2) } }):spawn(), { 2 })
                holds(world:newBundle("given", { required = { T } }):spawn(make(3)), { 3 })
            end)

            it("comes with batches", function()
                local first = world:batchSpawn(2, { Position, T }, function(archetype, from, to)
                    for row = from, to do world:bufferPush(archetype.entities[row], make(row)) end
                end)
                local bare, placed = world:spawn(Position), world:query({ include = { Position } })
                world:batchAdd(placed, T)
                holds(first + 1, { 2 })
                holds(bare, {})
                world:batchSet(placed, T, function(archetype, from, to)
                    for row = from, to do world:bufferPush(archetype.entities[row], make(7)) end
                end)
                holds(first, { 1, 7 })
                world:batchSet(placed, make(4))
                world:bufferPush(bare, make(5))
                holds(first, { 4 })
                holds(bare, { 4, 5 })
                world:batchRemove(placed, T)
                holds(bare, nil)
            end)

            it("is required with one element, on every path", function()
                local added, batched, has = world:spawn(), world:spawn(Frozen), spawn(1, 2)
                world:add(added, Needy)
                world:add(has, Needy)
                world:batchAdd(world:query({ include = { Frozen } }), Needy)
                for _, id in ipairs({ added, batched, world:spawn(Needy), (world:batchSpawn(2, { Needy })) }) do
                    holds(id, { 4 })
                end
                holds(has, { 1, 2 })
                local gains, loses = world:spawn(), spawn(1)
                world:defer()
                world:bufferSet(gains, T, { make(1), make(2) })
                world:remove(loses, T)
                world:add(gains, Needy)
                world:add(loses, Needy)
                world:commit()
                holds(gains, { 1, 2 })
                holds(loses, { 4 })
            end)

            it("is matched by a query, changed in a system, and marked dirty by each change", function()
                local id, all = spawn(1), world:query({ include = { T } })
                world:addSystem({
                    name = "grow",
                    phase = tecs.phases.Update,
                    run = function()
                        for _, length, entities in all:iter() do
                            for row = 1, length do world:bufferPush(entities[row], make(2)) end
                        end
                    end,
                })
                world:update(0)
                world:removeSystem("grow")
                holds(id, { 1, 2 })
                local archetype = support.archetypeOf(world, id)
                for _, change in ipairs({
                    function() world:bufferMut(id, T) end,
                    function() world:bufferPush(id, T) end,
                    function() world:bufferErase(id, T, 1) end,
                    function() world:bufferResize(id, T, 4) end,
                    function() world:bufferSet(id, T, {}) end,
                }) do
                    world:update(0)
                    world:buffer(id, T)
                    assert.is_false(archetype:isComponentDirty(T))
                    change()
                    assert.is_true(archetype:isComponentDirty(T))
                end
            end)

            it("is hashed, and comes back from a checkpoint, even after a write that was not marked", function()
                local id, other = spawn(1, 2), spawn(3)
                local checkpoint, hash = world:newCheckpoint():save(), world:hash()
                write(world:buffer(id, T), 1, 4)
                assert.not_equal(hash, world:hash())
                checkpoint:restore()
                assert.equal(hash, world:hash())
                world:bufferResize(id, T, 100)
                world:despawn(other)
                world:compact()
                checkpoint:rollback()
                holds(id, { 1, 2 })
                holds(other, { 3 })
            end)

            it("comes back from a save and from both kinds of snapshot", function()
                local ids = { spawn(1, 2, 3), spawn(), spawn(4) }
                for _, load in ipairs({
                    function(twin) twin:load(world:save()) end,
                    function(twin) twin:loadSnapshot(world:saveSnapshot()) end,
                    function(twin) twin:loadSnapshot(world:saveSnapshot({ format = "table" })) end,
                }) do
                    local twin = tecs.newWorld()
                    load(twin)
                    for i, numbers in ipairs({ { 1, 2, 3 }, {}, { 4 } }) do holds(ids[i], numbers, twin) end
                    assert.equal(world:hash(), twin:hash())
                end
                holds(world:load(world:save(), { instantiate = true }).entities[ids[1]], { 1, 2, 3 })
            end)

            it("refuses the calls for one value, and names the call to use", function()
                local id = spawn(1)
                local archetype = support.archetypeOf(world, id)
                fails("is a buffer, which holds many values; use world:buffer", function() world:get(id, T) end)
                fails("use world:bufferMut", function() world:getMut(id, T) end)
                fails("use world:bufferSet", function() world:set(id, make(2)) end)
                fails("use world:buffer", function() archetype:get(T) end)
                fails("use world:bufferMut", function() archetype:getMut(T) end)
                fails("use world:bufferSet", function() archetype:set(1, make(2)) end)
                holds(id, { 1 })
            end)

            it("refuses a bad range, length or list, and an entity that lacks it", function()
                local id, bare = spawn(1, 2), world:spawn()
                fails("has 2 elements, and 2 from element 2 go past", function() world:bufferErase(id, T, 2, 2) end)
                fails("has 2 elements, and 1 from element 3 go past", function() world:bufferErase(id, T, 3) end)
                fails("the first element to erase must be", function() world:bufferErase(id, T, 0) end)
                fails("the number of elements to erase must be", function() world:bufferErase(id, T, 1, -1) end)
                fails("from 0 to 16777216", function() world:bufferResize(id, T, 2 ^ 24 + 1) end)
                fails("element 2 of the list", function() world:bufferSet(id, T, { make(1), Position() }) end)
                fails("element 1 of the list", function() world:bufferSet(id, T, { {} }) end)
                fails("element 1 of the list", function() world:bufferSet(id, T, { 1LL }) end)
                fails("element 1 of the list", function() world:bufferSet(id, T, { ffi.new("int[1]") }) end)
                fails("expected a component or its type, not 1LL", function() world:bufferPush(id, 1LL) end)
                fails("expected a component or its type, not 1LL", function() world:spawn(T, 1LL) end)
                fails("must be a list", function() world:bufferSet(id, T, { n = 1 }) end)
                fails("the list of elements must be a table", function() world:bufferSet(id, T) end)
                fails("has no " .. T.componentName, function() world:bufferPush(bare, T) end)
                fails("has no " .. T.componentName, function() world:bufferResize(bare, T, 1) end)
                world:despawn(bare)
                fails("weft_buffer_erase", function() world:bufferErase(bare, T, 1) end)
                fails("weft_buffer_set", function() world:bufferSet(bare, T, {}) end)
                holds(id, { 1, 2 })
            end)
        end)
    end

    describe("buffers of " .. module, function()
        local Item = declare("Item", { fields = { { "maker", "entity" }, { "code", "char[4]" }, { "count", "int" } } })
        local Word = declare("Word", { kind = "string" })
        local Step = declare("Step", { kind = "number" })
        local world

        before_each(function() world = tecs.newWorld() end)

        it("are declared only where Weft can hold one", function()
            fails("sparse", function() declare("Sparse", { kind = "number", sparse = true }) end)
            fails("leave out serialize", function()
                declare("Hooked", { fields = { { "n", "int" } }, serialize = function() return {} end })
            end)
            local config = { name = module .. ".buffer.Table", fields = { "n" }, buffer = true }
            if module == "weft" then fails('no option "buffer"', function() tecs.newComponent(config) end) end
        end)

        it("have calls that refuse other types", function()
            local id = world:spawn(Position)
            fails("Position is not a buffer; use world:get", function() world:buffer(id, Position) end)
            fails("use world:getMut", function() world:bufferMut(id, Position) end)
            fails("use world:set", function() world:bufferSet(id, Position, {}) end)
            fails("use world:set", function() world:bufferPush(id, Position()) end)
            fails("not a buffer", function() world:bufferErase(id, Frozen, 1) end)
            fails("not a buffer", function() world:bufferResize(id, Frozen, 1) end)
            fails("not a scalar; pass one value", function() world:bufferPush(id, Item(), Item()) end)
        end)

        it("take a scalar's bare values", function()
            local id = world:spawn()
            world:bufferSet(id, Step, { 1, Step(2) })
            world:bufferPush(id, Step, 3)
            assert.same({ 1, 2, 3 }, support.elements(world, id, Step))
            fails('must be a number, not "4"', function() world:bufferSet(id, Step, { "4" }) end)
            fails('holds a number, not "4"', function() world:bufferPush(id, Step, "4") end)
        end)

        it("of strings are checked, and are never stale", function()
            local id = world:spawn(Word("a"))
            local words = world:buffer(id, Word)
            for i = 2, 100 do world:bufferPush(id, Word, "w" .. i) end
            words[1] = ("b"):rep(3)
            support.collectAll()
            world:compact()
            assert.same({ 100, "bbb", "w100" }, { #words, words[1], words[100] })
            for _, index in ipairs({ 0, 101, 1.5, "1" }) do
                assert.is_nil(words[index])
                fails("has 100 elements, and no element", function() words[index] = "c" end)
            end
            fails("holds a string, not 5", function() words[1] = 5 end)
            fails("NUL", function() words[1] = "a\0" end)
            world:despawn(id)
            assert.same({ 0 }, { #words, words[1] })
            world:destroy()
            fails("destroyed", function() return words[1] == nil end)
        end)

        it("have entity fields that follow a copy", function()
            local outsider, id = world:spawn(), world:spawn(Item)
            local child = world:spawn(tecs.ChildOf(id))
            world:bufferSet(id, Item, { Item(child, "ore", 2), Item(outsider), Item() })
            local copy = world:clone(id, true)
            assert.same({ support.children(world, copy)[1], outsider }, support.elements(world, copy, Item, "maker"))
            local made = world:load(world:save(), { instantiate = true }).entities
            assert.same({ made[child], made[outsider] }, support.elements(world, made[id], Item, "maker"))
            assert.equal("ore", ffi.string(world:buffer(made[id], Item)[1].code))
            world:bufferMut(id, Item)[3].maker = id
            assert.equal(id, world:buffer(id, Item)[3].maker)
        end)

        it("keep one's elements in place while another grows", function()
            local id, other = world:spawn(Step(1)), world:spawn(Step(2))
            local steps = world:bufferMut(id, Step)
            world:bufferResize(other, Step, 100000)
            steps[1] = 5
            assert.same({ 5 }, support.elements(world, id, Step))
        end)

        it("can be switched off, and can require other types", function()
            local Order = declare("Order", { kind = "number", enableable = true, requires = { Position(3, 4) } })
            local id = world:spawn()
            fails("element 1", function() world:bufferSet(id, Order, { "x" }) end)
            assert.is_false(world:has(id, Position))
            world:bufferSet(id, Order, { 7 })
            world:setEnabled(id, Order, false)
            world:loadSnapshot(world:saveSnapshot({ format = "table" }))
            assert.same({}, support.matches(world, { include = { Order } }))
            assert.same({ 3, { 7 } }, { world:get(id, Position).x, support.elements(world, id, Order) })
        end)

        it("run init for an instance, and not for a default", function()
            local Rank = declare("Rank", { fields = { { "n", "int" } }, init = function(rank) rank.n = 5 end })
            local Ranked = tecs.newTagComponent({ name = module .. ".buffer.Ranked", requires = { Rank } })
            local id = world:spawn(Ranked)
            world:bufferPush(id, Rank())
            world:bufferResize(id, Rank, 2)
            assert.same({ 5, 0 }, support.elements(world, id, Rank, "n"))
        end)

        it("can be set from the callback of another set", function()
            local id, other = world:spawn(), world:spawn(Step)
            world:query({ include = { Word }, onEntitiesAdded = function() world:bufferSet(other, Step, { 8, 9 }) end })
            world:bufferSet(id, Word, { "a", "b" })
            assert.same({ "a", "b" }, support.elements(world, id, Word))
            assert.same({ 8, 9 }, support.elements(world, other, Step))
        end)

        it("pass a sync test, and come back from a checkpoint of what is dirty", function()
            local id = world:spawn(Step)
            world:addSystem({
                phase = tecs.phases.FixedUpdate,
                run = function() world:bufferPush(id, Step, world:random(9)) end,
            })
            world:syncTest(3)
            local checkpoint = world:newCheckpoint({ dirtyOnly = true }):save()
            local before = support.elements(world, id, Step)
            world:bufferMut(id, Step)[1] = 77
            checkpoint:restore()
            assert.same({ 3, before }, { #before, support.elements(world, id, Step) })
        end)

        it("may be types that C has registered", function()
            local Native = declare("Native", { fields = { { "n", "int32_t" } } })
            local handle = ffi.new("weft_type", Native.componentName, 4, 4)
            local desc = ffi.new("weft_type_desc", { type = handle, buffer = true })
            desc.fields[0] = { "n", "int32_t", 0, 4 }
            assert.equal(C.WEFT_OK, C.weft_register_raw(world._c, desc))
            local id = world:spawn()
            assert.equal(C.WEFT_OK, C.weft_buffer_set_raw(world._c, id, handle, ffi.new("int32_t[2]", 6, 7), 2))
            world:bufferPush(id, Native(8))
            assert.same({ 6, 7, 8 }, support.elements(world, id, Native, "n"))
        end)

        it("are read in a system without making garbage", function()
            local first, holders, sum = world:batchSpawn(100, { Step }), world:query({ include = { Step } }), 0
            for id = first, first + 99 do world:bufferSet(id, Step, { 1, 2, 3, 4, 5, 6, 7, 8 }) end
            world:addSystem({
                phase = tecs.phases.Update,
                run = function()
                    for _, length, entities in holders:iter() do
                        for row = 1, length do
                            local steps, count = world:buffer(entities[row], Step)
                            for i = 1, count do sum = sum + steps[i] end
                        end
                    end
                end,
            })
            local garbage = support.garbageOf(function()
                sum = 0
                for _ = 1, 100 do world:update(0) end
            end)
            assert.same({ 0, 100 * 100 * 36 }, { garbage, sum })
        end)

        for _, mode in ipairs({ "on", "off" }) do
            it("keep their elements in hot loops, with the compiler " .. mode, function()
                jit[mode]()
                jit.flush()
                finally(jit.on)
                local first, sum = world:batchSpawn(300, { Item }), 0
                for round = 1, 20 do
                    for id = first, first + 299 do
                        world:bufferPush(id, Item(id, nil, round))
                        local items, count = world:bufferMut(id, Item)
                        for i = 1, count do items[i].count = items[i].count + 1 end
                        if round % 5 == 0 then world:bufferErase(id, Item, 1) end
                    end
                end
                for id = first, first + 299 do
                    local items, count = world:buffer(id, Item)
                    for i = 1, count do sum = sum + (items[i].maker == id and items[i].count or 0) end
                end
                assert.equal(300 * 16 * 21, sum)
            end)
        end
    end)
end
