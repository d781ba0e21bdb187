local tecs = require("weft")
local support = require("spec.support")

local Position, Health, Inventory = support.Position, support.Health, support.Inventory

local Rope = tecs.newFFIRelationship({ name = "Rope", container = {}, fields = { { "length", "float" } } })
local Note = tecs.newRelationship({ name = "Note", fields = { "count" } })
local Memo = tecs.newRelationship({ name = "Memo", fields = { "count" }, sparse = true })

---Each gives a table or a reference that `get` leads to, and the key of a number in it.
local PLACES = {
    ["a struct"] = function(world, id) return world:get(id, Position), "x" end,
    ["a column"] = function(world, id) return support.archetypeOf(world, id):get(Position)[1], "y" end,
    ["a column of numbers"] = function(world, id) return support.archetypeOf(world, id):get(Health), 1 end,
    ["a table"] = function(world, id) return world:get(id, Inventory).items, 1 end,
    ["a column of tables"] = function(world, id) return support.archetypeOf(world, id):get(Inventory)[1].items, 1 end,
    ["an edge's struct"] = function(world, id) return world:get(id, Rope), "length" end,
    ["an edge's table"] = function(world, id) return world:get(id, Note), "count" end,
    ["a sparse edge's table"] = function(world, id) return world:getFirstRelationship(id, Memo), "count" end,
}

describe("an unmarked write", function()
    local world, id
    before_each(function()
        world = tecs.newWorld()
        local to = world:spawn()
        id = world:spawn(Position(1, 1), Health(1), Inventory("ann", { 1 }), Rope(to, 1), Note(to, 1), Memo(to, 1))
    end)

    it("is skipped by a checkpoint with dirtyOnly, which takes a marked one back", function()
        local checkpoint = world:newCheckpoint({ dirtyOnly = true }):save()
        local inventory = world:get(id, Inventory)
        world:getMut(id, Position).x, inventory.items[1] = 2, 2
        checkpoint:restore()
        assert.same({ 1, 2 }, { world:get(id, Position).x, world:get(id, Inventory).items[1] })
        assert.equal(inventory, world:get(id, Inventory))
    end)

    for name, find in pairs(PLACES) do
        local function read()
            local place, key = find(world, id)
            return place[key]
        end

        local function write(value)
            local place, key = find(world, id)
            place[key] = value
        end

        it("to " .. name .. " is saved and taken back, in any order of checkpoints", function()
            local checkpoints, expected, dice = {}, {}, tecs.newWorld({ seed = 7 })
            for i = 1, 3 do checkpoints[i], expected[i] = world:newCheckpoint():save(), { 1, world:hash() } end
            for turn = 2, 200 do
                local i, move = dice:random(3), dice:random(4)
                if move <= 2 then
                    write(turn)
                elseif move == 3 then
                    checkpoints[i]:save()
                    expected[i] = { read(), world:hash() }
                else
                    checkpoints[i][turn % 2 == 0 and "restore" or "rollback"](checkpoints[i])
                    assert.same(expected[i], { read(), world:hash() })
                end
            end
        end)

        it("to " .. name .. " passes the sync test", function()
            world:addSystem({ phase = tecs.phases.FixedUpdate, run = function() write(read() + 1) end })
            world:syncTest(3)
            assert.equal(4, read())
        end)
    end

    it("to a table that was given to spawn is taken back", function()
        local bag = Inventory("bob")
        local holder = world:spawn(bag)
        local checkpoint = world:newCheckpoint():save()
        bag.owner = "eve"
        checkpoint:restore()
        assert.equal("bob", world:get(holder, Inventory).owner)
    end)

    it("is saved without counting as a change", function()
        local changed = world:query({ include = { Position }, changed = { Position, Inventory } })
        local checkpoint = world:newCheckpoint():save()
        assert.same({ id }, support.visited(changed:iter()))
        world:endFrame()
        world:get(id, Position).x = 2
        checkpoint:save()
        assert.same({}, support.visited(changed:iter()))
        assert.same({}, support.collect(world:dirtyArchetypes()))
    end)
end)

describe("a rollback", function()
    it("takes steps and draws back, and lets frames go on", function()
        local world = tecs.newWorld({ timestep = 1 })
        local checkpoint = world:newCheckpoint():save()
        local drawn = world:random()
        world:update(2)
        checkpoint:rollback()
        assert.same({ 0, 1, 2, drawn }, { world:getTime().step, world:getTime().frame, world:getTime().elapsed,
            world:random() })
        checkpoint:restore()
        assert.equal(0, world:getTime().frame)
    end)
end)
