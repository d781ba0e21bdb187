local ffi = require("ffi")
local tecs = require("weft")
local C = require("weft.library")
local plain = require("weft.plain")
local support = require("spec.support")

local Health, Inventory, fails = support.Health, support.Inventory, support.fails

ffi.cdef([[
    typedef float odd_pair[2];
    typedef struct { int32_t count; struct { float a; } list[2]; struct { double b; }; bool on; } odd_inner;
    typedef struct __attribute__((packed)) { char tag; double c; } odd_packed;
    typedef union { struct { float x, y; }; float all[2]; } odd_vector;
    typedef union { float real; int32_t whole; } odd_either;
]])

local function struct(name, fields, formerly)
    return tecs.newFFIComponent({ name = name, container = {}, fields = fields, formerly = formerly })
end

local Odd = struct("Odd", {
    { "single", "float" }, { "wide", "double" }, { "grid", "float[2][2]" }, { "list", "double[2]" },
    { "inner", "odd_inner[2]" }, { "packed", "odd_packed" }, { "vector", "odd_vector" }, { "pair", "odd_pair" },
    { "wave", "complex" }, { "flag", "bool" }, { "either", "odd_either" },
})
local Pull = tecs.newFFIRelationship({ name = "Pull", container = {}, fields = { { "force", "double" } } })
local Lit = tecs.newScalarComponent({ name = "Lit", kind = "boolean" })

local function assertNumbers(...)
    for i = 1, select("#", ...) do
        local value = select(i, ...)
        assert(type(value) == "number" and type(-value) == "number" and type(-value + 1) == "number", "value " .. i)
    end
end

local function readOdd(odd)
    local inner = odd.inner[1]
    assertNumbers(odd.single, odd.wide, odd.grid[1][1], odd.list[1], inner.list[0].a, inner.list[1].a, inner.b,
        odd.inner[0].b, odd.packed.c, odd.vector.y, odd.vector.all[0], odd.pair[1], odd.wave.re, odd.wave.im)
    assert(type(odd.flag) == "boolean" and type(inner.on) == "boolean")
end

local function newScene()
    local world = tecs.newWorld()
    local anchor = world:spawn(Health(1), Lit(true), tecs.Name("anchor"), tecs.TTL(9))
    world:spawn(Odd, Pull(anchor, 1), Inventory("ann", { 1.5, { deep = "x" }, [true] = false }))
    world:update(0.02)
    return world
end

---A save with a good checksum, after `edit` has changed the bytes of each column and text in place.
local function edited(bytes, edit)
    local lender, copy, result = tecs.newWorld(), ffi.new("char[?]", #bytes + 1, bytes), ffi.new("weft_bytes")
    local document = C.weft_document_decode(lender._c, copy, #bytes)
    local function visit(columns, count)
        for i = 0, count - 1 do
            local saved = document.types[columns[i].type]
            edit(ffi.cast("uint8_t *", columns[i].values), columns[i].count * saved.size, ffi.string(saved.name), saved)
        end
    end
    for i = 0, document.table_count - 1 do visit(document.tables[i].columns, document.tables[i].column_count) end
    visit(document.relationships, document.relationship_count)
    visit(document.resources, document.resource_count)
    for i = 0, document.text_count - 1 do
        edit(ffi.cast("uint8_t *", document.texts[i].data), tonumber(document.texts[i].size), "a text")
    end
    local isValid = C.weft_document_encode(lender._c, document, result) == C.WEFT_OK
    local save = isValid and ffi.string(result.data, result.size) or nil
    require("weft.errors").take()
    C.weft_bytes_free(lender._c, result)
    C.weft_document_destroy(document)
    lender:destroy()
    return save, copy
end

describe("a NaN in a save", function()
    local function allOnes(values, size, name)
        local skipped = ({ Odd = 0, Health = 0, Lit = 0, weft_ttl = 0, Pull = 8, ["weft.frame_clock"] = 8 })[name]
        if skipped then ffi.fill(values + skipped, size - skipped, 0xff) end
    end

    for _, instantiate in ipairs({ false, true }) do
        it("reads as a number wherever it is, in callbacks too" .. (instantiate and ", as a copy" or ""), function()
            local world, seen = tecs.newWorld(), 0
            world:query({
                include = { Odd },
                onEntitiesAdded = function(archetype, row)
                    readOdd(archetype:get(Odd)[row])
                    seen = seen + 1
                end,
            })
            world:load(edited(newScene():save(), allOnes), { instantiate = instantiate })
            local odd, time = world:get(2, Odd), world:getTime()
            readOdd(odd)
            assertNumbers(world:get(1, Health), world:get(1, tecs.TTL).remaining, world:get(2, Pull).force)
            assertNumbers(time.elapsed, time.dropped, time.fraction)
            assert.is_true(odd.wide ~= odd.wide and odd.inner[1].b ~= odd.inner[1].b)
            assert.equal(instantiate, time.elapsed == time.elapsed)
            assert.same({ 1, -1, -1, true }, { seen, odd.inner[1].count, odd.either.whole, world:get(1, Lit) })
        end)
    end

    it("reads as a number whatever its highest bits are", function()
        local Both = struct("Both", { { "wide", "double" }, { "single", "float" } })
        local world, twin = tecs.newWorld(), tecs.newWorld()
        for pattern = 0, 1023 do
            local bits = ffi.cast("uint32_t *", ffi.cast("void *", world:get(world:spawn(Both), Both)))
            local sign, top = pattern % 2 * 2 ^ 31, math.floor(pattern / 2)
            ffi.cast("uint64_t *", bits)[0] = (sign + 0x7ff00000 + top * 2 ^ 11) * 0x100000000ULL + 0x1234
            bits[2] = sign + 0x7f800001 + top * 2 ^ 14
        end
        twin:load(world:save())
        for id = 1, 1024 do
            local both = twin:get(id, Both)
            assertNumbers(both.wide, both.single)
            assert.is_true(both.wide ~= both.wide and both.single ~= both.single)
        end
    end)

    it("keeps its bits, and the hash, if LuaJIT can read it", function()
        local world, twin = newScene(), tecs.newWorld()
        local odd = world:get(2, Odd)
        odd.single, odd.wide, odd.inner[0].b, odd.pair[0], odd.either.whole = 0 / 0, -(0 / 0), 0 / 0, -math.huge, -1
        ffi.cast("uint64_t *", odd.list)[0] = 0xfff8000000001234ULL
        twin:load(world:save())
        assert.equal(world:hash(), twin:hash())
        assert.equal(world:save(), twin:save())
    end)

    it("is found under former names, and refused where other numbers would convert to it", function()
        local function saveOf(name, spelling, value)
            local world = tecs.newWorld()
            world:spawn(struct(name, { { "old", spelling } })(value))
            return world:save()
        end
        local same, widened = saveOf("Raw1", "uint32_t[2]", { 0, 2 ^ 32 - 1 }), saveOf("Raw2", "double", 2 ^ 32 - 1)
        local harmless = saveOf("Raw3", "int16_t[2]", { 0, 0 })
        for i = 1, 3 do require("weft.types").declared["Raw" .. i] = nil end
        local New = struct("Cooked", { { "pair", "odd_pair", formerly = "older, old" } }, "Raw1, Raw2, Raw3")
        local world = tecs.newWorld()
        world:load(same)
        assertNumbers(world:get(1, New).pair[1])
        fails("Cooked.pair", function() world:load(widened) end)
        world:load(harmless)
        assert.equal(0, world:get(1, New).pair[1])
    end)
end)

describe("the bytes of a table", function()
    it("are refused unless every tag, length, depth and key is right", function()
        local one, nan = plain.encode({ 1 }):sub(2, 10), "n" .. ("\255"):rep(8)
        for _, bytes in ipairs({
            "", "t", "{", "{t", "{t}", "{}}", "{tx}", "{ts}", "{ts:}", "{ts-1:}", "{ts2:a}", "{ts1e0:a}", "{tn1234}",
            "{ts" .. ("9"):rep(400) .. ":}", "{?t}", "{{}t}", "{tttf}", "{" .. one .. "f" .. one .. "t}",
            "{t" .. nan .. "}", "{" .. nan .. "t}", ("{t"):rep(100) .. "{" .. ("}"):rep(101), ("{t"):rep(1e5),
        }) do
            assert.is_nil(plain.decode(bytes), bytes:sub(1, 30))
        end
        assert.is_table(plain.decode(("{t"):rep(99) .. "{" .. ("}"):rep(100)))
    end)

    it("give plain data or nothing, after any seeded change", function()
        local dice, accepted = tecs.newWorld({ seed = 1 }), 0
        local good = plain.encode({ 1, -0.5, 0 / 0, "text", name = { [true] = false, { "" } }, [2.5] = math.huge })
        local PIECES = { "", "{", "}", "t", "?", "n", "s", ":", "9", "\255", "\255\255\255", "\127\248" }
        for _ = 1, 20000 do
            local bytes = good
            for _ = 1, dice:random(3) do
                local at = dice:random(#bytes)
                bytes = bytes:sub(1, at - 1) .. PIECES[dice:random(#PIECES)] .. bytes:sub(at + dice:random(0, 3))
            end
            local value = plain.decode(bytes)
            if value then
                accepted = accepted + 1
                assert(plain.encode(plain.decode(plain.encode(value))) == plain.encode(value))
            end
        end
        assert.is_true(accepted > 100 and accepted < 19000)
    end)
end)

describe("a save with seeded changes to its values", function()
    it("is refused, or gives a world that can be read, run and saved", function()
        local dice, good, loaded, refused = tecs.newWorld({ seed = 2 }), newScene():save(), 0, 0
        local function damage(values, size)
            if size == 0 or dice:random(4) > 1 then return end
            for _ = 1, dice:random(1 + math.floor(size / 4)) do
                local at = dice:random(size) - 1
                local byte = dice:random(2) == 1 and 255 or dice:random(0, 255)
                ffi.fill(values + at, math.min(dice:random(4), size - at), byte)
            end
        end
        for turn = 1, tonumber(os.getenv("WEFT_MUTATIONS")) or 1500 do
            local bytes, world = edited(good, damage), tecs.newWorld()
            if bytes and pcall(world.load, world, bytes, { instantiate = turn % 3 == 0 }) then
                readOdd(world:get(2, Odd))
                assertNumbers(world:get(1, Health), world:get(1, tecs.TTL).remaining, world:get(2, Pull).force)
                assert(type(world:get(1, Lit)) == "boolean" and type(world:get(1, tecs.Name)) == "string")
                world:update(0.02)
                assertNumbers(world:getTime().elapsed, world:getTime().dropped, world:random())
                world:check()
                world:save()
                loaded = loaded + 1
            elseif bytes then
                refused = refused + 1
            end
            world:destroy()
        end
        assert.is_true(loaded > 100 and refused > 100)
    end)
end)

describe("a saved field with indices in its name", function()
    it("is listed when it is dropped, and can be a former name", function()
        local world = tecs.newWorld()
        local desc = ffi.new("weft_type_desc")
        local handle, value = ffi.new("weft_type", "Belt", 8, 4), ffi.new("int32_t[2]", 5, 6)
        desc.type = handle
        desc.fields[0], desc.fields[1] = { "slot[0].item", "int", 0, 4 }, { "slot[1].item", "int", 4, 4 }
        assert.equal(C.WEFT_OK, C.weft_register_raw(world._c, desc))
        local id, twin = world:spawn(), tecs.newWorld()
        assert.equal(C.WEFT_OK, C.weft_set_raw(world._c, id, handle, value))
        assert.matches("slot[1].item: 6", world:entityText(id), 1, true)
        local Belt = struct("Belt", { { "second", "int", formerly = "slot[1].item" } })
        assert.same({ "Belt.slot[0].item" }, twin:load(world:save()).dropped)
        assert.equal(6, twin:get(id, Belt).second)
    end)
end)
