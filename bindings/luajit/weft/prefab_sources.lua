-- What a prefab is made from: an entity, a save or JSON. Replacing one has Weft read the JSON of its variants again, so
-- any of the three may end in reading a text.

local ffi = require("ffi")
local C = require("weft.library")
local calls = require("weft.calls")
local convert = require("weft.convert")
local errors = require("weft.errors")
local jsonChecks = require("weft.json_checks")
local jsonLibrary = require("weft.json_library")
local loading = require("weft.loading")
local outlineOf = require("weft.json_outline")
local realsOf = require("weft.reals")
local saving = require("weft.saving")
local types = require("weft.types")
local EXACT = require("weft.saved_values").EXACT

---What is known of a prefab from JSON, which Weft may read again when another is replaced.
---@class weft.JsonSource
---@field bases table<string, true> the names of the prefabs that it may start from
---@field path? string

local sources = {}

---Each leaves the errors of Weft's call waiting, and gives the prefab or NULL.
---@type table<string, fun(world: weft.World, name: string, source: any): ffi.cdata*?, weft.JsonSource?>
local readers = {}

function readers.entity(world, name, id)
    return calls.interpreted(C.weft_prefab_from_entity, world._c, name, convert.entity(id))
end

function readers.save(world, name, bytes)
    convert.expect(bytes, "string", "the save of a prefab")
    local desc = ffi.new("weft_load_desc", { instantiate = true })
    return loading.makePrefab(world, name, loading.fromBytes(world, bytes, desc, EXACT))
end

---@param world weft.World
---@param path string
---@param wanted? ffi.cdata* a test of the file's first bytes
---@return string
local function readFile(world, path, wanted)
    local bytes = ffi.new("weft_bytes")
    C.weft_file_read_if(world._c, convert.text(path, "the path"), wanted, bytes)
    errors.check()
    return saving.takeBytes(world, bytes)
end

function readers.saveFile(world, name, path)
    return readers.save(world, name, readFile(world, path))
end

---@param world weft.World
---@param origin string what errors call the text
---@param text string
---@param bases table<string, weft.Prefab> those that will be as they are now when it is read
---@return table<string, true> used the names of its own bases
local function prepareForJson(world, origin, text, bases)
    local outline = outlineOf(text)
    -- Every type that a text names is among its keys. To take some other key for a type does no harm.
    types.useNamed(world, outline.keys)
    return (jsonChecks.run(world, origin, outline, bases))
end

function readers.json(world, name, text)
    convert.expect(text, "string", "the JSON of a prefab")
    local library = jsonLibrary()
    local bases = prepareForJson(world, ('prefab "%s"'):format(name), text, world._prefabs)
    return calls.interpreted(library.weft_json_prefab_memory, world._c, name, text, #text), { bases = bases }
end

-- Weft reads the file again, so that its errors name it, also those that come when a base is replaced.
function readers.jsonFile(world, name, path)
    local library = jsonLibrary()
    local bases = prepareForJson(world, path, readFile(world, path, library.weft_json_may_be_save), world._prefabs)
    return calls.interpreted(library.weft_json_prefab_file, world._c, name, path), { bases = bases, path = path }
end

---The prefabs that are made from one, directly or not. Those of one base are in order of name.
---@param world weft.World
---@param name string
---@return weft.JsonSource[]
local function variantsOf(world, name)
    local names, waiting, seen, variants = {}, { name }, { [name] = true }, {}
    for other, prefab in pairs(world._prefabs) do names[#names + 1] = prefab._json and other end
    table.sort(names)
    for _, base in ipairs(waiting) do
        for _, other in ipairs(names) do
            local json = world._prefabs[other]._json
            if json.bases[base] and not seen[other] then
                seen[other], waiting[#waiting + 1], variants[#variants + 1] = true, other, json
            end
        end
    end
    return variants
end

---Weft turns to a variant's file if the text that it kept does not fit the new base, and Lua has no say by then.
---@param world weft.World
---@param name string of a prefab that is about to be replaced
local function prepareVariants(world, name)
    for _, json in ipairs(variantsOf(world, name)) do
        local isRead, text = false, nil
        if json.path then isRead, text = pcall(readFile, world, json.path, jsonLibrary().weft_json_may_be_save) end
        for base in pairs(isRead and prepareForJson(world, json.path, text, {}) or {}) do json.bases[base] = true end
    end
end

---Lets go of the values that bases lent to their variants, and words the error for one that a text spelled out.
---@param world weft.World
---@param name string
local function endLending(world, name)
    for info, saved in pairs(world._savedTypes or {}) do
        C.weft_lua_unlist_(saved.c)
        if saved.c.refused_text then
            errors.take()
            errors.add({ message = ("prefab %q: %s"):format(name, jsonChecks.cannotHold(info)) })
        end
        saved.c.refused_text = false
    end
end

---Makes or replaces a prefab. An error from before Weft was asked to is raised, and any other is left waiting.
---@param world weft.World
---@param name string
---@param kind string a key of weft.PrefabConfig
---@param source any
---@return ffi.cdata*? prefab nil if nothing has changed
---@return weft.JsonSource? json
function sources.read(world, name, kind, source)
    if world._prefabs[name] then prepareVariants(world, name) end
    local pointer, json = readers[kind](world, name, source)
    endLending(world, name)
    return pointer ~= nil and pointer or nil, json
end

---A text can spell any NaN, and reaches no Lua on its way into a prefab. See nans.lua.
---@param world weft.World
---@param prefabs ffi.cdata*[]
function sources.mendJson(world, prefabs)
    for _, prefab in ipairs(prefabs) do C.weft_lua_prefab_mend_fields_(prefab) end
    for _, info in pairs(world._named) do
        for _, field in ipairs(info.fields) do
            field.reals = field.reals or field.nested and realsOf(field.nested)
            for offset, size in pairs(field.reals or {}) do
                for _, prefab in ipairs(prefabs) do
                    C.weft_lua_prefab_mend_(prefab, info.handle, field.offset + offset, size)
                end
            end
        end
    end
end

return sources
