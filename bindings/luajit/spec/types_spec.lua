local ffi = require("ffi")
local tecs = require("weft")
local support = require("spec.support")

local Position, Health, Frozen, Inventory = support.Position, support.Health, support.Frozen, support.Inventory
local fails = support.fails

local function withFields(fields)
    return { name = "Subject", container = {}, fields = fields }
end

describe("types", function()
    local world
    before_each(function() world = tecs.newWorld() end)

    it("are their containers, whichever table the constructor comes from", function()
        for _, module in ipairs({ tecs, tecs.ecs }) do
            for _, name in ipairs({ "newFFIComponent", "newFFIRelationship", "newComponent", "newRelationship" }) do
                local config = withFields({ { "x", "float" } })
                assert.equal(config.container, module[name](config))
            end
            for _, name in ipairs({ "newTagComponent", "newScalarComponent", "newEvent" }) do
                local container = {}
                assert.equal(container, module[name]({ name = "Subject", container = container }))
            end
        end
    end)

    it("work in every world, in any order of first use", function()
        local other = tecs.newWorld()
        local here, there = world:spawn(Position(1, 0), Health(2)), other:spawn(Health(4), Position(3, 0))
        assert.same({ 1, 2 }, { world:get(here, Position).x, world:get(here, Health) })
        assert.same({ 3, 4 }, { other:get(there, Position).x, other:get(there, Health) })
    end)

    it("are known by name: a second declaration shares the data, or conflicts", function()
        local id = world:spawn(Position(1, 2))
        assert.equal(2, world:get(id, support.floats("Position", { "x", "y" })).y)
        local Wider = support.floats("Position", { "x", "y", "z" })
        fails("already registered", function() world:get(id, Wider) end)
        support.floats("Position", { "x", "y" })
    end)

    it("bring along what they require", function()
        local Body = tecs.newTagComponent({ name = "Body", requires = { Health, Inventory } })
        local id = world:spawn(Body)
        assert.same({ 100, {} }, { world:get(id, Health), world:get(id, Inventory).items })
    end)

    it("must be what a call is given", function()
        local id = world:spawn()
        fails("expected a component", function() world:spawn(Position(), nil) end)
        fails("expected a component", function() world:set(id, { x = 1 }) end)
        fails("not a scalar", function() world:set(id, Position, 1) end)
        fails("expected a declared type", function() world:add(id, Position()) end)
    end)

    for _, kind in ipairs({ "newFFIComponent", "newComponent" }) do
        describe("from " .. kind, function()
            local function declare(config)
                config.name, config.container = "Range", config.container or {}
                config.fields, config.defaults = { { "low", "double" }, { "high", "double" } }, { 1, 10 }
                return tecs[kind](config)
            end
            local function ends(range) return { range.low, range.high } end

            it("are built by position or by name, over their defaults", function()
                local Range = declare({})
                assert.same({ 2, 3 }, ends(Range(2, 3)))
                assert.same({ 1, 3 }, ends(Range(nil, 3)))
                assert.same({ 0, 10 }, ends(Range.new({ low = 0 })))
                assert.same({ 1, 10 }, ends(world:get(world:spawn(Range), Range)))
                fails('no field "hihg"', function() Range.new({ hihg = 3 }) end)
            end)

            it("run init last, on either path", function()
                local Range = declare({ init = function(range, low, high) range.high = math.max(low, high) end })
                assert.same({ 20, 20 }, ends(Range(20)))
                assert.same({ 5, 5 }, ends(Range.new({ low = 5, high = 2 })))
            end)

            it("skip init under a custom __call", function()
                local Range = declare({
                    init = function(range) range.low = -1 end,
                    __call = function(range, width) range.high = range.low + width end,
                })
                assert.same({ 1, 5 }, ends(Range(4)))
                assert.same({ -1, 4 }, ends(Range.new({ high = 4 })))
            end)

            it("take what a custom __call or new returns", function()
                local Range = declare({
                    __call = function(self, both) return self.new({ both = both }) end,
                    new = function(values) return { low = values.both, high = values.both } end,
                })
                assert.same({ 7, 7 }, ends(world:get(world:spawn(Range(7)), Range)))
            end)

            it("find methods in their container", function()
                local Range = declare({ container = { width = function(self) return self.high - self.low end } })
                assert.equal(9, world:get(world:spawn(Range()), Range):width())
            end)
        end)
    end

    describe("with C fields", function()
        it("hold numbers, booleans, arrays, pointers, structs and entities", function()
            ffi.cdef("typedef struct { float u, v; } spec_pair;")
            local Mixed = tecs.newFFIComponent(withFields({
                { "flag", "bool" }, { "color", "float[4]" }, { "small", "unsigned char" }, { "owner", "entity" },
                { "grid", "short [2][2]" }, { "pair", "spec_pair" }, { "user", "void *" }, { "big", "int64_t" },
            }))
            local owner = world:spawn()
            local id = world:spawn(Mixed(true, { 1, 2, 3, 4 }, 200, owner, { { 1, 2 }, { 3, 4 } }, { 5, 6 }, nil, 7LL))
            local got = world:getMut(id, Mixed)
            assert.same(
                { true, 4, 200, owner, 3, 6, 7 },
                { got.flag, got.color[3], got.small, got.owner, got.grid[1][0], got.pair.v, tonumber(got.big) })
            got.owner = nil
            assert.is_nil(world:get(id, Mixed).owner)
        end)

        it("can be copied from one entity to another, into a column that grows", function()
            local source = world:spawn(Position(4, 5))
            for _ = 1, 200 do assert.equal(5, world:get(world:spawn(world:get(source, Position)), Position).y) end
        end)

        it("refuse a value that does not fit a field", function()
            fails('Position.y cannot hold "up"', function() Position(1, "up") end)
            fails('no field "z"', function() Position().z = 1 end)
        end)

        for _, kind in ipairs({ "newFFIComponent", "newFFIRelationship" }) do
            it("are checked when " .. kind .. " declares them", function()
                local declare = tecs[kind]
                for _, name in ipairs({ "", "2x", "a b", "a.b", "x; int y", "int" }) do
                    fails("not a C identifier", function() declare(withFields({ { name, "float" } })) end)
                end
                for _, spelling in ipairs({ "", " ", "flaot", "void", "float[0]", "float[?]", "int; int", "[2]" }) do
                    fails("unknown type", function() declare(withFields({ { "x", spelling } })) end)
                end
                fails("declared twice", function() declare(withFields({ { "x", "float" }, { "x", "int" } })) end)
                fails("is a string", function() declare(withFields({ { "x", "string" } })) end)
                fails("a name and a type", function() declare(withFields({ "x" })) end)
                fails("name must be", function() declare({ container = {}, fields = { { "x", "int" } } }) end)
                fails("container and fields", function() declare({ name = "A", fields = { { "x", "int" } } }) end)
                fails("container and fields", function() declare({ name = "A", container = {} }) end)
            end)
        end

        it("have Weft judge their flags at once", function()
            fails("enableable", function() support.floats("Odd", { "x" }, { startsOff = true }) end)
            fails("defaults", function() support.floats("Odd", { "x" }, { defaults = { x = 1 } }) end)
        end)
    end)

    describe("that are Lua tables", function()
        it("store the very table, in entities and columns", function()
            local first, second = Inventory("ann"), Inventory("bob")
            local id = world:spawn(first)
            assert.equal(first, world:get(id, Inventory))
            local column = support.archetypeOf(world, id):getMut(Inventory)
            assert.equal(first, column[1])
            column[1] = second
            world:set(id, Frozen)
            assert.equal(second, world:get(id, Inventory))
            assert.is_nil(column[1])
            fails("another type", function() column[1] = Position() end)
        end)

        it("store it from a scope too", function()
            local first, second = Inventory("ann"), Inventory("bob")
            world:defer()
            local a, b = world:spawn(first), world:spawn()
            world:set(b, second)
            world:commit()
            assert.equal(first, world:get(a, Inventory))
            assert.equal(second, world:get(b, Inventory))
        end)

        it("share nothing between defaults or clones", function()
            local first = world:batchSpawn(2, { Inventory })
            table.insert(world:get(first, Inventory).items, "rope")
            table.insert(world:get(world:clone(first), Inventory).items, "lamp")
            assert.same({ "rope" }, world:get(first, Inventory).items)
            assert.same({ {}, {} }, { world:get(first + 1, Inventory).items, Inventory().items })
        end)

        it("take any fields if they list none, but then init needs new", function()
            local Bag = tecs.newComponent({ name = "Bag" })
            assert.equal(print, world:get(world:spawn(Bag.new({ use = print })), Bag).use)
            fails("needs fields", function() tecs.newComponent({ name = "Bag", init = print }) end)
        end)
    end)

    describe("that are scalars", function()
        for kind, pair in pairs({ number = { 1.5, 0 }, boolean = { true, false }, string = { "a", "" } }) do
            it("read and write a bare " .. kind, function()
                local Scalar = tecs.newScalarComponent({ name = "Scalar", kind = kind, default = pair[1] })
                local id = world:spawn(Scalar)
                assert.equal(pair[1], world:get(id, Scalar))
                world:set(id, Scalar, pair[2])
                assert.equal(pair[2], world:get(id, Scalar))
                local column = support.archetypeOf(world, id):getMut(Scalar)
                assert.equal(pair[2], column[1])
                column[1] = pair[1]
                assert.equal(pair[1], world:get(id, Scalar))
                assert.equal(pair[2], world:get(world:spawn(Scalar.new({ value = pair[2] })), Scalar))
                fails("holds a " .. kind, function() world:set(id, Scalar, {}) end)
            end)
        end

        it("keep a string that Lua has collected", function()
            local id = world:spawn(tecs.Name(("n"):rep(50)))
            world:spawn(Health(1))
            support.collectAll()
            assert.equal(("n"):rep(50), world:get(id, tecs.Name))
            fails("NUL", function() tecs.Name("a\0b") end)
        end)
    end)

    it("that are tags read as their container", function()
        local id = world:spawn(Frozen())
        assert.equal(Frozen, world:get(id, Frozen))
        assert.equal(Frozen, support.archetypeOf(world, id):get(Frozen)[1])
    end)

    it("that are built in have the fields and defaults of their C structs", function()
        local structs = { TTL = "ttl", Transform = "transform", RelativeTransform = "relative_transform" }
        for name, struct in pairs(structs) do
            local container = tecs.builtins[name]
            local stored = world:get(world:spawn(container), container)
            assert.equal(ffi.string(stored, ffi.sizeof("weft_" .. struct)), ffi.string(container(), ffi.sizeof(stored)))
        end
        local raw = tecs.Transform(1, 2, 3, 4, 5, 6, 7)
        local seen = ffi.cast("weft_transform *", raw)
        assert.same({ raw.z, raw.layer, raw.rotation, raw.scaleY }, { seen.z, seen.layer, seen.rotation, seen.scale_y })
    end)
end)
