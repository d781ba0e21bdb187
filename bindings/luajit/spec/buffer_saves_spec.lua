local ffi = require("ffi")
local tecs = require("weft")
local support = require("spec.support")

local elements, fails = support.elements, support.fails

ffi.cdef("typedef struct { float x, y; } buffered_point;")

local function struct(name, fields, options)
    local config = options or {}
    config.name, config.container, config.fields = name, {}, fields
    return tecs.newFFIComponent(config)
end

local FORMS = {
    ["a save"] = function(world, twin) twin:load(world:save()) end,
    ["a binary snapshot"] = function(world, twin) twin:loadSnapshot(world:saveSnapshot()) end,
}

describe("a buffer whose type has changed", function()
    for form, carry in pairs(FORMS) do
        it("migrates each element through " .. form, function()
            local world, twin = tecs.newWorld(), tecs.newWorld()
            local Old = struct("Leg of " .. form, { { "length", "int" }, { "gone", "int" } }, { buffer = true })
            local id = world:spawn(Old(1, 5))
            world:bufferPush(id, Old(2, 5))
            local New = struct("Stage of " .. form, { { "wait", "int" }, { "miles", "double", formerly = "length" } },
                { buffer = true, formerly = Old.componentName, defaults = { 7 } })
            carry(world, twin)
            assert.same({ { 1, 2 }, { 7, 7 } }, { elements(twin, id, New, "miles"), elements(twin, id, New, "wait") })
        end)
    end

    for _, format in ipairs({ "binary", "table" }) do
        local function carry(name, wasBuffer, fill)
            local world, twin, fields = tecs.newWorld(), tecs.newWorld(), { { "n", "int" } }
            local Old = struct(name .. format, fields, { buffer = wasBuffer })
            local id = world:spawn(Old(4))
            if fill then fill(world, id, Old) end
            local saved = world:saveSnapshot({ format = format })
            local New = struct(name .. format, fields, { buffer = not wasBuffer })
            twin:loadSnapshot(saved)
            return twin, id, New
        end

        it("holds what was a plain value in a " .. format .. " snapshot", function()
            local twin, id, New = carry("Grown", false)
            assert.same({ 4 }, elements(twin, id, New, "n"))
        end)

        it("becomes a plain value only if it has no more than one element in a " .. format .. " snapshot", function()
            local twin, id, New = carry("Shrunk", true)
            assert.equal(4, twin:get(id, New).n)
            assert.error_matches(function()
                carry("Spilt", true, function(world, spilt, Old) world:bufferPush(spilt, Old(5)) end)
            end, "Spilt")
        end)
    end
end)

describe("a buffer in a snapshot's table", function()
    local Stop = struct("TableStop", { { "x", "float" }, { "wait", "int" } }, { buffer = true, defaults = { 0, 3 } })
    local world, id, snapshot, row

    before_each(function()
        world = tecs.newWorld()
        id = world:spawn(Stop(1, 2))
        world:bufferPush(id, Stop(4))
        snapshot = world:saveSnapshot({ format = "table" }).snapshot
        row = snapshot.archetypes[1].entities[1]
    end)

    it("is a list of tables, which can be edited", function()
        assert.same({ id, { { x = 1, wait = 2 }, { x = 4, wait = 3 } } }, row)
        row[2] = { { wait = 8 }, {}, { x = 6 } }
        world:loadSnapshot(snapshot)
        assert.same({ { 0, 0, 6 }, { 8, 3, 3 } }, { elements(world, id, Stop, "x"), elements(world, id, Stop, "wait") })
    end)

    it("is refused if an element is no table, and the world stays as it was", function()
        row[2][2] = 5
        fails("element 2 of the snapshot's TableStop of entity", function() world:loadSnapshot(snapshot) end)
        assert.same({ 1, 4 }, elements(world, id, Stop, "x"))
    end)
end)

describe("a buffer's saved elements", function()
    local Odd = struct("OddStop", { { "x", "double" }, { "at", "buffered_point" } }, { buffer = true })

    it("have their NaNs made safe, in a load and in a prefab", function()
        local world = tecs.newWorld()
        local id = world:spawn(Odd)
        world:bufferResize(id, Odd, 3)
        ffi.fill(world:bufferMut(id, Odd) + 3, ffi.sizeof(Odd()), 0xff)
        local bytes = world:save()
        world:load(bytes)
        for _, made in ipairs({ id, world:newPrefab("odd", { save = bytes }):spawn() }) do
            local last = world:buffer(made, Odd)[3]
            assert.same({ "number", "number" }, { type(last.x), type(last.at.y) })
            assert.is_true(last.x ~= last.x and last.at.y ~= last.at.y)
        end
    end)
end)
