-- Installs the Lua modules from a checkout: run `luarocks make` in this folder, once Weft itself is installed.
rockspec_format = "3.0"
package = "weft"
version = "1.0.0-1"
source = { url = "file://." }
description = {
    summary = "LuaJIT binding for Weft, a deterministic entity component system",
    license = "MIT",
}
dependencies = { "lua == 5.1" }
test_dependencies = { "busted" }
build = {
    type = "builtin",
    modules = {
        ["weft"] = "weft.lua",
        ["weft.archetypes"] = "weft/archetypes.lua",
        ["weft.batches"] = "weft/batches.lua",
        ["weft.boxes"] = "weft/boxes.lua",
        ["weft.builtins"] = "weft/builtins.lua",
        ["weft.bundles"] = "weft/bundles.lua",
        ["weft.callbacks"] = "weft/callbacks.lua",
        ["weft.calls"] = "weft/calls.lua",
        ["weft.conditions"] = "weft/conditions.lua",
        ["weft.constructor"] = "weft/constructor.lua",
        ["weft.convert"] = "weft/convert.lua",
        ["weft.declarations"] = "weft/declarations.lua",
        ["weft.declare"] = "weft/declare.lua",
        ["weft.entities"] = "weft/entities.lua",
        ["weft.errors"] = "weft/errors.lua",
        ["weft.events"] = "weft/events.lua",
        ["weft.handles"] = "weft/handles.lua",
        ["weft.library"] = "weft/library.lua",
        ["weft.loops"] = "weft/loops.lua",
        ["weft.observers"] = "weft/observers.lua",
        ["weft.phases"] = "weft/phases.lua",
        ["weft.plain"] = "weft/plain.lua",
        ["weft.queries"] = "weft/queries.lua",
        ["weft.relationships"] = "weft/relationships.lua",
        ["weft.rollback"] = "weft/rollback.lua",
        ["weft.saves"] = "weft/saves.lua",
        ["weft.scopes"] = "weft/scopes.lua",
        ["weft.states"] = "weft/states.lua",
        ["weft.struct"] = "weft/struct.lua",
        ["weft.systems"] = "weft/systems.lua",
        ["weft.types"] = "weft/types.lua",
        ["weft.values"] = "weft/values.lua",
        ["weft.world"] = "weft/world.lua",
    },
}
