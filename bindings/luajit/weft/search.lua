-- Looking for one of Weft's shared libraries, with a note of each place that did not have it.

local ffi = require("ffi")

---@class weft.Search
---@field verify fun(library: ffi.namespace*) raises an error if the library will not do
---@field tried string[]
local Search = {}
Search.__index = Search

---Gives the library that `open` does, if it will do. Otherwise notes what is wrong with it.
---@param label string
---@param open fun(): ffi.namespace*?
---@return ffi.namespace*?
function Search:try(label, open)
    local opened, result = pcall(function()
        local library = open()
        if library then self.verify(library) end
        return library
    end)
    if opened then return result end
    table.insert(self.tried, ("%s: %s"):format(label, (tostring(result):gsub("^.-%.lua:%d+: ", ""))))
end

---@param path string
---@return ffi.namespace*?
function Search:atPath(path)
    return self:try(path, function() return ffi.load(path) end)
end

---@param places weft.Place[]
---@param names string[] of its file
---@return ffi.namespace*?
function Search:inPlaces(places, names)
    for _, place in ipairs(places) do
        local before = #self.tried
        for _, name in ipairs(names) do
            local library = self:try(place.label .. name, function()
                local path = place.find(name)
                return path and ffi.load(path)
            end)
            if library then return library end
        end
        if #self.tried == before then table.insert(self.tried, place.label .. ": not there") end
    end
end

---For a program that has the library linked into it, as it must on iOS.
---@return ffi.namespace*?
function Search:inExecutable()
    return self:try("the executable", function() return ffi.C end)
end

---The end of the message for a search that failed.
---@return string
function Search:report()
    return "Tried:\n\t" .. table.concat(self.tried, "\n\t")
end

---@param verify fun(library: ffi.namespace*)
---@return weft.Search
return function(verify)
    return setmetatable({ verify = verify, tried = {} }, Search)
end
