-- One sparse component of each kind that Lua has, with a way to make and read its values by number.

---@class spec.SparseKind
---@field name string
---@field T weft.Component
---@field make fun(number: integer): weft.Instance
---@field read fun(world: weft.World, id: weft.Entity): any nil if the entity lacks it
---@field expect fun(number: integer): any what `read` gives for that value, and for the defaults with 9

local function same(number) return number end
local function field(value) return value.amount end
local function text(number) return "n" .. number end
local function isOdd(number) return number % 2 == 1 end
local function present() return true end

local AMOUNT = { { "amount", "int" } }
local KINDS = {
    { name = "struct", call = "newFFIComponent", read = field, options = { fields = AMOUNT, defaults = { 9 } } },
    { name = "table", call = "newComponent", read = field, options = { fields = { "amount" }, defaults = { 9 } } },
    { name = "number", call = "newScalarComponent", options = { kind = "number", default = 9 } },
    { name = "string", call = "newScalarComponent", value = text, options = { kind = "string", default = "n9" } },
    { name = "boolean", call = "newScalarComponent", value = isOdd, options = { kind = "boolean", default = true } },
    { name = "tag", call = "newTagComponent", value = present, read = present, options = {} },
}

---@param tecs table either module
---@param prefix string of the types' names
---@param isLocal? boolean
---@return spec.SparseKind[]
return function(tecs, prefix, isLocal)
    local kinds = {}
    for i, kind in ipairs(KINDS) do
        local config = { name = prefix .. kind.name, container = {}, sparse = true, transient = isLocal }
        for option, value in pairs(kind.options) do config[option] = value end
        local T, expect, read = tecs[kind.call](config), kind.value or same, kind.read or same
        kinds[i] = { name = kind.name, T = T, expect = expect }
        kinds[i].make = function(number) return kind.name == "tag" and T or T(expect(number)) end
        kinds[i].read = function(world, id)
            local value = world:get(id, T)
            if value == nil then return nil end
            return read(value)
        end
    end
    return kinds
end
