-- A copy of the binding in a game's folder, run by plain LuaJIT. tests/love has the same under LÖVE.

local run = require("spec.support").run

local LIBRARY = os.getenv("WEFT_LIBRARY") or "../../build/release/libweft.so"
local VERSION = require("weft").version

describe("a game's own copy of the binding", function()
    local root

    local function shell(command)
        assert.equal("", run(("(cd '%s' && %s)"):format(root, command)))
    end

    ---Runs a program as game/main.lua, from another folder and with none of the variables set.
    local function play(program)
        local file = assert(io.open(root .. "/game/main.lua", "w"))
        file:write('package.path = "../game/?.lua;" .. package.path ', program)
        file:close()
        return run(("cd '%s/elsewhere' && env -u WEFT_LIBRARY -u LUA_PATH -u LUA_CPATH luajit ../game/main.lua")
            :format(root))
    end

    ---Makes the copy want a version that no library has, so that one which this machine has installed is refused too.
    local function wantAnotherVersion()
        shell("sed -i 's/WEFT_VERSION_MINOR = /&90/' game/lib/weft/declarations.lua")
    end

    before_each(function()
        root = run("mktemp -d"):match("[^\n]+")
        shell("mkdir -p game/lib elsewhere")
        assert.equal("", run(("cp -r weft weft.lua '%s/game/lib' && cp '%s' '%s/game/lib/libweft.so'")
            :format(root, LIBRARY, root)))
    end)

    after_each(function() shell("rm -r \"$PWD\"") end)

    it("is one module under every spelling, whichever comes first", function()
        for _, first in ipairs({ "lib.weft", "lib/weft", "lib.weft.tecs", "lib/weft/tecs" }) do
            assert.equal("true\n", play(([[
                require(%q)
                local weft, tecs = require("lib.weft"), require("lib.weft.tecs")
                assert(require("lib/weft") == weft and require("weft") == weft and tecs ~= weft)
                assert(require("lib/weft/tecs") == tecs and require("weft.tecs") == tecs)
                assert(require("lib.weft.builtins") == weft.builtins)
                local world = tecs.newWorld()
                print(world:isAlive(world:spawn()))]]):format(first)))
        end
    end)

    it("answers to the name tecs after one line", function()
        for module, path in pairs({ ["lib.weft.tecs"] = "", ["weft.tecs"] = "../game/lib/?.lua;" }) do
            assert.equal("true\n", play(([[
                package.path = %q .. package.path
                package.loaded.tecs = require(%q)
                print(require("tecs") == require("weft.tecs"))]]):format(path, module)))
        end
    end)

    for name, layout in pairs({
        ["with weft.lua moved into the folder as init.lua"] = {
            "mv game/lib/weft.lua game/lib/weft/init.lua", "lib.weft.init", "lib.weft.tecs" },
        ["under another name"] = {
            "cd game/lib && mv weft my-ecs && mv weft.lua my-ecs.lua", "lib.my-ecs", "lib.my-ecs.tecs" },
        ["inside a folder that is also called weft"] = { "mv game/lib game/weft", "weft.weft", "weft.weft.tecs" },
        ["below a folder called errors"] = { "mv game/lib game/errors", "errors.weft", "errors.weft.tecs" },
    }) do
        it("raises errors at the game's line " .. name, function()
            shell(layout[1])
            for i = 2, 3 do
                local output = play(("\n\nrequire(%q).newWorld():addSystem({ run = 1 })"):format(layout[i]))
                assert.matches("^luajit: %.%./game/main%.lua:3: ", output)
            end
        end)
    end

    it("wins over a copy that is installed", function()
        shell([[mkdir installed && echo 'error("the installed copy ran")' >installed/weft.lua]])
        assert.equal(VERSION .. "\n", play([[
            package.path = "../installed/?.lua;" .. package.path
            print(require("lib.weft.tecs").version)]]))
    end)

    it("finds the library near the module or the script, under each of its names", function()
        local previous = "lib/libweft.so"
        for _, folder in ipairs({ "lib/weft/", "lib/", "" }) do
            for _, suffix in ipairs({ "", "." .. VERSION, "." .. VERSION:match("%d+%.%d+") }) do
                local path = folder .. "libweft.so" .. suffix
                shell(("cd game && mv %s %s"):format(previous, path))
                previous = path
                local maps = play('require("lib.weft") print(io.open("/proc/self/maps"):read("*a"))')
                assert.matches("/game/" .. path .. "\n", maps, 1, true)
            end
        end
    end)

    it("passes over a file that does not load", function()
        shell("echo 'for another system' >game/lib/weft/libweft.so")
        assert.equal(VERSION .. "\n", play('print(require("lib.weft").version)'))
    end)

    describe("with a prefab from JSON", function()
        local PROGRAM = [[
            local world = require("lib.weft").newWorld()
            print(world:isAlive(world:newPrefab("dot", { json = '{"entities": [{}]}' }):spawn()))
            print(io.open("/proc/self/maps"):read("*a"))]]

        local function addLibrary()
            local json = LIBRARY:gsub("libweft[^/]*$", "libweft_json.so")
            assert.equal("", run(("cp '%s' '%s/game/lib'"):format(json, root)))
        end

        it("finds the library for that beside the other, and has one copy of Weft", function()
            addLibrary()
            local output = play(PROGRAM)
            assert.matches("^true\n", output)
            for path in output:gmatch("%S*libweft%S*") do assert.matches("/game/lib/libweft[_json]*%.so$", path) end
        end)

        it("loads that library only when it is needed", function()
            addLibrary()
            local output = play([[
                local world = require("lib.weft").newWorld()
                world:newPrefab("dot", { entity = world:spawn() })
                print(io.open("/proc/self/maps"):read("*a"))]])
            assert.matches("/game/lib/libweft.so", output, 1, true)
            assert.not_matches("libweft_json", output, 1, true)
        end)

        it("says what is missing, at the game's line", function()
            local output = play('require("lib.weft") require("ffi").load = error ' .. PROGRAM)
            assert.matches("main.lua:2: a prefab from JSON needs the library weft_json", output, 1, true)
            assert.matches("\t../game/lib/: not there", output, 1, true)
        end)

        it("refuses a library that is linked with another copy of Weft", function()
            addLibrary()
            -- A library answers to its soname, so under another the JSON library takes the second copy for its core.
            shell("sed -i 's/libweft[.]so[.]/libwarp.so./' game/lib/libweft.so")
            assert.equal("", run(("cp '%s' '%s/other.so'"):format(LIBRARY, root)))
            local output = play('other = require("ffi").load("../other.so") ' .. PROGRAM)
            assert.matches("libweft_json.so: it is linked with another copy of Weft", output, 1, true)
        end)
    end)

    describe("with a recording", function()
        it("needs the library for that only to start or open one", function()
            local output = play([[
                local world = require("lib.weft").newWorld()
                require("ffi").load = error
                print(world:isReplaying(), (pcall(world.openRecording, world, "run.weftrec")))
                world:startRecording()]])
            assert.matches("false\tfalse\n", output, 1, true)
            assert.matches("main.lua:4: a recording needs the library weft_recording; build it", output, 1, true)
        end)

        it("finds it beside the other, and finishes the file as the program ends", function()
            local library = LIBRARY:gsub("libweft[^/]*$", "libweft_recording.so")
            assert.equal("", run(("cp '%s' '%s/game/lib'"):format(library, root)))
            assert.equal("", play([[
                world = require("lib.weft").newWorld()
                world:startRecording({ path = "run.weftrec", keyframeSteps = 1 })
                world:step()]]))
            assert.equal("true\n", play([[
                print(require("lib.weft").newWorld():openRecording("run.weftrec"):getStepInfo(1).hasKeyframe)]]))
        end)
    end)

    it("lists what it tried, which does not include the working directory", function()
        wantAnotherVersion()
        shell("cp game/lib/libweft.so elsewhere")
        local output = play('require("lib.weft")')
        for _, text in ipairs({
            "put it beside weft.lua or the game",
            "\t../game/lib/weft/: not there",
            "\t../game/lib/libweft.so: it is version " .. VERSION,
            "\t../game/: not there",
            "\tthe system's libweft.so: ",
            "\tthe executable: ",
        }) do
            assert.matches(text, output, 1, true)
        end
        assert.not_matches("\t./", output, 1, true)
    end)
end)
