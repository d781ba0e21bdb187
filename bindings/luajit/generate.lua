-- Writes weft/declarations.lua and weft/recording_declarations.lua from the headers. With --check it only fails if one
-- of those files is out of date.

local here = arg[0]:match("^(.*[/\\])") or "./"
local INCLUDE = here .. "../../include/weft/"
local BINDING = here .. "../../src/lua/"
local WIDTH = 120

---@param path string
---@return string
local function read(path)
    local file = assert(io.open(path, "rb"))
    local text = file:read("*a")
    file:close()
    return (text:gsub("\r\n", "\n"))
end

---The headers that `name` brings in, each after those that it needs.
---@param folder string
---@param name string
---@param headers string[] gets the text of each, without comments or continued lines
---@param seen table<string, boolean>
---@return string[]
local function gather(folder, name, headers, seen)
    if seen[name] then return headers end
    seen[name] = true
    local text = read(folder .. name):gsub("/%*.-%*/", " "):gsub("\\\n", " ")
    for included in text:gmatch('#include "([^/"]+)"') do gather(folder, included, headers, seen) end
    headers[#headers + 1] = text
    return headers
end

---Splits C at the semicolons outside braces.
---@param text string
---@return string[]
local function statements(text)
    local list = {}
    local masked = text:gsub("%b{}", function(body) return (body:gsub(";", "\0")) end)
    for statement in masked:gmatch("%s*([^;]+;)") do list[#list + 1] = statement:gsub("%z", ";") end
    return list
end

---@param header string
---@return string[]
local function declarations(header)
    local list = {}
    for name, value in header:gmatch("\n#define (WEFT_[%u_]*%u) +([^\n]+)") do
        value = value:gsub("(%d)u", "%1"):gsub("%s+$", "")
        if value:gsub("WEFT_[%u_]*%u", "0"):match("^[%d%s()<*+]+$") and value:match("%d") then
            list[#list + 1] = ("enum { %s = %s };"):format(name, value)
        end
    end
    local body = (header:match("\nWEFT_BEGIN_\n(.-)\nWEFT_END_\n") or ""):gsub("\n#[^\n]*", "")
    body = body:gsub("WEFT_API ", ""):gsub("WEFT_INLINE ", ""):gsub(" ?WEFT_ZERO_", ""):gsub("%s+", " ")
    body = body:gsub("WEFT_ALIGNED_8_", "__attribute__((aligned(8)))")
    -- LuaJIT allocates a box for each value of an enum type, and none for an int.
    body = body:gsub("typedef enum [%w_]+ (%b{}) ([%w_]+);", "typedef int %2; enum %1;")
    for _, statement in ipairs(statements(body)) do list[#list + 1] = statement end
    return list
end

---@param statement string
---@return string
local function wrap(statement)
    local lines, line = {}, nil
    for word in statement:gmatch("%S+") do
        if line and #line + 1 + #word > WIDTH then
            lines[#lines + 1], line = line, "   "
        end
        line = line and line .. " " .. word or word
    end
    lines[#lines + 1] = line
    return table.concat(lines, "\n")
end

---@param module string
---@param origin string
---@param headers string[]
local function generate(module, origin, headers)
    local lines = { ("-- Generated from %s by generate.lua. Do not edit."):format(origin), "return [[" }
    for _, header in ipairs(headers) do
        for _, statement in ipairs(declarations(header)) do lines[#lines + 1] = wrap(statement) end
    end
    local output, generated = here .. "weft/" .. module .. ".lua", table.concat(lines, "\n") .. "\n]]\n"
    require("ffi").cdef(assert(loadstring(generated))())
    if arg[1] == nil then
        local file = assert(io.open(output, "wb"))
        assert(file:write(generated))
        assert(file:close())
    elseif read(output) ~= generated then
        io.stderr:write(output, " does not match the headers; run: luajit ", arg[0], "\n")
        os.exit(1)
    end
end

if arg[1] ~= nil and arg[1] ~= "--check" then
    io.stderr:write("Usage: luajit generate.lua [--check]\n")
    os.exit(2)
end

local seen = { ["private.h"] = true }
generate("declarations", "include/weft and src/lua", gather(BINDING, "lua.h", gather(INCLUDE, "weft.h", {}, seen), {}))
generate("recording_declarations", "include/weft/recording.h", gather(INCLUDE, "recording.h", {}, seen))
