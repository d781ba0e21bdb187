local support = require("spec.support")
local weft = require("weft")

local Position, Inventory, Frozen, Hit, fails =
    support.Position, support.Inventory, support.Frozen, support.Hit, support.fails

local Struck = weft.newFFIEvent({ name = "inboxSaves.Struck", fields = { { "damage", "float" }, { "by", "entity" } } })
local Docked = weft.newEvent({ init = function(event, port) event.port = port end })

---Each event with the way to read it. Entities have some of these types too.
local READERS = {
    { Struck, function(event) return event.damage .. " by " .. event.by end },
    { Hit, function(event) return event.damage.amount .. " " .. tostring(event.componentType) end },
    { Docked, function(event) return event.port end },
    { Frozen, tostring },
    { Position, function(event) return event.x end },
    { Inventory, function(event) return event.owner end },
    { weft.Name, tostring },
    { weft.OnDespawn, function(event) return event.entity end },
    { weft.StateEnter, function(event) return event.state end },
}
local EXPECTED = "1 by 1, 2 by 1, 3 Hit, 4 Hit, Luna, Frozen, 5, me, text, 2, menu"

---Adds a fixed system, and gives a function that takes a step and tells what that system read.
local function addReader(tecs, world)
    local receives, log = {}, nil
    for i, reader in ipairs(READERS) do receives[i] = reader[1] end
    world:addSystem({ name = "reader", phase = tecs.phases.FixedUpdate, receives = receives, run = function()
        for _, reader in ipairs(READERS) do
            local events, count = world:inbox(reader[1])
            for i = 1, count do log[#log + 1] = reader[2](events[i]) end
        end
    end })
    return function()
        log = {}
        world:step()
        return table.concat(log, ", ")
    end
end

local function emitAll(world)
    local hero = world:spawn(Position(9), Inventory("hero"), Frozen, weft.Name("hero"))
    for _, event in ipairs({
        Struck(1, hero), Struck(2, hero), Hit({ amount = 3 }), Hit({ amount = 4 }), Docked("Luna"), Frozen, Position(5),
        Inventory("me"), weft.Name("text"),
    }) do
        world:emit(0, event)
    end
    world:despawn(world:spawn())
    world:pushState("menu")
end

local FORMS = {
    ["a save"] = function(from, to) to:load(from:save()) end,
    ["a save's file"] = function(from, to)
        local path = os.tmpname()
        from:saveFile(path)
        to:loadFile(path)
        os.remove(path)
    end,
    ["a snapshot"] = function(from, to) to:loadSnapshot(from:saveSnapshot()) end,
    ["a snapshot's table"] = function(from, to) to:loadSnapshot(from:saveSnapshot({ format = "table" })) end,
}

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local tecs = require(module)

    local function newWorld()
        local world = tecs.newWorld()
        world:createState("menu")
        return world
    end

    describe("a fixed system's inboxes under " .. module, function()
        local world, step
        before_each(function()
            world = newWorld()
            step = addReader(tecs, world)
            emitAll(world)
        end)

        for name, carry in pairs(FORMS) do
            it("come back from " .. name .. ", in place of what waited", function()
                local twin = newWorld()
                local twinStep = addReader(tecs, twin)
                twin:emit(0, Hit({ amount = 0 }))
                carry(world, twin)
                assert.equal(world:hash(), twin:hash())
                assert.same({ EXPECTED, EXPECTED, "" }, { step(), twinStep(), twinStep() })
                assert.equal(1, support.countTables(twin))
            end)

            it("wait for a system that is added after " .. name .. " is loaded", function()
                local twin = newWorld()
                carry(world, twin)
                assert.equal(EXPECTED, addReader(tecs, twin)())
            end)
        end

        for _, dirtyOnly in ipairs({ false, true }) do
            it("are rolled back, with dirtyOnly " .. tostring(dirtyOnly), function()
                local checkpoint, hash = world:newCheckpoint({ dirtyOnly = dirtyOnly }):save(), world:hash()
                for _ = 1, 3 do
                    assert.equal(EXPECTED, step())
                    world:emit(0, Hit({ amount = 0 }))
                    checkpoint:rollback()
                    assert.equal(hash, world:hash())
                end
                step()
                checkpoint:destroy()
                assert.equal(1, support.countTables(world))
            end)
        end

        it("are hashed by content", function()
            local function hashWith(event)
                local other = newWorld()
                addReader(tecs, other)
                other:emit(0, event)
                return other:hash()
            end
            assert.equal(hashWith(Hit({ a = 1, b = 2 })), hashWith(Hit({ b = 2, a = 1 })))
            assert.are_not.equal(hashWith(Hit({ a = 1 })), hashWith(Hit({ a = 2 })))
            assert.are_not.equal(hashWith(Struck(1)), hashWith(Struck(2)))
        end)

        it("are no part of copies of entities, or of a snapshot's components", function()
            local bytes, twin = world:save(), newWorld()
            local twinStep = addReader(tecs, twin)
            twin:load(bytes, { instantiate = true })
            twin:newPrefab("hero", { save = bytes })
            assert.same({ "", 2 }, { twinStep(), support.countTables(twin) })
            for _, entry in ipairs(world:loadSnapshot(world:saveSnapshot()).componentTable) do
                assert.is_table(tecs.componentByName(entry.name))
            end
        end)

        it("are left alone by a load that fails", function()
            local Fragile = tecs.newComponent({
                name = "inboxSaves.Fragile", container = {}, deserialize = function() error("no", 0) end,
            })
            world:spawn(Fragile())
            local bytes, tables = world:save(), support.countTables(world)
            assert.error(function() world:load(bytes) end, "no")
            assert.equal(tables, support.countTables(world))
            assert.equal(EXPECTED, step())
        end)
    end)
end

describe("an inbox", function()
    local world, phases = nil, weft.phases
    before_each(function() world = weft.newWorld() end)

    local function receive(target, phase, T)
        local read = {}
        target:addSystem({ name = "reader", phase = phase, receives = { T }, run = function()
            local events, count = target:inbox(T)
            for i = 1, count do read[#read + 1] = events[i].damage end
        end })
        return read
    end

    it("passes the sync test with events that cross from step to step", function()
        local id = world:spawn(Position)
        world:addSystem({ name = "echo", phase = phases.FixedUpdate, receives = { Hit }, run = function()
            local hits, count = world:inbox(Hit)
            for i = 1, count do world:getMut(id, Position).x = world:get(id, Position).x + hits[i].damage end
            world:emit(0, Hit, world:random(9))
        end })
        world:emit(0, Hit, 100)
        world:syncTest(5)
        assert.is_true(world:get(id, Position).x > 103)
    end)

    it("of a frame's system is not hashed, may hold anything, and outlasts a rollback", function()
        local read = receive(world, phases.Update, Hit)
        local checkpoint, hash = world:newCheckpoint():save(), world:hash()
        world:emit(0, Hit, print)
        assert.equal(hash, world:hash())
        world:save()
        checkpoint:rollback()
        world:update(0)
        assert.same({ print }, read)
    end)

    it("of a fixed system cannot be hashed or saved while it holds more than plain data", function()
        receive(world, phases.FixedUpdate, Hit)
        world:emit(0, Hit, print)
        fails("the event Hit holds a function, which cannot be saved or hashed", function() world:hash() end)
        fails("the event Hit holds a function", function() world:saveSnapshot({ format = "table" }) end)
        world:step()
        world:hash()
    end)

    it("is migrated as its event is renamed and changes its fields", function()
        local Old = weft.newFFIEvent({ name = "inboxSaves.Old", fields = { { "damage", "int32_t" } } })
        receive(world, phases.FixedUpdate, Old)
        world:emit(0, Old, 7)
        local fields = { { "more", "float" }, { "damage", "double" } }
        local New = weft.newFFIEvent({ name = "inboxSaves.New", formerly = "inboxSaves.Old", fields = fields })
        for _, carry in pairs(FORMS) do
            local twin = weft.newWorld()
            carry(world, twin)
            local read = receive(twin, phases.FixedUpdate, New)
            twin:step()
            assert.same({ 7 }, read)
        end
    end)

    it("in a snapshot's table is refused if its type is on entities too, and has changed", function()
        local Old = support.floats("inboxSaves.Both", { "damage" })
        receive(world, phases.FixedUpdate, Old)
        world:spawn(Old)
        world:emit(0, Old, 7)
        local saved = world:saveSnapshot({ format = "table" })
        support.floats("inboxSaves.Both", { "more", "damage" })
        fails("inboxes hold inboxSaves.Both as it was", function() weft.newWorld():loadSnapshot(saved) end)
    end)

    it("has the NaNs that LuaJIT cannot read mended by a load", function()
        local ffi = require("ffi")
        local Wide = weft.newFFIEvent({ name = "inboxSaves.Wide", fields = { { "damage", "double" } } })
        local event, twin = Wide(), weft.newWorld()
        ffi.cast("uint64_t *", event)[0] = 0xFFFA000000001234ULL
        receive(world, phases.FixedUpdate, Wide)
        world:emit(0, event)
        local read = receive(twin, phases.FixedUpdate, Wide)
        twin:load(world:save())
        twin:step()
        assert.same({ "number", true }, { type(read[1]), read[1] ~= read[1] })
    end)
end)
