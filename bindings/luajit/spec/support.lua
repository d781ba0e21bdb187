-- Types and helpers that the specs share. Busted loads this first, so the binding is loaded once.

local assert = require("luassert")
local tecs = require("weft")

local support = {}

---@param name string
---@param fields string[] names of floats
---@param extra? table more options
---@return weft.Component
function support.floats(name, fields, extra)
    local config = extra or {}
    config.name, config.container, config.fields = name, {}, {}
    for i, field in ipairs(fields) do config.fields[i] = { field, "float" } end
    return tecs.newFFIComponent(config)
end

support.Position = support.floats("Position", { "x", "y" })
support.Velocity = support.floats("Velocity", { "x", "y" })
support.Burning = support.floats("Burning", { "damage" }, { enableable = true })
support.Health = tecs.newScalarComponent({ name = "Health", kind = "number", default = 100 })
support.Frozen = tecs.newTagComponent({ name = "Frozen" })
support.Inventory = tecs.newComponent({ name = "Inventory", fields = { "owner", "items" }, defaults = { "", {} } })
support.Likes = tecs.newRelationship({ name = "Likes", reverseIndex = true })
support.Hit = tecs.newEvent({ name = "Hit", fields = { "damage" } })

---Stand-ins for the types of a renderer.
support.gfx = {
    Renderable2D = tecs.newTagComponent({ name = "gfx.Renderable2D" }),
    Sprite = tecs.newComponent({ name = "gfx.Sprite", fields = { "image" } }),
    Material = support.floats("gfx.Material", { "gloss" }),
    PointLight2D = support.floats("gfx.PointLight2D", { "radius" }),
}

---The entities that a loop visits, ascending.
---@param iterator weft.Iterator
---@return weft.Entity[]
function support.visited(iterator)
    local list = {}
    for _, length, entities in iterator do
        for row = 1, length do list[#list + 1] = entities[row] end
    end
    table.sort(list)
    return list
end

---@param world weft.World
---@param descriptor weft.QueryDescriptor
---@return weft.Entity[]
function support.matches(world, descriptor)
    return support.visited(world:query(descriptor):iter())
end

---The first results of an iterator, as a list.
---@param iterator function
---@return any[]
function support.collect(iterator)
    local list = {}
    for item in iterator do list[#list + 1] = item end
    return list
end

---@param world weft.World
---@param id weft.Entity
---@return weft.Archetype
function support.archetypeOf(world, id)
    local found
    world:forEachArchetype(function(archetype)
        for row = 1, archetype:count() do
            if archetype.entities[row] == id then found = archetype end
        end
    end)
    return found
end

---Each element of an entity's buffer, or one field of each; nil if it has no such buffer.
---@param world weft.World
---@param id weft.Entity
---@param container weft.Component
---@param field? string
---@return any[]?
function support.elements(world, id, container, field)
    local list, elements, count = {}, world:buffer(id, container)
    for i = 1, count do
        if field then list[i] = elements[i][field] else list[i] = elements[i] end
    end
    return elements and list
end

---@param world weft.World
---@param parent weft.Entity
---@return weft.Entity[]
function support.children(world, parent)
    local list = {}
    world:targets(parent, tecs.ChildOf, function(child) list[#list + 1] = child end)
    return list
end

---Writes a temporary file, which the caller removes.
---@param bytes string
---@param path? string
---@return string path
function support.writeFile(bytes, path)
    path = path or os.tmpname()
    local file = assert(io.open(path, "wb"))
    file:write(bytes)
    file:close()
    return path
end

---Asserts that `fn` raises an error that holds `text` and is placed at one of its own lines.
---@param text string
---@param fn function
function support.fails(text, fn)
    local ok, message = pcall(fn)
    assert(not ok, "expected an error with: " .. text)
    assert(message:find(text, 1, true), ("expected %q in: %s"):format(text, message))
    local source = debug.getinfo(fn, "S")
    local file, line = message:match("^(.-):(%d+): ")
    assert(file == source.short_src, "the error is not in the caller's file: " .. message)
    line = tonumber(line)
    assert(line >= source.linedefined and line <= source.lastlinedefined, "the error is at another line: " .. message)
end

---Asserts that no scope is open, by whether a spawn shows at once.
---@param world weft.World
function support.assertQuiet(world)
    local id = world:spawn()
    assert(world:isAlive(id), "a scope is still open")
    world:despawn(id)
    world:check()
end

---Asserts that a world holds no Lua table, and that each box which it has made is free again.
---@param world weft.World
function support.assertNoTables(world)
    for box, value in pairs(world._boxes) do assert(not value, ("box %d still holds a table"):format(box)) end
    assert.equal(world._mailbox.boxes.made, world._mailbox.boxes.free_count)
end

---The number of Lua tables that a world holds. Asserts that as many boxes are taken.
---@param world weft.World
---@return integer
function support.countTables(world)
    local count, pool = 0, world._mailbox.boxes
    for _, value in pairs(world._boxes) do count = count + (value and 1 or 0) end
    assert.equal(pool.made - pool.free_count, count)
    return count
end

---Asserts that a world is quiet, and holds no table once its entities are cleared.
---@param world weft.World
function support.assertLeavesNothing(world)
    support.assertQuiet(world)
    world:clearEntities()
    support.assertNoTables(world)
end

---Runs a shell command, and gives all that it printed.
---@param command string
---@return string
function support.run(command)
    local pipe = assert(io.popen(command .. " 2>&1"))
    local output = pipe:read("*a")
    pipe:close()
    return output
end

---Collects until finalizers have run and what they held has gone too.
function support.collectAll()
    for _ = 1, 4 do collectgarbage() end
end

---The kilobytes that `run` allocates. The compiler's own work allocates until it has settled, so it gets many tries.
---Which traces it makes depends on addresses, and now and then it settles on ones that box a value, so it also gets
---fresh starts.
function support.garbageOf(run)
    collectgarbage("stop")
    local finished, garbage = pcall(function()
        local made
        for try = 1, 300 do
            if try % 100 == 1 and try > 1 then jit.flush() end
            local before = collectgarbage("count")
            run()
            made = collectgarbage("count") - before
            if made == 0 then break end
        end
        return made
    end)
    collectgarbage("restart")
    if not finished then error(garbage, 0) end
    return garbage
end

return support
