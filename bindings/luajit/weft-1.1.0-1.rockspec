-- Builds the C library with CMake, and installs it with the Lua modules. Run `luarocks make` in Weft's top folder.
rockspec_format = "3.0"
package = "weft"
version = "1.1.0-1"
-- LuaRocks packs sources only from a full address. `make dist` writes a copy of this file that has the tarball's.
source = { url = "file://weft-1.1.0.tar.gz" }
description = {
    summary = "LuaJIT binding for Weft, a deterministic entity component system",
    license = "MIT",
}
dependencies = { "lua == 5.1" }
test_dependencies = { "busted" }
build = {
    type = "command",
    build_command = 'cmake -S . -B build/luarocks -DWEFT_JSON=OFF -DWEFT_RECORDING=OFF'
        .. ' "-DWEFT_LUA_LIBRARY_DIR=$(LIBDIR)"'
        .. " && cmake --build build/luarocks --config Release --target weft_shared",
    install_command = 'cmake --install build/luarocks --config Release --component lua --prefix "$(LUADIR)"',
    copy_directories = {},
}
