local crits, turn

local effects = {
  handling("before_hitting", 1, function(_, event)
    if event.tag ~= "reflected" and crits[turn] > 0 then event.amount, event.crit = event.amount * 2, true end
  end),
  handling("before_hit", 1, function(unit, event)
    return event.amount <= stat(unit, "ward")
  end),
  handling("before_hit", 2, function(unit, event)
    event.amount = event.amount * (100 / (100 + stat(unit, "armor")))
  end),
  handling("before_hit", 3, function(unit, event)
    local shield = unit.shield
    if shield > 0 then
      local taken = event.amount < shield and event.amount or shield
      set_pool(unit, "shield", shield - taken)
      event.amount, event.absorbed = event.amount - taken, taken
    end
  end),
  handling("after_hitting", 1, function(unit, event)
    heal(unit, unit, 0.25 * event.applied)
  end),
  handling("after_hit", 1, function(unit, event)
    if event.tag ~= "reflected" and event.source then deal(event.source, unit, 0.5 * event.original, "reflected") end
  end),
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
    crits, queued = input.crits, 0
    for i = 1, #amounts do
      turn = i
      deal(units[targets[i] + 1], units[sources[i] + 1], amounts[i], false)
      if recording and i % 100 == 1 then drain_events() end
    end
    local state = {}
    for i, unit in ipairs(units) do state[2 * i - 1], state[2 * i] = unit.health, unit.shield end
    return with_events(state)
  end
end
