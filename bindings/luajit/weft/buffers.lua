-- A world's methods for buffers: components that hold any number of elements, which count from 1.

local ffi = require("ffi")
local C = require("weft.library")
local convert = require("weft.convert")
local entities = require("weft.entities")
local errors = require("weft.errors")
local stringsOf = require("weft.buffer_strings")
local types = require("weft.types")
local values = require("weft.values")

local cast, check, entity, fail = ffi.cast, errors.check, convert.entity, errors.fail

---@class weft.World
---@field _elements table<weft.TypeInfo, table<integer, ffi.cdata*>> the pointers that were last given out, by slot
local World = require("weft.world")

local MAX_BUFFER, SLOTS = C.WEFT_MAX_BUFFER_ELEMENTS, C.WEFT_MAX_SLOTS
local BYTES = ffi.typeof("uint8_t[?]")

local length = ffi.new("uint32_t[1]")

---@param info weft.TypeInfo
---@param instead string what to use for a component that is no buffer
---@return weft.TypeInfo info
local function expectBuffer(info, instead)
    if info.isBuffer then return info end
    return fail("%s is not a buffer; use %s, or declare it with buffer = true", info.name, instead)
end

---A loop over elements is compiled apart from the loop over entities around it, and a pointer that passes from one to
---the other has to be an object. So each is kept, and is given out again for as long as its buffer stays where it is.
---@param world weft.World
---@param info weft.TypeInfo
---@param id weft.Entity
---@param first ffi.cdata* the address of the first element
---@return ffi.cdata* elements
local function pointerTo(world, info, id, first)
    local bySlot, slot = world._elements[info], id % SLOTS
    if not bySlot then
        bySlot = {}
        world._elements[info] = bySlot
    end
    local kept = bySlot[slot]
    -- To make the new pointer for this test would have it allocated whatever the outcome.
    if kept and kept + 1 == first then return kept end
    kept = cast(info.pointer, first) - 1
    bySlot[slot] = kept
    return kept
end

---@param world weft.World
---@param id any
---@param info weft.TypeInfo
---@param get ffi.cdata*
---@return ffi.cdata*? elements
---@return integer count
local function find(world, id, info, get)
    local handle = types.known(world, info)
    id = entity(id)
    if not handle then return nil, 0 end
    local first = get(world._c, id, handle, length)
    check()
    if first == nil then return nil, 0 end
    if info.scalar == "string" then return stringsOf(world, id, info), length[0] end
    return pointerTo(world, info, id, first), length[0]
end

---An entity's elements to read, and their number; nil and 0 if it is dead or lacks the buffer. Unless they are strings,
---they are a pointer into Weft's storage, indexed from 1 and unchecked. It is good until that buffer is set or changes
---size, and otherwise for as long as a reference from `get`.
---@param id? weft.Entity
---@param container weft.Component
---@return any elements
---@return integer count
function World:buffer(id, container)
    return find(self, id, expectBuffer(types.of(container), "world:get"), C.weft_buffer_raw)
end

---The same for writing; marks the column dirty.
---@param id? weft.Entity
---@param container weft.Component
---@return any elements
---@return integer count
function World:bufferMut(id, container)
    return find(self, id, expectBuffer(types.of(container), "world:getMut"), C.weft_buffer_mut_raw)
end

---Lists up to this size are packed in one block, so that a set allocates nothing.
local SHARED_BYTES = 2 ^ 16

---@type ffi.cdata*?
local shared

---@param info weft.TypeInfo
---@param value any
---@return boolean
local function isInstance(info, value)
    if info.scalar then return type(value) == "table" and value.componentType == info.container end
    return ffi.istype(info.ctype, value)
end

---The bytes of one of a list's elements, good until the next value is encoded.
---@param world weft.World
---@param info weft.TypeInfo
---@param list any[]
---@param index integer
---@return ffi.cdata*
local function encode(world, info, list, index)
    local element = list[index]
    local kind = type(element)
    if kind == info.scalar then return values.one(world, info, nil, element) end
    if kind == "table" and rawequal(element, info.container) then return info.defaults end
    if not isInstance(info, element) then
        fail("element %d of the list must be %s, not %s", index,
            info.scalar and "a " .. info.scalar or ("an instance such as %s(...)"):format(info.name),
            convert.show(element))
    end
    return values.one(world, info, element)
end

---Replaces the elements with copies of a list's, and adds the buffer if the entity lacks it. It is staged in a scope.
---@param id weft.Entity
---@param container weft.Component
---@param list (weft.Instance|number|boolean|string)[] instances, or a scalar's bare values
function World:bufferSet(id, container, list)
    local info = expectBuffer(types.of(container), "world:set")
    local count = #convert.expect(list, "table", "the list of elements")
    if count == 0 and next(list) ~= nil then
        fail("the elements must be a list, such as {%s(...), %s(...)}", info.name, info.name)
    end
    if count > MAX_BUFFER then fail("%d elements are too many for a buffer; the limit is %d", count, MAX_BUFFER) end
    -- A bad list must not leave the required values behind, and making those may run code that sets another buffer.
    for i = 1, info.supplies and count or 0 do encode(self, info, list, i) end
    local handle, size = entities.prepare(self, entity(id), info), info.handle.size
    shared = shared or BYTES(SHARED_BYTES)
    local packed = count * size <= SHARED_BYTES and shared or BYTES(count * size)
    for i = 1, count do ffi.copy(packed + (i - 1) * size, encode(self, info, list, i), size) end
    entities.change(self, C.weft_buffer_set_raw, self._c, entity(id), handle, packed, count)
end

---Appends an element at once, in a scope too. The entity must have the buffer, as for the next two.
---@param id weft.Entity
---@param element weft.Instance an instance, or a container for its defaults
---@param scalar? any with a scalar's container, its value
function World:bufferPush(id, element, scalar)
    local info, instance = types.split(element)
    local handle = types.use(self, expectBuffer(info, "world:set"))
    C.weft_buffer_push_raw(self._c, entity(id), handle, values.one(self, info, instance, scalar))
    check()
end

---Removes elements, and keeps the order of the rest.
---@param id weft.Entity
---@param container weft.Component
---@param first integer from 1
---@param count? integer 1
function World:bufferErase(id, container, first, count)
    local info = expectBuffer(types.of(container), "world:remove")
    local handle = types.use(self, info)
    convert.integer(first, "the first element to erase", 1, MAX_BUFFER + 1)
    count = count == nil and 1 or convert.integer(count, "the number of elements to erase", 0, MAX_BUFFER)
    -- Weft's own message would count from 0.
    if C.weft_buffer_raw(self._c, entity(id), handle, length) ~= nil and first + count - 1 > length[0] then
        fail("the %s of entity %.0f has %d elements, and %d from element %d go past its end; erase fewer", info.name,
            id, length[0], count, first)
    end
    C.weft_buffer_erase_raw(self._c, entity(id), handle, first - 1, count)
    check()
end

---Cuts a buffer to `count` elements, or lengthens it with the defaults.
---@param id weft.Entity
---@param container weft.Component
---@param count integer
function World:bufferResize(id, container, count)
    local handle = types.use(self, expectBuffer(types.of(container), "world:set"))
    C.weft_buffer_resize_raw(self._c, entity(id), handle, convert.integer(count, "a buffer's length", 0, MAX_BUFFER))
    check()
end
