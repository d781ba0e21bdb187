local support = require("spec.support")

local Position, Velocity, Health, Frozen = support.Position, support.Velocity, support.Health, support.Frozen
local Inventory, Likes = support.Inventory, support.Likes
local children, countTables, fails = support.children, support.countTables, support.fails

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local tecs, prefix = require(module), module .. ".prefab."
    local ChildOf, Name = tecs.ChildOf, tecs.Name
    local Aim = tecs.newFFIComponent({ name = prefix .. "Aim", container = {}, fields = { { "gun", "entity" } } })
    local Crew = tecs.newScalarComponent({ name = prefix .. "Crew", kind = "string", buffer = true })
    local Feeds = tecs.newRelationship({ name = prefix .. "Feeds", container = {}, fields = { "shells" } })

    ---A hull with a gun, which hold three tables between them.
    local function spawnTank(world, health)
        local hull = world:spawn(Position(1, 2), Health(health or 50), Inventory("ann", { "ore" }), Crew("bo"))
        local gun = world:spawn(ChildOf(hull), Name("gun"), Inventory("gun", {}))
        world:set(hull, Aim(gun))
        world:set(hull, Feeds(gun, { 3 }))
        world:bufferPush(hull, Crew, "cy")
        return hull
    end

    local function assertTank(world, hull, health)
        local gun = children(world, hull)[1]
        assert.same({ health or 50, "gun", gun },
            { world:get(hull, Health), world:get(gun, Name), world:get(hull, Aim).gun })
        assert.same({ "ore" }, world:get(hull, Inventory).items)
        assert.equal(Inventory, world:get(gun, Inventory).componentType)
        assert.same({ gun, { 3 } }, { world:get(hull, Feeds).target, world:get(hull, Feeds).shells })
        assert.same({ "bo", "cy" }, support.elements(world, hull, Crew))
    end

    local function savedTank(health)
        local workshop = tecs.newWorld()
        spawnTank(workshop, health)
        return workshop:save()
    end

    local SOURCES = {
        entity = function(world, health)
            local hull = spawnTank(world, health)
            local prefab = world:newPrefab("tank", { entity = hull })
            world:despawn(hull)
            return prefab
        end,
        save = function(world, health) return world:newPrefab("tank", { save = savedTank(health) }) end,
        saveFile = function(world, health)
            local path = support.writeFile(savedTank(health))
            local prefab = world:newPrefab("tank", { saveFile = path })
            os.remove(path)
            return prefab
        end,
    }

    for source, make in pairs(SOURCES) do
        describe(("a prefab of %s from its %s"):format(module, source), function()
            local world, tank

            before_each(function()
                world = tecs.newWorld()
                tank = make(world)
            end)

            after_each(function()
                support.assertQuiet(world)
                world:clearEntities()
                assert.equal(3, countTables(world))
            end)

            it("spawns trees that have their own references and tables", function()
                assert.equal(0, world:getStats().entities)
                local first = tank:spawn()
                table.insert(world:getMut(first, Inventory).items, "ice")
                world:getMut(first, Feeds).shells[1] = 0
                assertTank(world, world:spawnPrefab("tank"))
                assert.equal(9, countTables(world))
            end)

            it("lays given values over the root's", function()
                local cargo = Inventory("dee", {})
                local hull = tank:spawn(Position(7, 8), Velocity(1, 0), cargo, Crew("eve"), Health)
                assert.same({ 7, 1, 100 },
                    { world:get(hull, Position).x, world:get(hull, Velocity).x, world:get(hull, Health) })
                assert.equal(cargo, world:get(hull, Inventory))
                assert.same({ "eve" }, support.elements(world, hull, Crew))
                assert.equal(6, countTables(world))
                assertTank(world, tank:spawn())
            end)

            it("gives copies of the root's values, which a spawn takes with their references", function()
                local position, inventory, aim = tank:get(Position), tank:get(Inventory), tank:get(Aim)
                position.x, inventory.items[1] = 9, "gold"
                assert.same({ 50, 1, { "ore" } }, { tank:get(Health), tank:get(Position).x, tank:get(Inventory).items })
                assert.is_nil(tank:get(Velocity))
                local hull = tank:spawn(position, inventory)
                assert.same({ 9, 2, { "gold" } },
                    { world:get(hull, Position).x, world:get(hull, Position).y, world:get(hull, Inventory).items })
                for _ = 1, 3 do assertTank(world, tank:spawn(aim)) end
                world:defer()
                hull = tank:spawn(aim)
                world:commit()
                assertTank(world, hull)
                fails("is a buffer", function() tank:get(Crew) end)
                fails("is a relationship", function() tank:get(Feeds) end)
                fails("needs a colon", function() tank.get(Position) end)
            end)

            it("outlasts a clear, a load, a restore and compaction, and is in no hash or save", function()
                world:load(tecs.newWorld():save())
                assert.equal(tecs.newWorld():hash(), world:hash())
                local checkpoint, bytes = world:newCheckpoint():save(), world:save()
                for _, upset in ipairs({
                    function() world:clearEntities() end,
                    function() world:load(bytes) end,
                    function() checkpoint:restore() end,
                }) do
                    upset()
                    world:compact()
                    support.collectAll()
                    assert.equal(3, countTables(world))
                    assertTank(world, tank:spawn())
                end
                assert.equal(tank, world:getPrefab("tank"))
            end)

            it("is replaced under its name, which changes only later spawns", function()
                local old = tank:spawn()
                assert.equal(tank, make(world, 70))
                assert.equal(6, countTables(world))
                assertTank(world, old)
                assertTank(world, tank:spawn(), 70)
            end)

            it("keeps its old content for a spawn that is staged", function()
                local dot = world:spawn(Inventory("dot"), Health(1))
                world:defer()
                local old = tank:spawn()
                world:newPrefab("tank", { entity = dot })
                local new = tank:spawn()
                world:commit()
                assertTank(world, old)
                assert.equal("dot", world:get(new, Inventory).owner)
                make(world)
            end)

            it("spawns in a system's loop, where the root takes calls at once", function()
                local spawners, hulls = world:query({ include = { Velocity } }), {}
                world:batchSpawn(3, { Velocity })
                world:addSystem({
                    phase = tecs.phases.FixedUpdate,
                    run = function()
                        for _, length in spawners:iter() do
                            for row = 1, length do
                                hulls[row] = tank:spawn(Position(row, 0), Inventory("x", { "ore" }))
                                world:set(hulls[row], Frozen)
                                assert.is_false(world:isAlive(hulls[row]))
                            end
                            world:despawn(hulls[3])
                        end
                    end,
                })
                world:step()
                for row = 1, 2 do
                    assertTank(world, hulls[row])
                    assert.same({ row, true }, { world:get(hulls[row], Position).x, world:has(hulls[row], Frozen) })
                end
                assert.equal(7, world:getStats().entities)
            end)

            it("gives each entity one spawn event, at once and in a scope", function()
                local heard = {}
                world:observe(0, tecs.OnSpawn, function(event) heard[#heard + 1] = event.entity end)
                local first = tank:spawn()
                world:defer()
                local second = tank:spawn()
                assert.equal(3, #heard)
                world:commit()
                local third
                for _ in world:query({ include = { Aim } }):iter() do third = third or tank:spawn() end
                for i, hull in ipairs({ first, second, third }) do
                    assert.same({ hull, children(world, hull)[1] }, { heard[2 * i - 1], heard[2 * i] })
                end
                assert.equal(6, #heard)
            end)

            it("loses no table when a spawn fails", function()
                world:spawn(tecs.Key("taken"))
                fails("taken", function() tank:spawn(Inventory("x"), tecs.Key("taken")) end)
                fails("expected a component", function() tank:spawn(Inventory("x"), 5) end)
                assert.equal(1, world:getStats().entities)
                assertTank(world, tank:spawn())
            end)
        end)
    end

    describe("prefabs of " .. module, function()
        local world

        before_each(function() world = tecs.newWorld() end)

        it("are found by name", function()
            local dot = world:newPrefab("dot", { entity = world:spawn() })
            assert.same({ "dot", true }, { dot.name, rawequal(dot, world:getPrefab("dot")) })
            assert.is_nil(world:getPrefab("dash"))
            world:getPrefabs().dot = nil
            assert.equal(dot, world:getPrefabs().dot)
            fails('there is no prefab "dash"', function() world:spawnPrefab("dash") end)
            fails("needs a colon", function() dot.spawn() end)
            fails("needs a colon", function() dot.spawn(Position(1)) end)
            world:destroy()
            fails("destroyed", function() dot:spawn() end)
        end)

        it("take a copy of the entity as it is, without its key or its state", function()
            local tag = world:createState("menu")
            world:pushState("menu")
            local model = world:spawn(Inventory("ann", { "ore" }), tecs.Key("model"))
            local prefab = world:newPrefab("crate", { entity = model })
            table.insert(world:getMut(model, Inventory).items, "ice")
            assert.is_true(world:has(prefab:spawn(), tag))
            assert.equal(model, world:byKey("model"))
            world:popState()
            local id = prefab:spawn(tecs.Key("mine"))
            assert.same({ false, { "ore" }, id },
                { world:has(id, tag), world:get(id, Inventory).items, world:byKey("mine") })
        end)

        it("keep an edge to the outside for as long as its target lives", function()
            local idol = world:spawn()
            local fan = world:newPrefab("fan", { entity = world:spawn(Likes(idol), Feeds(idol, {})) })
            assert.equal(idol, world:get(fan:spawn(), Feeds).target)
            world:despawn(idol)
            assert.is_false(world:has(fan:spawn(), Likes))
            assert.equal(1, countTables(world))
        end)

        it("give the root's tag, string, sparse value and table of defaults", function()
            local Mark = tecs.newScalarComponent({ name = prefix .. "Mark", kind = "number", sparse = true })
            local dot = world:newPrefab("dot", { entity = world:spawn(Frozen, Name("dot"), Mark(3), Inventory) })
            assert.equal(Frozen, dot:get(Frozen))
            dot:get(Inventory).items[1] = "ore"
            assert.same({ "dot", 3, {} }, { dot:get(Name), dot:get(Mark), dot:get(Inventory).items })
        end)

        it("are spawned under a parent", function()
            local parent, dot = world:spawn(), world:newPrefab("dot", { entity = world:spawn() })
            assert.same({ dot:spawn(ChildOf(parent)) }, children(world, parent))
        end)

        it("give what a given type requires, and keep what the root has", function()
            local Boss = tecs.newTagComponent({ name = prefix .. "Boss", requires = { Health(500), Position(9, 9) } })
            local boss = world:newPrefab("grunt", { entity = world:spawn(Health(5)) }):spawn(Boss)
            assert.same({ 5, 9 }, { world:get(boss, Health), world:get(boss, Position).x })
        end)

        it("hold sparse and local values, and values that have serializers", function()
            local Loot = tecs.newComponent({ name = prefix .. "Loot", fields = { "coins" }, sparse = true })
            local Look =
                tecs.newComponent({ name = prefix .. "Look", fields = { "draw" }, sparse = true, transient = true })
            local Sprite = {}
            tecs.newComponent({
                name = prefix .. "Sprite",
                container = Sprite,
                fields = { "path", "draw" },
                serialize = function(sprite) return { path = sprite.path } end,
                deserialize = function(_, data) return Sprite(data.path, print) end,
            })
            local model = world:spawn(Loot(3), Look(print), Sprite("a.png", error))
            local saved = world:newPrefab("saved", { save = world:save() })
            local live = world:newPrefab("live", { entity = model })
            world:clearEntities()
            local copy, loaded = live:spawn(), saved:spawn()
            assert.same({ 3, print, error },
                { world:get(copy, Loot).coins, world:get(copy, Look).draw, world:get(copy, Sprite).draw })
            assert.same({ 3, false, print },
                { world:get(loaded, Loot).coins, world:has(loaded, Look), world:get(loaded, Sprite).draw })
        end)

        it("let an observer of a spawn change each entity", function()
            local tank, dot = SOURCES.entity(world), world:newPrefab("dot", { entity = world:spawn(Inventory("dot")) })
            world:observe(0, tecs.OnSpawn, function(event) world:set(event.entity, Inventory("seen")) end)
            local hull, speck = tank:spawn(), dot:spawn()
            for _, id in ipairs({ hull, children(world, hull)[1], speck }) do
                assert.equal("seen", world:get(id, Inventory).owner)
            end
            assert.equal(9, countTables(world))
            support.assertQuiet(world)
        end)

        it("raise an observer's error once the whole tree is there", function()
            local tank = SOURCES.entity(world)
            world:observe(0, tecs.OnSpawn, function() error("no", 0) end)
            assert.has_error(function() tank:spawn() end, "no")
            assertTank(world, support.matches(world, { include = { Aim } })[1])
        end)

        it("are not changed by a source that is refused", function()
            local tank, two = SOURCES.entity(world), tecs.newWorld()
            two:spawn(Inventory("one"))
            two:spawn(Inventory("two"))
            for message, config in pairs({
                ["both have no parent"] = { save = two:save() },
                ["there is no entity"] = { save = tecs.newWorld():save() },
                ["not a Weft save"] = { save = ("nonsense"):rep(20) },
                ["the save of a prefab must be a string"] = { save = 5 },
                ["/nowhere/tank.weft"] = { saveFile = "/nowhere/tank.weft" },
                ["weft_prefab_from_entity"] = { entity = 999 },
                ["needs one source"] = {},
                ["exactly one of"] = { entity = 1, save = "" },
                ['no option "path"'] = { path = "tank.weft" },
            }) do
                fails(message, function() world:newPrefab("tank", config) end)
                fails(message, function() world:newPrefab("new", config) end)
                assert.equal(3, countTables(world))
            end
            fails("must not be empty", function() world:newPrefab("", { entity = 1 }) end)
            assert.is_nil(world:getPrefab("new"))
            assertTank(world, tank:spawn())
        end)

        it("are made from a save in a scope too", function()
            world:defer()
            local hull = SOURCES.save(world):spawn()
            world:commit()
            assertTank(world, hull)
        end)

        it("do not keep their world from the collector", function()
            local worlds = setmetatable({ world }, { __mode = "v" })
            SOURCES.entity(world):spawn()
            world = nil
            jit.flush()
            support.collectAll()
            assert.is_nil(worlds[1])
        end)

        it("spawn alike in both passes of a sync test", function()
            local tank = SOURCES.save(world)
            world:addSystem({ phase = tecs.phases.FixedUpdate, run = function() tank:spawn() end })
            world:syncTest(3)
            assert.equal(6, world:getStats().entities)
        end)

        for _, mode in ipairs({ "on", "off" }) do
            it("spawn and are replaced in a hot loop, with the compiler " .. mode, function()
                jit[mode]()
                jit.flush()
                finally(jit.on)
                local tank, sum, last = SOURCES.entity(world, 1), 0, nil
                for i = 1, 1000 do
                    if i == 501 then SOURCES.save(world, 2) end
                    if last then world:despawn(last) end
                    last = tank:spawn(Position(i, 0))
                    local items = world:get(last, Inventory).items
                    items[#items + 1], sum = i, sum + world:get(last, Health) * #items
                end
                assert.same({ 1500, 6 }, { sum, countTables(world) })
            end)
        end
    end)
end

describe("a prefab of weft.tecs", function()
    local tecs = require("weft.tecs")

    it("claims a given key at the call, in a scope too", function()
        local world = tecs.newWorld()
        local dot = world:newPrefab("dot", { entity = world:spawn() })
        world:defer()
        local id = dot:spawn(tecs.Key("first"))
        assert.equal(id, world:byKey("first"))
        fails("already claimed", function() dot:spawn(tecs.Key("first")) end)
        world:commit()
        assert.equal(id, world:byKey("first"))
    end)

    it("leaves out a given edge to an entity that has died", function()
        local world = tecs.newWorld()
        local model = world:spawn(Health(3))
        local dot = world:newPrefab("dot", { entity = model })
        world:despawn(model)
        local id = dot:spawn(Likes(model))
        assert.same({ 3, false }, { world:get(id, Health), world:has(id, Likes) })
    end)

    it("refuses a save with a value that is not to come back", function()
        local Shy = tecs.newComponent({ name = "prefab.Shy", container = {}, deserialize = function() end })
        local world = tecs.newWorld()
        world:spawn(Shy({}))
        local bytes = world:save()
        fails("is to be left out", function() world:newPrefab("shy", { save = bytes }) end)
        support.assertLeavesNothing(world)
    end)
end)
