local effects = {
  { handler = { on = "before_hit", stage = 1, run = function(unit, event)
    return event.amount <= stat(unit, "ward")
  end } },
  { handler = { on = "before_hit", stage = 2, run = function(unit, event)
    event.amount = event.amount * (100 / (100 + stat(unit, "armor")))
  end } },
  { handler = { on = "before_hit", stage = 3, run = function(unit, event)
    local shield = unit.shield
    if shield > 0 then
      local taken = event.amount < shield and event.amount or shield
      unit.shield, event.amount = shield - taken, event.amount - taken
    end
  end } },
  { handler = { on = "after_hitting", stage = 1, run = function(unit, event)
    heal(unit, unit, 0.25 * event.applied)
  end } },
  { handler = { on = "after_hit", stage = 1, run = function(unit, event)
    if event.tag ~= "reflected" and event.source then deal(event.source, unit, 0.5 * event.original, "reflected") end
  end } },
}

return function(input)
  local world = new_world({ ward = { stale = {} }, armor = { stale = {} } })
  for i = 1, #input.wards do
    local unit = new_unit(world, { ward = input.wards[i], armor = input.armors[i] }, 1000000.0)
    unit.shield = 8000.0
    for _, effect in ipairs(effects) do apply(unit, effect, unit) end
  end
  return function()
    local units, targets, sources, amounts = world.units, input.targets, input.sources, input.amounts
    for i = 1, #amounts do deal(units[targets[i] + 1], units[sources[i] + 1], amounts[i], false) end
    local state = {}
    for i, unit in ipairs(units) do state[2 * i - 1], state[2 * i] = unit.health, unit.shield end
    return state
  end
end
