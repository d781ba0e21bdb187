-- Finds the keys of a JSON text without parsing it, so that a world can learn of the types that it names beforehand.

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

---The text that a key of JSON stands for. An escape that is wrong is left for Weft to report.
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

---A text that is no JSON gives some strings too.
---@param text string
---@return table<string, true>
return function(text)
    local keys = {}
    for key in text:gmatch('"([^"]*)"%s*:') do keys[key:find("\\", 1, true) and unescape(key) or key] = true end
    return keys
end
