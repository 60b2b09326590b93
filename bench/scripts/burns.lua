local burning = {
  max_stacks = 5, lasts = 180, every = 30,
  beat = function(unit, instance) deal(unit, instance.source, 3 * instance.stacks, "fire") end,
}

return function(input)
  local world = new_world({})
  for _ = 1, #input.sources do new_unit(world, {}, 100000.0) end
  return function()
    local units, sources = world.units, input.sources
    for now = 0, 3599 do
      for i = now % 60 + 1, #units, 60 do apply(units[i], burning, units[sources[i] + 1]) end
      tick(world)
      if recording then drain_events() end
    end
    local state = {}
    for i, unit in ipairs(units) do state[i] = unit.health end
    return with_events(state)
  end
end
