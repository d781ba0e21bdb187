local tecs = require("weft")
local support = require("spec.support")

local Position, Frozen, Burning, Likes = support.Position, support.Frozen, support.Burning, support.Likes
local ChildOf, fails, matches = tecs.ChildOf, support.fails, support.matches

local InSquad = tecs.newRelationship({ name = "via.InSquad", exclusive = true, sparse = true })
local OfFaction = tecs.newRelationship({ name = "via.OfFaction", exclusive = true })
local AtWar = tecs.newTagComponent({ name = "via.AtWar" })

local FIGHTING = { path = { InSquad, OfFaction }, include = { AtWar } }

for _, module in ipairs({ "weft", "weft.tecs" }) do
    describe("a via term under " .. module, function()
        local world, red, blue, reds, blues, units

        before_each(function()
            world = require(module).newWorld()
            red, blue = world:spawn(AtWar), world:spawn()
            reds, blues, units = world:spawn(OfFaction(red)), world:spawn(OfFaction(blue)), {}
            for i = 1, 6 do units[i] = world:spawn(Position(i, 0), InSquad(i % 3 == 0 and blues or reds)) end
        end)

        it("matches by what a path reaches, and follows changes at its far end", function()
            local query = world:query({ include = { Position }, via = { FIGHTING } })
            assert.same({ units[1], units[2], units[4], units[5] }, support.visited(query:iter()))
            world:remove(red, AtWar)
            world:set(blue, AtWar)
            assert.same({ units[3], units[6] }, support.visited(query:iter()))
            assert.equal(2, query:count())
        end)

        it("gives each run of matches its own columns", function()
            local xs = {}
            for archetype, length in world:query({ include = { Position }, via = { FIGHTING } }):iter() do
                for row = 1, length do xs[#xs + 1] = archetype:get(Position)[row].x end
            end
            assert.same({ 1, 2, 4, 5 }, xs)
        end)

        it("can exclude, and can be negated", function()
            local peaceful, loner = { units[3], units[6] }, world:spawn(Position)
            local path = FIGHTING.path
            assert.same(peaceful, matches(world, { via = { { path = path, exclude = { AtWar } } } }))
            local negated = { include = { Position }, via = { { path = path, include = { AtWar }, negate = true } } }
            assert.same({ units[3], units[6], loner }, matches(world, negated))
            assert.is_nil(world:query(negated):via(loner))
        end)

        it("finds the nearest ancestor when it is repeated, and ends in a cycle", function()
            local top = world:spawn(Frozen)
            local middle = world:spawn(Frozen, ChildOf(top))
            local plain = world:spawn(ChildOf(middle))
            local leaf = world:spawn(ChildOf(plain))
            local query = world:query({ via = { { path = { ChildOf }, include = { Frozen }, repeated = true } } })
            assert.same({ middle, plain, leaf }, support.visited(query:iter()))
            assert.same({ top, middle, middle }, { query:via(middle), query:via(plain), query:via(leaf) })

            world:set(red, Likes(blue))
            world:set(blue, Likes(red))
            assert.same({}, matches(world, { via = { { path = { Likes }, include = { Frozen }, repeated = true } } }))
        end)

        it("tells what each term reaches in a loop, a group, a cursor, a batch and a sorted list", function()
            local query = world:query({
                include = { Position },
                via = { FIGHTING, { path = { InSquad } } },
                groupBy = function() return 7 end,
            })
            local seen = 0
            local function expectReached(id)
                assert.same({ red, red, reds }, { query:via(id), query:via(id, 1), query:via(id, 2) })
                seen = seen + 1
            end
            for _, iterator in ipairs({ query:iter(), query:group(7), query:newCursor():iter() }) do
                for _, length, entities in iterator do
                    for row = 1, length do expectReached(entities[row]) end
                end
            end
            world:batchSet(query, Burning, function(archetype, first, last)
                for row = first, last do expectReached(archetype.entities[row]) end
            end)
            local sorted, count = query:sorted(Position, "x")
            for i = 1, count do expectReached(sorted[i]) end
            assert.equal(5 * 4, seen)
        end)

        it("reaches nothing from an entity that has no such path, is dead, or is nil", function()
            local query = world:query({ via = { FIGHTING } })
            world:despawn(units[1])
            assert.same({}, { query:via(units[3]), query:via(red), query:via(units[1]), query:via(nil) })
        end)

        it("selects the rows of a batch and of a snapshot", function()
            local descriptor = { include = { Position }, via = { FIGHTING } }
            local saved = world:saveSnapshot({ filterQuery = descriptor })
            world:batchDespawn(world:query(descriptor))
            assert.same({ units[3], units[6] }, matches(world, { include = { Position } }))
            assert.equal(4, world:loadSnapshot(saved).entityCount)
        end)

        it("takes a target of a sparse relationship as one of a dense one", function()
            assert.same({ units[3], units[6] }, matches(world, { include = { InSquad:targeting(blues) } }))
            local others = world:query({ include = { Position }, exclude = { InSquad:targeting(reds) } })
            world:set(units[1], InSquad(blues))
            assert.same({ units[1], units[3], units[6] }, support.visited(others:iter()))
            world:set(units[2], ChildOf(red))
            assert.same({ units[2] }, matches(world, { include = { ChildOf(red) } }))
        end)
    end)
end

describe("a via term", function()
    local world
    before_each(function() world = tecs.newWorld() end)

    local function repeated(item, count)
        local list = {}
        for i = 1, count do list[i] = item end
        return list
    end

    it("may be one of eight, with eight relationships in its path", function()
        local chain = { world:spawn() }
        for i = 2, 9 do chain[i] = world:spawn(ChildOf(chain[i - 1])) end
        local query = world:query({ via = repeated({ path = repeated(ChildOf, 8) }, 8) })
        assert.same({ chain[9] }, support.visited(query:iter()))
        assert.equal(chain[1], query:via(chain[9], 8))
    end)

    it("is refused by name if it is wrong", function()
        local function refuses(text, via)
            fails(text, function() world:query({ via = via }) end)
        end
        refuses("via has 9 entries; the limit is 8", repeated(FIGHTING, 9))
        refuses("via[2].path has 9 entries; the limit is 8", { FIGHTING, { path = repeated(ChildOf, 9) } })
        refuses("via[1] has no path", { { include = { AtWar } }, FIGHTING })
        refuses('a via term has no option "repeat"; it takes path, include, exclude, repeated, negate',
            { { path = { ChildOf }, ["repeat"] = true } })
        refuses("via is a list of terms; write { { path = ... } }", FIGHTING)
        refuses("Position", { { path = { Position } } })
        refuses("via[1].path cannot select on a target of ChildOf", { { path = { ChildOf(1) } } })
        refuses("via[1].negate must be a boolean", { { path = { ChildOf }, negate = 1 } })
        fails("via", function() world:query({ via = { FIGHTING }, onEntitiesAdded = print }) end)
        support.assertQuiet(world)
    end)

    it("must be one that the query has", function()
        local query = world:query({ via = { FIGHTING } })
        fails("the number of a via term must be an integer from 1 to 1, not 2", function() query:via(1, 2) end)
        fails("plain has no via term", function() world:query({ name = "plain" }):via(1) end)
        query:destroy()
        fails("this query was destroyed", function() query:via(1) end)
    end)

    it("makes no garbage to say what it reaches", function()
        local faction = world:spawn(AtWar)
        local squad = world:spawn(OfFaction(faction))
        for _ = 1, 200 do world:spawn(InSquad(squad)) end
        local query, total = world:query({ via = { FIGHTING } }), 0
        assert.equal(0, support.garbageOf(function()
            total = 0
            for _ = 1, 100 do
                for _, length, entities in query:iter() do
                    for row = 1, length do total = total + query:via(entities[row]) end
                end
            end
        end))
        assert.equal(100 * 200 * faction, total)
    end)
end)
