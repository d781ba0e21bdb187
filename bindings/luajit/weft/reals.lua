-- Finds the floats and doubles inside a C type. LuaJIT's only means of looking into one is `ffi.typeinfo`, whose
-- numbers are those of lj_ctype.h in every build of 2.1.

local ffi = require("ffi")

---The size of each float or double, by its offset.
---@alias weft.Reals table<integer, integer>

local NUMBER, STRUCT, ARRAY, TYPEDEF, ATTRIBUTE, FIELD, BIT_FIELD = 0, 1, 3, 7, 8, 9, 10
local IS_REAL, IS_UNION = 0x04000000, 0x00800000

---@param id integer
---@return {kind: integer, child: integer, info: integer, size: integer?, sib: integer?}
local function nodeOf(id)
    local node = ffi.typeinfo(id)
    node.kind, node.child = bit.rshift(node.info, 28), bit.band(node.info, 0xffff)
    return node
end

local realsOf

---The members of a struct or a union, each with its offset, size and reals.
---@param node table
---@return table[]
local function membersOf(node)
    local members = {}
    while node.sib do
        node = nodeOf(node.sib)
        -- Among members, an attribute is a struct or a union that has no name.
        if node.kind == FIELD or node.kind == ATTRIBUTE then
            local reals, size = realsOf(node.child)
            members[#members + 1] = { offset = node.size, size = size, reals = reals }
        elseif node.kind == BIT_FIELD then
            local bits = bit.band(node.info, 127) + bit.band(bit.rshift(node.info, 8), 127)
            members[#members + 1] = { offset = node.size, size = math.ceil(bits / 8), reals = {} }
        end
    end
    return members
end

---Whether a member of a union has some other kind of value in the bytes of a real.
---@param members table[]
---@param offset integer
---@param size integer
---@return boolean
local function isShared(members, offset, size)
    for _, member in ipairs(members) do
        if offset < member.size and member.reals[offset] ~= size then return true end
    end
    return false
end

---@param id integer
---@return weft.Reals
---@return integer size of the whole
function realsOf(id)
    local node, reals = nodeOf(id), {}
    if node.kind == TYPEDEF or node.kind == ATTRIBUTE then return realsOf(node.child) end
    local whole = node.size or 0
    if node.kind == NUMBER and bit.band(node.info, IS_REAL) ~= 0 and whole <= 8 then
        reals[0] = whole
    elseif node.kind == ARRAY then
        local inner, stride = realsOf(node.child)
        for offset, size in pairs(inner) do
            for at = offset, whole - size, stride do reals[at] = size end
        end
    elseif node.kind == STRUCT then
        local members, isUnion = membersOf(node), bit.band(node.info, IS_UNION) ~= 0
        for _, member in ipairs(members) do
            for offset, size in pairs(member.reals) do
                if not (isUnion and isShared(members, offset, size)) then reals[member.offset + offset] = size end
            end
        end
    end
    return reals, whole
end

---Those that share a union's bytes with another kind of value are left out, since any bits may be right there.
---@param ctype ffi.ctype*
---@return weft.Reals
return function(ctype)
    return (realsOf(tonumber(ctype)))
end
