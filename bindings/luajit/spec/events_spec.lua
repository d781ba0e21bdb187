local tecs = require("weft")
local support = require("spec.support")

local Hit, fails = support.Hit, support.fails

describe("events", function()
    local world, id, log

    local function note(label)
        return function(event) log[#log + 1] = label .. event.damage end
    end

    before_each(function()
        world, log = tecs.newWorld(), {}
        id = world:spawn()
    end)

    it("reach the observers of one address in order, as an instance or from arguments", function()
        world:observe(id, Hit, note("a"))
        world:observe(id, Hit, note("b"))
        world:observe(0, Hit, note("w"))
        support.collectAll()
        world:emit(id, Hit(1))
        world:emit(0, Hit, 2)
        assert.same({ "a1", "b1", "w2" }, log)
    end)

    it("are built only for an address that has observers", function()
        local Costly = tecs.newEvent({ name = "Costly", init = function(_, what) log[#log + 1] = what end })
        world:emit(id, Costly, "unheard")
        world:observe(id, Costly, function() end)
        world:emit(id, Costly, "heard")
        assert.same({ "heard" }, log)
    end)

    it("may be C structs or tags", function()
        local Blast = tecs.newFFIEvent({ name = "Blast", fields = { { "damage", "int" } } })
        world:observe(0, Blast, note("blast"))
        world:observe(0, support.Frozen, function(event) log[#log + 1] = event.componentName end)
        world:emit(0, Blast, 5)
        world:emit(0, support.Frozen)
        assert.same({ "blast5", "Frozen" }, log)
    end)

    it("keep their payload while another is emitted", function()
        world:observe(0, Hit, function(event)
            if event.damage == 1 then world:emit(0, Hit, 2) end
        end)
        world:observe(0, Hit, note(""))
        world:emit(0, Hit, 1)
        assert.same({ "2", "1" }, log)
    end)

    it("stop by function, by name, by address, or after one call", function()
        local first = note("a")
        world:observe(id, Hit, first)
        world:observe(id, Hit, note("b"), "second")
        world:observeOnce(id, Hit, note("c"))
        world:observe(id, Hit, note("d"))
        fails("second", function() world:observe(id, Hit, print, "second") end)
        world:stopObserving(id, Hit, first)
        world:emit(id, Hit, 1)
        world:stopObserving(id, Hit, "second")
        world:emit(id, Hit, 2)
        assert.is_true(world:hasObservers(id, Hit))
        world:clearObservers(id)
        assert.is_false(world:hasObservers(id, Hit))
        assert.same({ "b1", "c1", "d1", "d2" }, log)
    end)

    it("have room for more observers than LuaJIT has callbacks", function()
        local total, first = 0, world:batchSpawn(5000, {})
        for i = 1, 5000 do world:observe(first + i - 1, Hit, function() total = total + i end) end
        support.collectAll()
        for i = 1, 5000 do world:emit(first + i - 1, Hit, 0) end
        assert.equal(5000 * 5001 / 2, total)
    end)

    it("tell of a new archetype", function()
        world:observe(0, tecs.ArchetypeCreated, function(event) log[#log + 1] = event.archetype:has(support.Frozen) end)
        world:set(id, support.Frozen)
        assert.same({ true }, log)
    end)

    it("refuse endless nesting, a missing address, and a built-in event from Lua", function()
        local function echo() world:emit(0, Hit, 1) end
        world:observe(0, Hit, echo)
        fails("64", echo)
        fails("the address", function() world:observe(nil, Hit, print) end)
        fails("only Weft emits", function() world:emit(0, tecs.OnSpawn) end)
        support.assertQuiet(world)
    end)
end)
