local tecs = require("weft")
local support = require("spec.support")

local Position, Frozen, Likes, fails = support.Position, support.Frozen, support.Likes, support.fails

describe("a world that compacts itself", function()
    local world
    before_each(function() world = tecs.newWorld({ autoCompact = true }) end)

    local function emptyArchetype()
        local id = world:spawn(Position, Frozen)
        local archetype = support.archetypeOf(world, id)
        local entities, tags = archetype.entities, archetype:get(Frozen)
        world:despawn(id)
        return archetype, entities, tags
    end

    for name, free in pairs({
        updates = function() for _ = 1, 40 do world:update(0) end end,
        steps = function() for _ = 1, 40 do world:step() end end,
        ["a sync test"] = function() world:syncTest(20) end,
        ["a compaction"] = function() world:compact() end,
    }) do
        for i = 1, 7 do
            it(("refuses use %d of an archetype that %s freed"):format(i, name), function()
                local query, archetype, entities, tags = world:query({}), emptyArchetype()
                free()
                for _ = 1, 20 do world:spawn(Likes(world:spawn())) end
                fails("was freed", ({
                    function() archetype:count() end,
                    function() archetype:get(Position) end,
                    function() archetype:components() end,
                    function() archetype:markAllComponentsDirty() end,
                    function() query:getGroup(archetype) end,
                    function() print(entities[1]) end,
                    function() print(tags[1]) end,
                })[i])
            end)
        end
    end

    it("refuses it between the steps of a sync test too", function()
        local archetype = emptyArchetype()
        fails("was freed", function() world:syncTest(40, function() archetype:count() end) end)
    end)

    it("keeps the object of an archetype that holds entities", function()
        local id = world:spawn(Position(3, 4))
        local archetype = support.archetypeOf(world, id)
        for _ = 1, 100 do world:update(0) end
        assert.equal(3, archetype:get(Position)[1].x)
        assert.equal(archetype, support.archetypeOf(world, id))
    end)

    it("passes over an archetype that is freed during findArchetypes", function()
        world:spawn(Position)
        world:spawn(Position, Frozen)
        local visits = 0
        for _ in world:findArchetypes(Position) do
            visits = visits + 1
            world:clearEntities()
            world:compact()
        end
        assert.equal(1, visits)
    end)

    it("levels off under new targets and keys, and reads the right ones", function()
        local fans, objects = world:query({ include = { Likes } }), setmetatable({}, { __mode = "k" })
        local function churn()
            for i = 1, 2000 do
                local key = ("key %d of %s"):format(i, world:getTime().frame)
                local idol = world:spawn(tecs.Key(key))
                local fan = world:spawn(Likes(idol), Position(i, 0))
                for archetype in fans:iter() do
                    objects[archetype] = true
                    assert(archetype:get(Position)[1].x == i and archetype.entities[1] == fan)
                end
                world:update(0)
                assert(world:get(idol, tecs.Key) == key and world:byKey(key) == idol)
                world:despawn(fan)
                world:despawn(idol)
            end
            return world:getStats().bytes
        end
        local level = churn()
        assert.is_true(churn() < 1.5 * level)
        jit.flush()
        support.collectAll()
        local count = 0
        for _ in pairs(objects) do count = count + 1 end
        assert.is_true(count < 200)
    end)
end)

describe("a compaction", function()
    it("revokes the many empty archetypes of living targets that it frees", function()
        local world = tecs.newWorld()
        local fan = world:spawn(Likes(world:spawn()))
        local first = support.archetypeOf(world, fan)
        for _ = 1, 1100 do
            world:remove(fan, Likes)
            world:set(fan, Likes(world:spawn()))
        end
        assert.is_true(world:compact() > 1024)
        fails("was freed", function() first:count() end)
    end)
end)
