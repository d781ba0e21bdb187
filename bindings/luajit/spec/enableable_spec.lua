local tecs = require("weft")
local support = require("spec.support")

local Position, Burning, Inventory = support.Position, support.Burning, support.Inventory
local fails, matches = support.fails, support.matches

describe("an enableable component", function()
    local world
    before_each(function() world = tecs.newWorld() end)

    it("selects entities by each list of a query", function()
        local on, off, without = world:spawn(Burning(1)), world:spawn(Burning(2)), world:spawn()
        world:setEnabled(off, Burning, false)
        assert.same({ on }, matches(world, { include = { Burning } }))
        assert.same({ off, without }, matches(world, { exclude = { Burning } }))
        assert.same({ off }, matches(world, { disabled = { Burning } }))
        assert.same({ on, off }, matches(world, { present = { Burning } }))
        assert.same({ without }, matches(world, { absent = { Burning } }))
        assert.same({ true, false }, { world:isEnabled(on, Burning), world:isEnabled(off, Burning) })
        assert.equal(2, world:get(off, Burning).damage)
    end)

    it("splits an archetype into runs whose rows count from 1 in every column", function()
        local ids = {}
        for i = 1, 300 do
            ids[i] = world:spawn(Burning(i), Position(0, 0), Inventory("e" .. i))
            world:setEnabled(ids[i], Burning, i % 7 > 2)
        end
        for archetype, length, entities in world:query({ include = { Burning } }):iter() do
            local burns, positions = archetype:get(Burning), archetype:getMut(Position)
            assert.equal(length, archetype:count())
            assert.is_nil(entities[length + 1])
            for row = 1, length do
                local i = burns[row].damage
                assert.same({ ids[i], "e" .. i }, { entities[row], archetype:get(Inventory)[row].owner })
                positions[row].x = i
                archetype:set(row, Burning(-i))
            end
        end
        for i, id in ipairs(ids) do
            local expected = i % 7 > 2 and { i, -i } or { 0, i }
            assert.same(expected, { world:get(id, Position).x, world:get(id, Burning).damage })
        end
    end)

    it("flips at once inside a loop, and in batches", function()
        local id = world:spawn(Burning(1))
        local burning = world:query({ include = { Burning } })
        for _ in burning:iter() do
            world:setEnabled(id, Burning, false)
            assert.equal(0, burning:count())
        end
        world:batchSetEnabled(world:query({ disabled = { Burning } }), Burning, true)
        assert.equal(1, burning:count())
    end)

    it("may be a tag that starts off", function()
        local Stunned = tecs.newTagComponent({ name = "Stunned", enableable = true, startsOff = true })
        local id = world:spawn(Stunned)
        assert.same({ true, false }, { world:has(id, Stunned), world:isEnabled(id, Stunned) })
    end)

    it("must be declared so, and be on the entity", function()
        local id = world:spawn(Position)
        fails("enableable", function() world:setEnabled(id, Position, false) end)
        fails("Burning", function() world:setEnabled(id, Burning, true) end)
        fails("must be a boolean", function() world:setEnabled(id, Burning) end)
    end)
end)
