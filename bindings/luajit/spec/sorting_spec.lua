local tecs = require("weft")
local support = require("spec.support")

local Position, Health, Frozen, Burning = support.Position, support.Health, support.Frozen, support.Burning
local fails = support.fails

local Card = tecs.newComponent({ name = "sorting.Card", fields = { "x", "suit" } })
local Rare = support.floats("sorting.Rare", { "x" }, { sparse = true })
local Owes = tecs.newFFIRelationship({ name = "sorting.Owes", container = {}, fields = { { "sum", "int64_t" } } })
local Row = tecs.newFFIComponent({ name = "sorting.Row", container = {}, fields = { { "cells", "int32_t[2]" } } })

local function xOf(value) return value.x end

local KEYS = {
    { "a struct's field", Position, "x" },
    { "a function of a struct", Position, xOf },
    { "a table's field", Card, "x" },
    { "a function of a table", Card, xOf },
    { "a sparse struct's field", Rare, "x" },
    { "a function of a sparse struct", Rare, xOf },
}

local function listOf(entities, count)
    local list = {}
    for i = 1, count do list[i] = entities[i] end
    return list
end

describe("a sorted query", function()
    local world
    before_each(function() world = tecs.newWorld() end)

    for _, case in ipairs(KEYS) do
        local T, key = case[2], case[3]

        it("by " .. case[1] .. " breaks ties by ID, and puts those without a key last", function()
            local lacks, nan = world:spawn(Health), world:spawn(Health, T(0 / 0))
            local tied, high = world:spawn(Health, T(2), Frozen), world:spawn(Health, T(9))
            local low, later = world:spawn(Health, T(-1)), world:spawn(Health, T(2))
            local query = world:query({ include = { Health } })
            assert.same({ low, tied, later, high, lacks, nan }, listOf(query:sorted(T, key)))
            assert.same({ high, tied, later, low, lacks, nan }, listOf(query:sorted(T, key, "descending")))
        end)

        it("by " .. case[1] .. " agrees with table.sort through random changes and rollbacks", function()
            local query, dice = world:query({ include = { T }, exclude = { Burning } }), tecs.newWorld({ seed = 5 })
            local checkpoint, ids = world:newCheckpoint():save(), {}
            for round = 1, 300 do
                local id, action = ids[dice:random(#ids + 1)], dice:random(20)
                if not world:isAlive(id) then
                    ids[#ids + 1] = world:spawn(T(dice:random(9)), action % 2 == 0 and Frozen or Health, Burning)
                elseif action <= 8 then
                    world:getMut(id, T).x = dice:random(9)
                elseif action <= 17 then
                    world:setEnabled(id, Burning, action == 17)
                elseif action <= 19 then
                    world:despawn(id)
                else
                    checkpoint:rollback()
                end
                if round % 10 == 0 then checkpoint:save() end
                local expected = support.visited(query:iter())
                table.sort(expected, function(a, b)
                    local x, y = world:get(a, T).x, world:get(b, T).x
                    return x < y or x == y and a < b
                end)
                assert.same(expected, listOf(query:sorted(T, key)))
            end
            assert.is_true(query:count() > 5)
        end)
    end

    it("takes a scalar, a built-in type and an edge", function()
        local bank = world:spawn()
        local a = world:spawn(Health(5), tecs.Transform.new({ scaleY = 1 }), tecs.Name("abc"), Owes(bank, 9))
        local b = world:spawn(Health(3), tecs.Transform.new({ scaleY = 2 }), tecs.Name("z"), Owes(bank, 2))
        local query = world:query({ include = { Health } })
        assert.same({ b, a }, listOf(query:sorted(Health)))
        assert.same({ a, b }, listOf(query:sorted(Health, function(points) return -points end)))
        assert.same({ b, a }, listOf(query:sorted(tecs.Name, string.len)))
        assert.same({ a, b }, listOf(query:sorted(tecs.Transform, "scaleY", "ascending")))
        assert.same({ b, a }, listOf(query:sorted(Owes, "sum")))
    end)

    it("calls a function afresh each time, and takes nil for no key", function()
        local near, far, query, camera = world:spawn(Position(0)), world:spawn(Position(10)), world:query({}), 0
        local function distance(at) return at.x ~= camera + 10 and math.abs(at.x - camera) or nil end
        assert.same({ near, far }, listOf(query:sorted(Position, distance, "descending")))
        camera = 9
        assert.same({ far, near }, listOf(query:sorted(Position, distance)))
        camera = 1
        assert.same({ near, far }, listOf(query:sorted(Position, distance)))
    end)

    it("takes a 64-bit integer from a function", function()
        local low, high = world:spawn(Position(1)), world:spawn(Position(2))
        assert.same({ high, low }, listOf(world:query({}):sorted(Position, function(at) return -1LL * at.x end)))
    end)

    it("leaves the query's changes alone, and opens no scope", function()
        world:spawn(Position(1))
        local query = world:query({ include = { Position }, changed = { Position } })
        for _, key in ipairs({ "x", xOf }) do assert.equal(1, select(2, query:sorted(Position, key))) end
        assert.equal(1, #support.visited(query:iter()))
        for _, key in ipairs({ "x", xOf }) do assert.equal(1, select(2, query:sorted(Position, key))) end
        support.assertQuiet(world)
    end)

    it("gives a list that is read-only, outlasts changes to the world, and ends with the query", function()
        local id, query = world:spawn(Position), world:query({ include = { Position } })
        local list = query:sorted(Position, "x")
        world:despawn(id)
        world:compact()
        assert.same({ 1, id }, { #list, list[1], list[0], list[2], list.x })
        fails("sorted entities are read-only", function() list[1] = 5 end)
        query:sorted(Position, "x")
        assert.same({ 0 }, { #list, list[1] })
        query:destroy()
        fails("this query was destroyed", function() return list[1] + 0 end)
    end)

    it("refuses what gives no key", function()
        local Path = tecs.newScalarComponent({ name = "sorting.Path", buffer = true })
        local query = world:query({})
        world:spawn(Card(1, "clubs"))
        fails("Frozen is a tag", function() query:sorted(Frozen, xOf) end)
        fails("sorting.Path is a buffer", function() query:sorted(Path, xOf) end)
        fails("Name is a string", function() query:sorted(tecs.Name) end)
        fails('Position has no field "z"', function() query:sorted(Position, "z") end)
        fails("sorting.Row.cells is not one number", function() query:sorted(Row, "cells") end)
        fails("the key to sort by, unless it is a function, must be a string", function() query:sorted(Position) end)
        fails('sorting.Card by must be a number or nil, not "clubs"', function() query:sorted(Card, "suit") end)
        fails('must be "ascending" or "descending", not true', function() query:sorted(Position, "x", true) end)
    end)

    it("is sound after a function that fails, sorts it, or changes its matches", function()
        local a, b, query = world:spawn(Position(2)), world:spawn(Position(1)), world:query({ include = { Position } })
        assert.error(function() query:sorted(Position, function() error("no key", 0) end) end, "no key")
        fails("a key function cannot sort its own query", function()
            query:sorted(Position, function() return #query:sorted(Position, "x") end)
        end)
        local extra = world:spawn(Position(0))
        fails("the key function for Position changed what the query matches", function()
            query:sorted(Position, function(at)
                if at.x == 0 then world:despawn(extra) end
                return 0
            end)
        end)
        assert.same({ b, a }, listOf(query:sorted(Position, xOf)))
        support.assertQuiet(world)
    end)

    for _, case in ipairs({ unpack(KEYS, 1, 3) }) do
        it("by " .. case[1] .. " makes no garbage", function()
            local T, key, total = case[2], case[3], 0
            for i = 1, 100 do world:spawn(T(i % 7)) end
            local query = world:query({ include = { T } })
            -- Code that was compiled for the many keys above may allocate on its way to this one.
            jit.flush()
            assert.equal(0, support.garbageOf(function()
                total = 0
                for _ = 1, 200 do
                    local entities, count = query:sorted(T, key)
                    for i = 1, count do total = total + entities[i] end
                end
            end))
            assert.equal(200 * 5050, total)
        end)
    end
end)
