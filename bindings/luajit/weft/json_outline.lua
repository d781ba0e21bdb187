-- Finds the shape of a JSON text without judging it, so that Lua can see what it names before Weft reads it.

---An object or a list is a table, null is false, and a number or a boolean is true.
---@alias weft.JsonNode table|string|boolean

---@class weft.JsonOutline
---@field root table
---@field keys table<string, true> of all its objects

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

---@param code integer
---@return string
local function toUtf8(code)
    if code < 0x80 then return string.char(code) end
    local tail, room = "", 0x40
    repeat
        tail, code, room = string.char(0x80 + code % 0x40) .. tail, math.floor(code / 0x40), room / 2
    until code < room
    return string.char(0x100 - 2 * room + code) .. tail
end

---The text that a string of JSON stands for. An escape that is wrong is left for Weft to report.
---@param key string
---@return string
local function unescape(key)
    return (key:gsub("\\([^u])", function(letter) return ESCAPES[letter] or letter end)
        :gsub("\\u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)", function(high, low)
            return toUtf8(0x10000 + tonumber(high, 16) % 0x400 * 0x400 + tonumber(low, 16) % 0x400)
        end)
        :gsub("\\u(%x%x%x%x)", function(digits)
            return not digits:find("^[dD][^0-7]") and toUtf8(tonumber(digits, 16))
        end))
end

---@param text string
---@param at integer of an opening quote
---@return string content
---@return integer next
local function readString(text, at)
    local close = at
    while true do
        close = text:find('["\\]', close + 1) or #text + 1
        if text:sub(close, close) ~= "\\" then break end
        close = close + 1
    end
    local content = text:sub(at + 1, close - 1)
    return content:find("\\", 1, true) and unescape(content) or content, close + 1
end

---A text that is no JSON gives some outline too.
---@param text string
---@return weft.JsonOutline
return function(text)
    local keys, open, at, key = {}, { {} }, text:find("{", 1, true), nil
    local function add(value)
        local node = open[#open]
        node[key or #node + 1], key = value, nil
        return value
    end
    while at do
        local first = text:sub(at, at)
        if first == "{" or first == "[" then
            open[#open + 1], at = add({}), at + 1
        elseif first == "}" or first == "]" then
            if #open > 1 then open[#open] = nil end
            at = at + 1
        elseif first == '"' then
            local content
            content, at = readString(text, at)
            if text:find("^%s*:", at) then key, keys[content] = content, true else add(content) end
        else
            add(first ~= "n")
            at = text:find('[%s,:"{}[%]]', at) or #text + 1
        end
        at = text:find("[^%s,:]", at)
    end
    return { root = open[1][1] or {}, keys = keys }
end
