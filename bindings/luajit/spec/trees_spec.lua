local tecs = require("weft")
local support = require("spec.support")

local ChildOf, Position, Likes = tecs.ChildOf, support.Position, support.Likes

local Aim = tecs.newFFIComponent({ name = "Aim", container = {}, fields = { { "at", "entity" }, { "foe", "entity" } } })
local Feeds = tecs.newRelationship({ name = "Feeds", fields = { "load" } })
local Wires = tecs.newRelationship({ name = "Wires", fields = { "load" }, sparse = true })

describe("entities that refer to each other", function()
    local world
    before_each(function() world = tecs.newWorld() end)

    for _, staged in ipairs({ false, true }) do
        it("are cloned with references that follow the copy" .. (staged and ", in a scope" or ""), function()
            local tank, foe = world:spawn(), world:spawn()
            local gun = world:spawn(ChildOf(tank), Aim(tank, foe), Likes(tank), Feeds(tank, { 1 }), Wires(tank, { 2 }))
            world:set(gun, Wires(foe, { 3 }))
            if staged then world:defer() end
            local copy = world:clone(tank, true)
            world:commit()
            local _, twin = world:traverse(copy, ChildOf)()
            assert.same({ copy, foe, copy }, { world:get(twin, Aim).at, world:get(twin, Aim).foe,
                world:get(twin, Likes).target })
            assert.same({ target = copy, load = { 1 } }, world:get(twin, Feeds))
            assert.same({ target = copy, load = { 1 } }, support.archetypeOf(world, twin):get(Feeds)[1])
            assert.same({ { target = foe, load = { 3 } }, { target = copy, load = { 2 } } },
                support.collect(world:edges(twin, Wires)))
            world:getMut(twin, Feeds).load[1] = 9
            assert.same({ target = tank, load = { 1 } }, world:get(gun, Feeds))
            world:check()
        end)
    end

    it("are placed in any order, through placeholders", function()
        local spawned = {}
        world:observe(0, tecs.OnSpawn, function(event) spawned[#spawned + 1] = event.entity end)
        world:spawnAt(5, ChildOf(7), Feeds(8, "ore"), Likes(9))
        assert.same({ 7, 8, 9 }, support.matches(world, { include = { tecs.Placeholder } }))
        world:spawnAt(7, Position(1, 2))
        world:batchSpawnAt({ 8, 20 }, { Position })
        assert.same({ 9 }, support.matches(world, { include = { tecs.Placeholder } }))
        assert.same({ 7, 8, 20 }, support.matches(world, { include = { Position } }))
        assert.same({ 7, { target = 8, load = "ore" } }, { world:get(5, ChildOf).target, world:get(5, Feeds) })
        assert.same({ 5, 7 }, spawned)
    end)

    it("are all despawning at once after despawnTree", function()
        local root, heard = world:spawn(), {}
        local child = world:spawn(ChildOf(root))
        world:observe(0, tecs.OnDespawn, function(event) heard[#heard + 1] = event.entity end)
        world:defer()
        assert.is_false(world:isDespawning(child))
        world:despawnTree(root)
        assert.same({ true, true, { child, root } }, { world:isAlive(child), world:isDespawning(child), heard })
        world:commit()
        assert.same({ false, false }, { world:isAlive(child), world:isDespawning(child) })
    end)

    it("die in a chain of observers of any length", function()
        local first, heard = world:batchSpawn(20000, {}), 0
        for id = first, first + 19998 do
            world:observe(id, tecs.OnDespawn, function()
                heard = heard + 1
                world:despawn(id + 1)
            end)
        end
        world:despawn(first)
        assert.same({ 19999, 0 }, { heard, world:getStats().entities })
    end)

    it("have a despawn event for a staged spawn that fails", function()
        local log = {}
        world:spawn(tecs.Key("taken"))
        world:observe(0, tecs.OnSpawn, function(event) log[#log + 1] = event.entity end)
        world:observe(0, tecs.OnDespawn, function(event) log[#log + 1] = -event.entity end)
        world:defer()
        local id = world:spawn(tecs.Key("taken"), support.Inventory("ann"))
        support.fails("taken", function() world:commit() end)
        assert.same({ id, -id }, log)
        support.assertQuiet(world)
    end)

    it("print as a line of any length", function()
        local name = ("n"):rep(5000)
        local id = world:spawn(Position(1.5, 2), tecs.Name(name), ChildOf(world:spawn()))
        for _, part in ipairs({ "entity " .. id, "Position {x: 1.5, y: 2}", name, "target: 1" }) do
            assert.matches(part, world:entityText(id), 1, true)
        end
        assert.matches("not alive", world:entityText(99))
    end)
end)
