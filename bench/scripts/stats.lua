local stats = {
  level = { stale = { "strength", "attack", "damage" } },
  strength = { stale = { "attack", "damage" }, formula = function(unit) return 10 + 2 * stat(unit, "level") end },
  attack = { stale = { "damage" }, formula = function(unit) return 5 + stat(unit, "strength") / 2 end },
  damage = { stale = {}, formula = function(unit) return 3 * stat(unit, "attack") end },
}

local function modifying(name, kind, value) return { modifiers = { { stat = name, kind = kind, value = value } } } end

local effects = {
  modifying("strength", "add", 6), modifying("strength", "increase", 0.5),
  modifying("attack", "add", 12), modifying("attack", "increase", 0.25), modifying("attack", "multiply", 2),
  modifying("damage", "add", 4), modifying("damage", "increase", 0.5), modifying("damage", "multiply", 0.75),
}

return function(input)
  local world = new_world(stats)
  for _ = 1, input.units[1] do
    local unit = new_unit(world, { level = 0 }, 1)
    for _, effect in ipairs(effects) do apply(unit, effect, unit) end
  end
  return function()
    local units, targets, levels, reads, total = world.units, input.targets, input.levels, input.reads[1], 0
    local count = #units
    for i = 1, #targets do
      local target = targets[i] + 1
      set_base(units[target], "level", levels[i])
      for _ = 1, reads do
        total = total + stat(units[target], "damage")
        target = target < count and target + 1 or 1
      end
    end
    queued = 0
    return with_events({ total })
  end
end
