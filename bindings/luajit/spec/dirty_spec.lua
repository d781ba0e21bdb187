local tecs = require("weft")
local support = require("spec.support")

local Position, Velocity, Health, Frozen = support.Position, support.Velocity, support.Health, support.Frozen
local collect = support.collect

describe("dirty tracking", function()
    local world, id, other, archetype

    local function dirtyNames(subject)
        local names = {}
        for container in subject:dirtyComponents() do names[#names + 1] = container.componentName end
        table.sort(names)
        return table.concat(names, " ")
    end

    before_each(function()
        world = tecs.newWorld()
        id, other = world:spawn(Position, Velocity, Health), world:spawn(Position, Velocity, Health)
        archetype = support.archetypeOf(world, id)
        world:update(0)
    end)

    it("takes no notice of reads, or of writes through them", function()
        archetype:get(Position)[1].x = 3
        world:get(id, Velocity).x = 4
        assert.same({ 3, 4 }, { world:get(id, Position).x, archetype:get(Velocity)[1].x })
        assert.is_false(archetype:anyComponentDirty())
        assert.same({}, collect(world:dirtyArchetypes()))
    end)

    local ALL = "Health Position Velocity"
    for _, case in ipairs({
        { "archetype:getMut", "Position", function() archetype:getMut(Position) end },
        { "world:getMut", "Velocity", function() world:getMut(id, Velocity) end },
        { "world:set", "Position", function() world:set(id, Position(1, 1)) end },
        { "world:set of a scalar", "Health", function() world:set(id, Health, 5) end },
        { "archetype:set", "Velocity", function() archetype:set(2, Velocity(1, 1)) end },
        { "world:markComponentDirty", "Health", function() world:markComponentDirty(id, Health) end },
        { "archetype:markComponentDirty", "Position", function() archetype:markComponentDirty(Position) end },
        { "archetype:markAllComponentsDirty", ALL, function() archetype:markAllComponentsDirty() end },
        { "a spawn", ALL, function() world:spawn(Position, Velocity, Health) end },
        { "a despawn that moves the last row", ALL, function() world:despawn(id) end },
    }) do
        it("follows " .. case[1] .. " until the update ends", function()
            case[3]()
            assert.equal(case[2], dirtyNames(archetype))
            assert.equal(case[2]:find("Position") ~= nil, archetype:isComponentDirty(Position))
            local seen
            world:addSystem({ phase = tecs.phases.Last, run = function() seen = collect(world:dirtyArchetypes()) end })
            world:update(0)
            assert.equal(1, #seen)
            assert.equal(archetype, seen[1])
            assert.is_false(archetype:anyComponentDirty())
        end)
    end

    it("marks every column where an entity arrives", function()
        world:set(other, Frozen)
        assert.equal("Frozen " .. ALL, dirtyNames(support.archetypeOf(world, other)))
        assert.equal(4, #collect(support.archetypeOf(world, other):components()))
        world:endFrame()
        assert.same({}, collect(world:dirtyArchetypes()))
    end)

    it("gives one column for reading and writing", function()
        assert.equal(archetype:get(Position), archetype:getMut(Position))
    end)

    it("writes one row, and no row that is not there", function()
        archetype:set(2, Health, 9)
        assert.same({ 100, 9 }, { world:get(id, Health), world:get(other, Health) })
        support.fails("from 1 to 2", function() archetype:set(0, Health(1)) end)
        support.fails("from 1 to 2", function() archetype:set(3, Health(1)) end)
        support.fails("Frozen", function() archetype:markComponentDirty(Frozen) end)
    end)

    it("feeds a query's changed list, across frames and without its own writes", function()
        local moved = world:query({ include = { Position }, changed = { Position } })
        local function run()
            local rows = 0
            for subject, length in moved:iter() do
                subject:getMut(Position)
                rows = rows + length
            end
            return rows
        end
        assert.same({ 2, 0 }, { run(), run() })
        world:set(id, Position(1, 1))
        world:update(0)
        assert.same({ 2, 0 }, { run(), run() })
    end)
end)
