-- A small game with every kind of type, in each module, for the specs of recordings. Bugs can be planted in it.

local VECTOR = { { "x", "float" }, { "y", "float" } }

---@param module string
---@return table game its types, its input's key and its functions
local function declareGame(module)
    local tecs, prefix = require(module), module .. ".recorded."
    local game = { tecs = tecs, INPUT = tecs.newKey(prefix .. "input") }

    local function declare(call, name, config)
        config.name = prefix .. name
        if call ~= "newScalarComponent" and call ~= "newTagComponent" and call ~= "newRelationship" then
            config.container = {}
        end
        game[name] = tecs[call](config)
    end
    declare("newFFIComponent", "Position", { fields = VECTOR })
    declare("newFFIComponent", "Trail", { fields = VECTOR, buffer = true })
    declare("newFFIComponent", "Stun", { fields = { { "steps", "int32_t" } }, sparse = true })
    declare("newComponent", "Bag", { fields = { "coins", "items" }, defaults = { 0, {} } })
    declare("newComponent", "Sprite", { fields = { "draw" }, sparse = true, transient = true })
    declare("newScalarComponent", "Health", { kind = "number", default = 100 })
    declare("newScalarComponent", "Mood", { kind = "string" })
    declare("newScalarComponent", "Words", { kind = "string", buffer = true })
    declare("newTagComponent", "Shielded", {})
    declare("newRelationship", "Follows", { exclusive = true })
    declare("newFFIRelationship", "Owes", { fields = { { "amount", "double" } }, sparse = true })
    declare("newEvent", "Ping", { fields = { "step" } })

    ---The first four entities never die.
    local function populate(world)
        local ids = {}
        for i = 1, 4 do
            ids[i] = world:spawn(game.Position(i, 0), game.Bag(0, {}), game.Health(100), game.Mood("calm"),
                game.Shielded, game.Trail, game.Words)
        end
        return ids
    end

    local function addSystems(world, ids, bugs)
        local hero, movers = ids[1], world:query({ include = { game.Position } })
        local function add(name, phase, run)
            world:addSystem({ name = name, phase = phase, run = function() run(world:getTime().step) end })
        end
        add("move", tecs.phases.FixedUpdate, function()
            local input = world.resources[game.INPUT]
            for archetype, length in movers:iter() do
                local positions = archetype:getMut(game.Position)
                for row = 1, length do positions[row].x = positions[row].x + input.stick.x end
            end
        end)
        add("gravity", tecs.phases.FixedUpdate, function(step)
            if step == bugs.nanAt then world:get(ids[3], game.Position).y = 0 / 0 end
        end)
        add("loot", tecs.phases.FixedUpdate, function(step)
            local bag = world:get(ids[world:random(2, 4)], game.Bag)
            bag.coins = bag.coins + world:random(9)
            if step % 4 == 1 then world:spawn(game.Position(step, 1), game.Bag(1, { "gem" }), tecs.TTL(0.1)) end
            if step % 10 ~= 5 then return end
            table.insert(world:get(hero, game.Bag).items, "item " .. step)
            world:bufferPush(hero, game.Trail(step, 0))
            world:bufferPush(hero, game.Words, "word " .. step)
            world:set(hero, game.Mood, "mood " .. step)
            world:set(hero, game.Health, 100 - step)
            world:set(hero, game.Follows(ids[2 + step % 3]))
            world:set(hero, game.Owes(ids[2], step))
            if world:has(hero, game.Stun) then world:remove(hero, game.Stun) else world:set(hero, game.Stun(step)) end
        end)
        add("decay", tecs.phases.FixedPostUpdate, function(step)
            for _, length, entities in movers:iter() do
                for row = 1, step == bugs.loseAt and length or 0 do
                    if entities[row] == ids[2] then world:remove(ids[2], game.Shielded) end
                end
            end
        end)
        add("ping", tecs.phases.FixedLast, function(step)
            world:emit(0, game.Ping(step))
            world:emit(hero, game.Ping(step))
            if step == bugs.throwAt then error("the game broke", 0) end
        end)
    end

    ---@param bugs? { nanAt?: integer, loseAt?: integer, throwAt?: integer }
    ---@param config? weft.WorldConfig
    ---@return weft.World
    ---@return weft.Entity[] ids
    function game.create(bugs, config)
        config = config or {}
        config.seed, config.timestep = 7, 1 / 64
        local world = tecs.newWorld(config)
        local ids = populate(world)
        addSystems(world, ids, bugs or {})
        return world, ids
    end

    ---@return table input the one that `play` sets at a step
    function game.inputAt(step)
        return { stick = { x = step * 7 % 5 - 1.5 }, chat = step % 3 == 0 and ("ha"):rep(step % 4) or nil }
    end

    ---Takes steps, and notes the hash after each.
    ---@return table<integer, string> hashes by step
    function game.play(world, steps, hashes)
        hashes = hashes or {}
        hashes[world:getTime().step] = hashes[world:getTime().step] or world:hash()
        for _ = 1, steps do
            world.resources[game.INPUT] = game.inputAt(world:getTime().step)
            world:step()
            hashes[world:getTime().step] = world:hash()
        end
        return hashes
    end

    ---@param options? weft.RecordingOptions
    ---@return weft.Recording
    function game.record(world, options)
        options = options or {}
        options.inputs, options.keyframeSteps = { game.INPUT }, options.keyframeSteps or 8
        return world:startRecording(options)
    end

    return game
end

return { weft = declareGame("weft"), ["weft.tecs"] = declareGame("weft.tecs") }
