local stats = { power = { stale = {} }, armor = { stale = {} } }

local armored = handling("before_hit", 1, function(unit, event)
  event.amount = event.amount * (100 / (100 + stat(unit, "armor")))
end)
local meditating = { every = 60, beat = function(unit) set_pool(unit, "mana", math.min(unit.mana + 6, 100)) end }
local burning = { lasts = 120, every = 30, beat = function(unit, instance) deal(unit, instance.source, 3, false) end }

local strike = { cooldown = 60, cost = 0, range = 3, run = function(unit, target)
  deal(target, unit, stat(unit, "power"), false)
end }
local fireball = { cooldown = 240, cost = 30, range = 20, cast = 30, run = function(unit, target)
  deal(target, unit, 2 * stat(unit, "power"), false)
  apply(target, burning, unit)
end }
local mend = { cooldown = 480, cost = 0, run = function(unit) heal(unit, unit, 64) end }

local behaviour = {
  { ability = mend, when = function(unit) return unit.health < 0.75 * unit.max_health end },
  { ability = fireball },
  { ability = strike },
}

local function nearest_enemy(unit, range)
  local units, best, best_distance = unit.world.units, nil, range * range
  for i = 1, #units do
    local other = units[i]
    if other.team ~= unit.team and not other.dead then
      local dx, dy = other.x - unit.x, other.y - unit.y
      local distance = dx * dx + dy * dy
      if distance <= best_distance then best, best_distance = other, distance end
    end
  end
  return best
end

-- The cheap tests come first, so that most ticks search for no target.
local function try(unit, line, now)
  local ability = line.ability
  if unit.ready[ability] > now or unit.mana < ability.cost or (line.when and not line.when(unit)) then return false end
  local target = ability.range and nearest_enemy(unit, ability.range)
  if ability.range and not target then return false end
  activate(unit, ability, target)
  return true
end

local function fight(input, first, state)
  local world = new_world(stats)
  for side = 0, 1 do
    local unit = new_unit(world, { power = input.powers[first + side], armor = input.armors[first + side] }, 4000.0)
    unit.mana, unit.team, unit.x, unit.y, unit.casting = 100, side, 2 * side, 0, false
    for i = 1, #behaviour do unit.ready[behaviour[i].ability] = 0 end
    apply(unit, armored, unit)
    apply(unit, meditating, unit)
  end
  local units = world.units
  for now = 1, 3600 do
    tick_casters(world)
    for i = 1, #units do
      local unit = units[i]
      if not unit.casting and not unit.dead then
        for line = 1, #behaviour do
          if try(unit, behaviour[line], now) then break end
        end
      end
    end
    if recording then drain_events() end
  end
  for _, unit in ipairs(units) do
    state[#state + 1] = unit.health
    state[#state + 1] = unit.mana
  end
end

return function(input)
  return function()
    local state = {}
    for first = 1, #input.powers, 2 do fight(input, first, state) end
    return with_events(state)
  end
end
