-- Read-only lists whose items stay in C. Each is a proxy that looks an item up when it is asked for, and so is never
-- stale.

local fail = require("weft.errors").fail

---Indexed from 1, and nil past its end. `#` works on it, and `ipairs` does not.
---@alias weft.List userdata

---@param what string for errors
---@param length fun(): integer
---@param read fun(index: integer): any an item, counted from 0
---@return weft.List
return function(what, length, read)
    local list = newproxy(true)
    local metatable = getmetatable(list)
    metatable.__len = length
    function metatable.__index(_, index)
        if type(index) ~= "number" or not (index >= 1 and index <= length()) or index % 1 ~= 0 then return nil end
        return (read(index - 1))
    end
    function metatable.__newindex() fail("%s are read-only", what) end
    return list
end
