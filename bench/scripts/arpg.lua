-- The ARPG slice's units and rules, without the items that nobody wears in this fight.

local sqrt, min, floor, random = math.sqrt, math.min, math.floor, math.random

local function plain(value) return { stale = {}, formula = function() return value end } end

local stats = {
  level = { stale = { "max_health" }, formula = function() return 1 end },
  strength = plain(0), intellect = plain(0), vitality = plain(0), weapon = plain(0), attack_speed = plain(1),
  crit = plain(0), armour = plain(0), resistance = plain(0), speed = plain(3),
  max_health = { stale = {}, formula = function(unit) return 10 * stat(unit, "vitality") + 20 * (stat(unit, "level") - 1) end },
  max_mana = { stale = {}, formula = function(unit) return 5 * stat(unit, "intellect") end },
  might = { stale = {}, formula = function(unit) return 1 + 0.02 * stat(unit, "strength") end },
  spell_power = { stale = {}, formula = function(unit) return 1 + 0.02 * stat(unit, "intellect") end },
}

local function cue(unit, text) if recording then emit("cue", unit, false, text, unit.x, unit.y) end end

local function distance_squared(a, b) return (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 end

local function nearest_enemy(unit, is_wanted)
  local units, best, best_distance = unit.world.units, nil, math.huge
  for i = 1, #units do
    local other = units[i]
    if other.team ~= unit.team and not other.dead and (not is_wanted or is_wanted(other)) then
      local distance = distance_squared(unit, other)
      if distance < best_distance then best, best_distance = other, distance end
    end
  end
  return best, best_distance
end

-- Counts the enemies within a range of a place, and hands each to `visit` if there is one.
local function enemies_within(unit, centre, range, visit)
  local units, count = unit.world.units, 0
  for i = 1, #units do
    local other = units[i]
    if other.team ~= unit.team and not other.dead and distance_squared(centre, other) <= range * range then
      count = count + 1
      if visit then visit(unit, other) end
    end
  end
  return count
end

local function weakest_ally(unit, range)
  local units, best, best_share = unit.world.units, nil, math.huge
  for i = 1, #units do
    local other = units[i]
    if other.team == unit.team and not other.dead and distance_squared(unit, other) <= range * range then
      local share = other.health / other.max_health
      if share < best_share then best, best_share = other, share end
    end
  end
  return best, best_share
end

local function interrupt(unit)
  if unit.casting and recording then
    emit("interrupted", unit, false, unit.casting)
    emit("cast ended", unit, false, unit.casting, 1)
  end
  unit.casting = false
end

local physical_hit, fire_hit, frost_hit = { hit = true, physical = 1 }, { hit = true, physical = 0 }, { hit = true, physical = 0 }
local fire, slam_parts = { physical = 0 }, { physical = 0.75 }

local combatant = { handlers = {
  { on = "before_hitting", stage = 1, run = function(unit, event)
    if event.tag.hit and random() < stat(unit, "crit") then
      event.amount, event.crit = event.amount * 1.5, true
      cue(event.target, "Crit")
    end
  end },
  { on = "before_hit", stage = 2, run = function(unit, event)
    local share = event.tag.physical
    event.amount = event.amount * (share * 100 / (100 + stat(unit, "armour")) + (1 - share) * (1 - stat(unit, "resistance")))
  end },
} }
local regeneration = { every = 60, beat = function(unit)
  local most = stat(unit, "max_mana")
  if not unit.dead then set_pool(unit, "mana", min(unit.mana + 0.05 * most, most)) end
end }
local burning = { max_stacks = 3, lasts = 180, every = 60, beat = function(unit, instance)
  deal(unit, instance.source, instance.heat * instance.stacks, fire)
end }
local chilled = { lasts = 180, modifiers = {
  { stat = "speed", kind = "multiply", value = 0.5 }, { stat = "attack_speed", kind = "multiply", value = 0.8 },
} }
local stunned = { lasts = 90 }
local enraged = { modifiers = { { stat = "attack_speed", kind = "increase", value = 1 } } }
local barrier = { lasts = 360 }
barrier.handlers = { { on = "before_hit", stage = 3, run = function(unit, event)
  local instance = unit.effects[barrier]
  local taken = min(event.amount, instance.left)
  instance.left, event.amount, event.absorbed = instance.left - taken, event.amount - taken, taken
  if recording then emit("effect changed", unit, instance.source, barrier, 1, instance.left) end
  if instance.left == 0 then remove(unit, barrier) end
end } }
local temper = handling("after_hit", 1, function(unit)
  if unit.health < 0.3 * unit.max_health and not unit.effects[enraged] then
    apply(unit, enraged, unit)
    cue(unit, "Enraged")
  end
end)
local ailments, mortal = { burning, chilled, stunned }, { burning, chilled, stunned, enraged, barrier }

local function stun(unit, victim)
  if not victim.effects[enraged] and apply(victim, stunned, unit) then interrupt(victim) end
end

local function reward(monster, hero)
  local amount = 25 * stat(monster, "level")
  hero.experience = hero.experience + amount
  if recording then
    emit("raised", hero, monster, "Reward", amount)
    emit("field changed", hero, false, "experience", hero.experience)
  end
  while hero.experience >= 100 do
    hero.experience = hero.experience - 100
    set_base(hero, "level", stat(hero, "level") + 1)
    set_pool(hero, "health", hero.health * stat(hero, "max_health") / hero.max_health)
    hero.max_health = stat(hero, "max_health")
    cue(hero, "Level up")
    if recording then emit("pool max changed", hero, false, "health", hero.max_health) end
  end
end

local function kill(unit, killer)
  unit.dead = true
  if recording then emit("died", unit, killer) end
  interrupt(unit)
  for i = 1, #mortal do remove(unit, mortal[i]) end
  if not unit.kind.drops then return end
  enemies_within(unit, unit, 20, reward)
  for _ = 1, unit.kind.drops.tries do
    if random() < unit.kind.drops.chance then
      killer.bag[#killer.bag + 1] = random(12)
      cue(unit, "Loot")
      if recording then emit("field changed", killer, false, "bag") end
    end
  end
end

local function weapon_hit(unit, target) deal(target, unit, stat(unit, "weapon") * stat(unit, "might"), physical_hit) end
local function freeze(unit, victim)
  deal(victim, unit, 10 * stat(unit, "spell_power"), frost_hit)
  apply(victim, chilled, unit)
end
local function crush(unit, victim)
  deal(victim, unit, 40, slam_parts)
  stun(unit, victim)
end
local function is_casting(unit) return unit.casting end

local function enemy_in(range, is_wanted)
  return function(unit)
    local target, distance = nearest_enemy(unit, is_wanted)
    return distance <= range * range and target
  end
end

-- `aim` gives an ability's target, or nothing if it should not be used now.
local strike = {
  cooldown_of = function(unit) return floor(60 / stat(unit, "attack_speed") + 0.5) end,
  cost = 0, cast = 15, aim = enemy_in(2), run = weapon_hit,
}
local cleave = { cooldown = 180, cost = 10,
  aim = function(unit) return enemies_within(unit, unit, 2.5) >= 2 and unit end,
  run = function(unit) enemies_within(unit, unit, 2.5, weapon_hit) end,
}
local bash = { cooldown = 360, cost = 0, aim = enemy_in(2, is_casting), run = stun }
local fireball = { cooldown = 0, cost = 15, cast = 60, aim = enemy_in(12), run = function(unit, target)
  deal(target, unit, 20 * stat(unit, "spell_power"), fire_hit)
  local instance = apply(target, burning, unit)
  if instance then instance.heat = 2 * stat(unit, "spell_power") end
end }
local frost_nova = { cooldown = 480, cost = 25,
  aim = function(unit) return enemies_within(unit, unit, 4) > 0 and unit end,
  run = function(unit) enemies_within(unit, unit, 4, freeze) end,
}
local shelter = { cooldown = 600, cost = 20,
  aim = function(unit)
    local ally, share = weakest_ally(unit, math.huge)
    return share < 0.6 and distance_squared(unit, ally) <= 144 and ally
  end,
  run = function(unit, target) apply(target, barrier, unit).left = 25 * stat(unit, "spell_power") end,
}
-- No charge comes back within a fight.
local potion = { cooldown = 0, cost = 0,
  aim = function(unit) return unit.potions > 0 and unit.health < 0.35 * unit.max_health and unit end,
  run = function(unit)
    unit.potions = unit.potions - 1
    heal(unit, unit, 0.4 * unit.max_health)
    for i = 1, #ailments do remove(unit, ailments[i]) end
  end,
}
local knit = { cooldown = 180, cost = 15, cast = 60,
  aim = function(unit)
    local ally, share = weakest_ally(unit, 10)
    return share < 1 and ally
  end,
  run = function(unit, target) heal(target, unit, 15 * stat(unit, "spell_power")) end,
}
local near_enemy = enemy_in(3)
local slam = { cooldown = 360, cost = 0, cast = 60,
  aim = function(unit)
    local target = near_enemy(unit)
    if target then
      unit.aimed.x, unit.aimed.y = target.x, target.y
      cue(unit, "Slam")
    end
    return target
  end,
  run = function(unit) enemies_within(unit, unit.aimed, 2.5, crush) end,
}

local kinds = {
  { count = 8, team = 0, keeps_within = 2, abilities = { potion, bash, cleave, strike },
    bases = { strength = 25, intellect = 6, vitality = 20, weapon = 10, armour = 25, crit = 0.1 } },
  { count = 4, team = 0, keeps_within = 12, abilities = { potion, frost_nova, shelter, fireball },
    bases = { intellect = 25, vitality = 10, crit = 0.1 } },
  { count = 20, team = 1, keeps_within = 2, abilities = { strike }, drops = { tries = 1, chance = 0.3 },
    bases = { vitality = 4, weapon = 10 } },
  { count = 4, team = 1, abilities = { knit }, drops = { tries = 1, chance = 0.5 },
    bases = { intellect = 10, vitality = 5, resistance = 0.5 } },
  { count = 4, team = 1, keeps_within = 2, abilities = { slam, strike }, drops = { tries = 2, chance = 1 }, has = temper,
    bases = { level = 4, vitality = 24, weapon = 20, armour = 50, speed = 1.5 } },
}

local function behave(unit, now)
  local abilities, keeps_within = unit.kind.abilities, unit.kind.keeps_within
  for i = 1, #abilities do
    local ability = abilities[i]
    local target = unit.ready[ability] <= now and unit.mana >= ability.cost and ability.aim(unit)
    if target then return activate(unit, ability, target) end
  end
  if not keeps_within then return end
  local target, distance = nearest_enemy(unit)
  if target and distance > keeps_within * keeps_within then
    local share = stat(unit, "speed") / 60 / sqrt(distance)
    unit.x, unit.y = unit.x + (target.x - unit.x) * share, unit.y + (target.y - unit.y) * share
    if recording then emit("moved", unit, false, false, unit.x, unit.y, 0, math.atan((target.y - unit.y) / (target.x - unit.x))) end
  end
end

local function enter(world, kind, x, y)
  local bases = {}
  for name, value in pairs(kind.bases) do bases[name] = value end
  local unit = new_unit(world, bases, 0)
  unit.max_health, unit.mana = stat(unit, "max_health"), stat(unit, "max_mana")
  unit.health, unit.kind, unit.team, unit.x, unit.y = unit.max_health, kind, kind.team, x, y
  unit.casting, unit.potions, unit.experience, unit.bag, unit.aimed = false, 2, 0, {}, { x = 0, y = 0 }
  for _, ability in ipairs(kind.abilities) do unit.ready[ability] = 0 end
  for _, effect in ipairs({ combatant, regeneration, kind.has }) do apply(unit, effect, unit) end
end

local function fight(places, at, lost)
  local world = new_world(stats, kill)
  for _, kind in ipairs(kinds) do
    for _ = 1, kind.count do
      enter(world, kind, 14 * kind.team + places[at] / 100, places[at + 1] / 50)
      at = at + 2
    end
  end
  local units = world.units
  for now = 1, 1800 do
    tick_casters(world)
    for i = 1, #units do
      local unit = units[i]
      if not unit.casting and not unit.dead and not unit.effects[stunned] then behave(unit, now) end
    end
    if recording then drain_events() end
  end
  for _, unit in ipairs(units) do lost[unit.team + 1] = lost[unit.team + 1] + unit.max_health - unit.health end
end

return function(input)
  return function()
    local lost = { 0, 0 }
    for at = 1, #input.places, 80 do fight(input.places, at, lost) end
    return with_events(lost)
  end
end
