local ffi = require("ffi")
local support = require("spec.support")

local Position, Health, Inventory = support.Position, support.Health, support.Inventory
local children, countTables, fails = support.children, support.countTables, support.fails

ffi.cdef([[
    typedef struct { float x; } json_nested;
    typedef struct { int16_t a, b; int32_t c; } json_mixed;
    typedef union { float real; int32_t whole; } json_either;
    typedef float json_pair[2];
    typedef enum { JSON_IDLE, JSON_BUSY } json_mood;
]])

local TANK = [[{"entities": [
    {"id": "hull", "components": {"Position": {"x": 3}, "Health": {"value": 50}, "Frozen": {}}},
    {"id": "gun", "components": {"weft_child_of": {"target": "hull"}, "Health": {"value": 5}}}
]}]]
local HEAVY = [[{"entities": [
    {"prefab": "tank", "components": {"Position": {"y": 4}, "Frozen": null},
     "parts": {"gun": {"components": {"Health": {"value": 9}}}}}
]}]]

---A text of one entity.
local function entity(components, base)
    return ('{"entities": [{%s"components": {%s}}]}'):format(base and ('"prefab": %q, '):format(base) or "", components)
end

for _, module in ipairs({ "weft", "weft.tecs" }) do
    local tecs, prefix = require(module), module .. ".json."

    local function struct(name, fields, options)
        local config = options or {}
        config.name, config.container, config.fields = prefix .. name, {}, fields
        return tecs.newFFIComponent(config)
    end

    describe("a prefab of " .. module .. " from JSON", function()
        local world

        local function summary(hull)
            local position = world:get(hull, Position)
            return { position.x, position.y, world:get(hull, Health), world:get(children(world, hull)[1], Health) }
        end

        before_each(function() world = tecs.newWorld() end)
        after_each(function() support.assertQuiet(world) end)

        it("takes types that the world has not used yet", function()
            local hull = world:newPrefab("tank", { json = TANK }):spawn()
            assert.same({ 3, 0, 50, 5 }, summary(hull))
            assert.is_true(world:has(hull, support.Frozen))
        end)

        it("takes those under a former name, or one with escapes", function()
            local Renamed = struct("Renamed", { { "n", "int" } }, { formerly = prefix .. "Former" })
            local Accented = struct("é/\t€\240\159\153\130", { { "n", "int" } })
            local text = entity(([["%sFormer": {"n": 1},
                "%s\u00e9\/\t\u20ac\ud83d\ude42" : {"n": 2}]]):format(prefix, prefix))
            local id = world:newPrefab("odd", { json = text }):spawn()
            assert.same({ 1, 2 }, { world:get(id, Renamed).n, world:get(id, Accented).n })
        end)

        it("holds buffers, strings, entity fields and built-in types", function()
            local Stop = struct("Stop", { { "at", "entity" }, { "wait", "int" } },
                { buffer = true, defaults = { nil, 2 } })
            local Word = tecs.newScalarComponent({ name = prefix .. "Word", kind = "string", buffer = true })
            local text = ([[{"entities": [{"id": "me", "components": {
                "%sStop": [{"at": "me"}, {"wait": 7}], "%sWord": [{"value": "hi"}, {}],
                "weft_name": {"text": "bus"}, "weft_transform": {"x": 2, "scale_x": 3}}}]}]]):format(prefix, prefix)
            local id = world:newPrefab("bus", { json = text }):spawn()
            assert.same({ { id }, { 2, 7 }, { "hi", "" } }, {
                support.elements(world, id, Stop, "at"), support.elements(world, id, Stop, "wait"),
                support.elements(world, id, Word),
            })
            assert.same({ "bus", 3 }, { world:get(id, tecs.Name), world:get(id, tecs.Transform).scaleX })
        end)

        it("is a variant, which follows its base", function()
            world:newPrefab("tank", { json = TANK })
            local heavy = world:newPrefab("heavy", { json = HEAVY })
            assert.same({ 3, 4, 50, 9 }, summary(heavy:spawn()))
            assert.is_false(world:has(heavy:spawn(), support.Frozen))
            world:newPrefab("tank", { json = (TANK:gsub("50", "60")) })
            assert.same({ 3, 4, 60, 9 }, summary(heavy:spawn()))
        end)

        it("is read again from a file, and an edit that breaks a variant names that one's file", function()
            local base, variant = support.writeFile(TANK), support.writeFile(HEAVY)
            finally(function() return os.remove(base), os.remove(variant) end)
            local tank = world:newPrefab("tank", { jsonFile = base })
            local heavy = world:newPrefab("heavy", { jsonFile = variant })
            support.writeFile(TANK:gsub("50", "60"), base)
            assert.equal(tank, world:newPrefab("tank", { jsonFile = base }))
            support.writeFile(TANK:gsub("50", "70"):gsub('"gun"', '"cannon"'), base)
            fails(variant, function() world:newPrefab("tank", { jsonFile = base }) end)
            assert.same({ { 3, 0, 60, 5 }, { 3, 4, 60, 9 } }, { summary(tank:spawn()), summary(heavy:spawn()) })
        end)

        it("is read from its file when its base no longer fits, with new types and the same checks", function()
            local Sight = struct("Sight", { { "zoom", "int" }, { "at", "json_nested" } })
            local variant = HEAVY:gsub('"tank"', '"middle"')
            local path, renamed = support.writeFile(variant), TANK:gsub('"gun"', '"cannon"')
            finally(function() os.remove(path) end)
            local function edit(fields)
                local sight = ('"%sSight": {%s}, "Frozen"'):format(prefix, fields)
                support.writeFile(variant:gsub('"gun"', '"cannon"'):gsub('"Frozen"', sight), path)
            end
            world:newPrefab("tank", { json = TANK })
            world:newPrefab("middle", { json = entity('"Inventory": {}', "tank") })
            local heavy = world:newPrefab("heavy", { jsonFile = path })
            edit('"at": 3')
            fails(path .. ": entities[0], " .. prefix .. "Sight.at: JSON cannot spell", function()
                world:newPrefab("tank", { json = renamed })
            end)
            assert.is_nil(heavy:get(Sight))
            edit('"zoom": 3')
            world:newPrefab("tank", { json = renamed })
            assert.same({ 3, { 3, 4, 50, 9 } }, { heavy:get(Sight).zoom, summary(heavy:spawn()) })
            os.remove(path)
            world:newPrefab("tank", { json = (renamed:gsub("50", "60")) })
            assert.same({ 60, {} }, { heavy:get(Health), heavy:get(Inventory).items })
        end)

        it("is refused with the cause, and changes nothing", function()
            local tank = world:newPrefab("tank", { json = TANK })
            for message, config in pairs({
                ['prefab "tank": line 1'] = { json = "{,}" },
                ["Position.z: there is no such field"] = { json = entity('"Position": {"z": 1}') },
                ["Nothing"] = { json = entity('"Nothing": {}') },
                ["jeep"] = { json = entity("", "jeep") },
                ["its own base"] = { json = entity("", "tank") },
                ["one root"] = { json = '{"entities": [{}, {}]}' },
                ["must be a string"] = { json = {} },
                ["/nowhere/tank.json"] = { jsonFile = "/nowhere/tank.json" },
            }) do
                fails(message, function() world:newPrefab("tank", config) end)
            end
            assert.same({ 3, 0, 50, 5 }, summary(tank:spawn()))
        end)

        it("is no save, and a load says what to do with it", function()
            local path = support.writeFile(TANK)
            finally(function() os.remove(path) end)
            local advice = "give it to newPrefab as json or jsonFile, or convert it with the weft command"
            fails(advice, function() world:load(TANK) end)
            fails(advice, function() world:loadFile(path) end)
            fails(advice, function() world:loadSnapshot(TANK) end)
            fails(advice, function() world:newPrefab("tank", { save = TANK }) end)
        end)

        it("gives a Lua-table type its defaults, and refuses any other value for it", function()
            local crate = world:newPrefab("crate", { json = entity('"Inventory": {}') })
            table.insert(world:getMut(crate:spawn(), Inventory).items, "ore")
            assert.same({}, world:get(crate:spawn(), Inventory).items)
            fails("Inventory.owner: JSON cannot hold a value of Inventory", function()
                world:newPrefab("crate", { json = entity('"Inventory": {"owner": "a"}') })
            end)
            fails("JSON cannot hold a value of Inventory", function()
                world:newPrefab("crate", { json = entity('"Inventory": {"bytes": "0102030405060708090a0b0c"}') })
            end)
            fails("JSON cannot hold a value of Inventory", function()
                world:newPrefab("crate", { json = [[{"entities": [{"components": {"Inventory": {"bytes": "ab"}}}],
                    "types": {"Inventory": {"encoding": "hooks", "fields": [{"name": "bytes", "type": "string"}]}}}]] })
            end)
            support.assertLeavesNothing(world)
        end)

        it("does the same for a type that has serializers, and for an edge but for its target", function()
            struct("Packed", { { "n", "int" } }, { serialize = function() return {} end })
            local Rope = tecs.newRelationship({ name = prefix .. "Rope", container = {}, fields = { "knot" } })
            local function make(components)
                local text = ('{"entities": [{"id": "me", "components": {%s}}]}'):format(components:gsub("@", prefix))
                return (world:newPrefab("odd", { json = text }))
            end
            for field, components in pairs({
                ["Packed.n"] = '"@Packed": {"n": 1}', ["Rope.knot"] = '"@Rope": [{"target": "me", "knot": 1}]',
            }) do
                local _, message = pcall(make, components)
                assert.matches(field .. ": JSON cannot hold a value", message, 1, true)
            end
            local id = make('"@Packed": {}, "@Rope": {"target": "me"}'):spawn()
            assert.equal(id, world:get(id, Rope).target)
        end)

        it("cannot spell a nested struct, union or named array of floats, however it gives one", function()
            for _, ctype in ipairs({ "json_nested", "json_nested[2]", "json_mixed", "json_either", "json_pair" }) do
                local name = prefix .. ctype
                struct(ctype, { { "at", ctype, formerly = "was" } }, { buffer = true, formerly = name .. " once" })
                for key, value in pairs({ at = "[3, 4]", was = "3", ["at.x"] = "3", ["at[0].x"] = "3" }) do
                    local field = ('{"%s": %s}'):format(key, value)
                    local message = ("entities[0], %s.%s: JSON cannot spell a nested C type"):format(name, key)
                    for _, given in ipairs({ '"%s": %s', '"%s": [{}, %s]', '"%s once" : %s' }) do
                        local text = entity(given:format(name, field))
                        fails(message, function() world:newPrefab("nested", { json = text }) end)
                    end
                end
            end
            assert.is_nil(world:getPrefab("nested"))
        end)

        it("keeps a nested field's default or its base's value, and spells an enum", function()
            local Body = struct("Body", { { "at", "json_nested" }, { "mood", "json_mood" } }, { defaults = { { 2 } } })
            local root = world:spawn(Body({ 7 }))
            world:spawn(tecs.ChildOf(root), tecs.Name("arm"), Body)
            world:newPrefab("base", { entity = root })
            for x, base in pairs({ [2] = false, [7] = "base" }) do
                local text = entity(('"%sBody": {"mood": 1}'):format(prefix), base)
                local body = world:get(world:newPrefab("body", { json = text }):spawn(), Body)
                assert.same({ x, 1 }, { body.at.x, tonumber(body.mood) })
            end
            local path = support.writeFile(([[{"comment": "\"{[\\", "entities": [{"id": "me", "prefab": "base",
                "parts": {"arm": {"components": {"%sBody": {"\u0061t": 3}}}}}]}]]):format(prefix))
            finally(function() os.remove(path) end)
            fails(path .. ': entity "me", part "arm"', function() world:newPrefab("body", { jsonFile = path }) end)
        end)

        it("must give a type that has a value in requires, unless its base does", function()
            local Unit = tecs.newTagComponent({ name = prefix .. "Unit", requires = { Health(50), Position } })
            tecs.newTagComponent({ name = prefix .. "Boss", requires = { Unit } })
            local function health(text)
                local root = world:newPrefab("unit", { json = (text:gsub("@", prefix)) }):spawn()
                return world:get(children(world, root)[1] or root, Health)
            end
            local function part(label, base)
                return ('{"entities": [{"prefab": %q, "parts": {%q: {"components": {"@Unit": {}}}}}]}')
                    :format(base, label)
            end
            local bare, stripped = world:spawn(), world:spawn(Unit)
            world:spawn(tecs.ChildOf(bare), tecs.Name("gun"))
            world:remove(stripped, Health)
            world:newPrefab("bare", { entity = bare })
            world:newPrefab("stripped", { entity = stripped })
            world:newPrefab("hale", { entity = world:spawn(Health(7)) })
            world:newPrefab("tank", { json = TANK })
            for _, text in ipairs({
                entity('"@Unit": {}'), entity('"@Boss": true'), entity('"@Unit": {}', "bare"), part("gun", "bare"),
            }) do
                fails('it requires a value of Health, which a text does not get from Lua; add "Health"', function()
                    world:newPrefab("unit", { json = (text:gsub("@", prefix)) })
                end)
            end
            fails('no part "gnu"', function()
                world:newPrefab("unit", { json = (part("gnu", "bare"):gsub("@", prefix)) })
            end)
            assert.equal(60, health(entity('"@Boss": {}, "Health": {"value": 60}')))
            assert.equal(100, health(entity('"@Unit": {}, "Health": {}')))
            assert.equal(7, health(entity('"@Unit": {}', "hale")))
            assert.equal(5, health(part("gun", "tank")))
            assert.is_nil(health(entity('"@Unit": null', "stripped")))
        end)

        it("is refused by Weft wherever its text is cut short", function()
            world:newPrefab("tank", { json = TANK })
            for length = 1, #HEAVY - 1 do
                fails("weft_json_prefab", function() world:newPrefab("cut", { json = HEAVY:sub(1, length) }) end)
            end
        end)

        it("has copies of its base's tables, whatever they hold, and follows when those change", function()
            local Tie = tecs.newRelationship({ name = prefix .. "Tie", container = {}, fields = { "knot" } })
            local Quad = struct("Quad", { { "n", "int" } }, { serialize = function(quad) return { n = quad.n } end })
            local function makeBase(owner, partName)
                local root = world:spawn(Inventory(owner, { print }), Quad(#owner))
                world:spawn(tecs.ChildOf(root), tecs.Name(partName), Tie(root, owner))
                local ok = pcall(world.newPrefab, world, "base", { entity = root })
                world:despawn(root)
                return ok
            end
            local function assertVariant(owner)
                local id = world:spawnPrefab("second")
                local inventory, tie = world:get(id, Inventory), world:get(children(world, id)[1], Tie)
                assert.same({ owner, { print }, #owner }, { inventory.owner, inventory.items, world:get(id, Quad).n })
                assert.same({ id, owner }, { tie.target, tie.knot })
                inventory.items[2] = "spoilt"
                world:despawn(id)
                assert.equal(6, countTables(world))
            end
            makeBase("ann", "rope")
            world:newPrefab("first", { json = entity('"Position": {}', "base") })
            world:newPrefab("second", { json = '{"entities": [{"prefab": "first", "parts": {"rope": {}}}]}' })
            assertVariant("ann")
            assert.is_true(makeBase("barbara", "rope"))
            assertVariant("barbara")
            assert.is_false(makeBase("cy", "chain"))
            assertVariant("barbara")
            world:save()
        end)

        it("cannot keep its base's struct that has both serializers and an entity field", function()
            local Lock = struct("Lock", { { "on", "entity" } }, { serialize = function() return {} end })
            world:newPrefab("base", { entity = world:spawn(Lock) })
            fails("cannot follow the copy", function() world:newPrefab("kept", { json = entity("", "base") }) end)
            local freed = world:newPrefab("freed", { json = entity(('"%sLock": null'):format(prefix), "base") })
            assert.is_false(world:has(freed:spawn(), Lock))
        end)

        it("follows a base that is replaced from a save, whose parts go by their names", function()
            local function saved(owner)
                local workshop = tecs.newWorld()
                local hull = workshop:spawn(Inventory(owner), Position, Health, support.Frozen)
                workshop:spawn(tecs.ChildOf(hull), tecs.Name("gun"))
                return workshop:save()
            end
            world:newPrefab("tank", { save = saved("ann") })
            local heavy = world:newPrefab("heavy", { json = HEAVY })
            world:newPrefab("tank", { save = saved("bo") })
            assert.equal(2, countTables(world))
            local hull = heavy:spawn()
            assert.same({ "bo", { 0, 4, 100, 9 } }, { world:get(hull, Inventory).owner, summary(hull) })
        end)

        it("has its NaNs made safe, also when it is read again", function()
            local Odd = struct("Odd", { { "wide", "double" }, { "nested", "json_nested" } }, { buffer = true })
            local text = ([[{"types": {"@Odd": {"buffer": true, "fields": [
                    {"name": "wide", "type": "double"},
                    {"name": "nested", "type": "uint32_t", "default": 4294967295}]}},
                "entities": [{"prefab": "base", "components": {
                    "@Odd": [{}, {"wide": "nan:0xffffffffffffffff"}], "Position": {"x": "nan:0xffffffff"}}}]}]])
                :gsub("@", prefix)
            world:newPrefab("base", { json = entity("") })
            local odd = world:newPrefab("odd", { json = text })
            for _ = 1, 2 do
                local id = odd:spawn()
                local last = world:buffer(id, Odd)[2]
                for _, real in ipairs({ last.wide, last.nested.x, world:get(id, Position).x }) do
                    assert.is_true(type(real) == "number" and real ~= real)
                end
                world:newPrefab("base", { entity = world:spawn() })
            end
        end)
    end)
end
