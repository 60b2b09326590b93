-- The rules layer of a game written in Lua: cached stats, effects as tables of handlers, and timers by tick.
-- It keeps to the part of the language that Lua 5.4 and LuaJIT share, and makes no garbage per hit or beat.

local function new_unit(world, bases, health)
  local unit = {
    world = world, bases = bases, stats = {}, modifiers = {}, effects = {}, ready = {},
    health = health, max_health = health, dead = false,
    before_hit = {}, after_hit = {}, after_hitting = {}, before_heal = {},
  }
  world.units[#world.units + 1] = unit
  return unit
end

local function new_world(stats)
  return { now = 0, units = {}, stats = stats, beats = {}, expiries = {}, spare_lists = {} }
end

local function stat(unit, name)
  local value = unit.stats[name]
  if value then return value end
  local formula = unit.world.stats[name].formula
  local sum, increase, factor = unit.bases[name] or formula(unit), 1, 1
  local modifiers = unit.modifiers[name]
  if modifiers then
    for i = 1, #modifiers do
      local modifier = modifiers[i]
      local kind = modifier.kind
      if kind == "add" then sum = sum + modifier.value
      elseif kind == "increase" then increase = increase + modifier.value
      else factor = factor * modifier.value end
    end
  end
  value = sum * increase * factor
  unit.stats[name] = value
  return value
end

local function forget(unit, name)
  local stats, stale = unit.stats, unit.world.stats[name].stale
  stats[name] = false
  for i = 1, #stale do stats[stale[i]] = false end
end

local function set_base(unit, name, value)
  unit.bases[name] = value
  forget(unit, name)
end

-- One event table for each depth of nesting.
local events, depth = {}, 0

local function open_event(target, source, amount, tag)
  depth = depth + 1
  local event = events[depth]
  if not event then
    event = {}
    events[depth] = event
  end
  event.target, event.source, event.amount, event.original, event.tag = target, source, amount, amount, tag
  return event
end

-- Returns true if a handler prevented the event.
local function run(handlers, unit, event)
  for i = 1, #handlers do
    if handlers[i].run(unit, event) then return true end
  end
  return false
end

local function deal(target, source, amount, tag)
  if target.dead then return end
  local event = open_event(target, source, amount, tag)
  if not run(target.before_hit, target, event) then
    local applied = event.amount
    if applied > target.health then applied = target.health end
    target.health = target.health - applied
    event.applied = applied
    if source then run(source.after_hitting, source, event) end
    run(target.after_hit, target, event)
    if target.health <= 0 then target.dead = true end
  end
  depth = depth - 1
end

local function heal(target, source, amount)
  if target.dead then return end
  local event = open_event(target, source, amount, false)
  if not run(target.before_heal, target, event) then
    local health = target.health + event.amount
    target.health = health < target.max_health and health or target.max_health
  end
  depth = depth - 1
end

local function schedule(world, queue, tick, instance)
  local list = queue[tick]
  if not list then
    list = table.remove(world.spare_lists) or {}
    queue[tick] = list
  end
  list[#list + 1] = instance
end

local function by_stage(a, b) return a.stage < b.stage end

local function apply(unit, effect, source)
  if unit.dead then return end
  local world, instance = unit.world, unit.effects[effect]
  local expires = effect.lasts and world.now + effect.lasts
  if instance then
    if instance.stacks < (effect.max_stacks or 1) then instance.stacks = instance.stacks + 1 end
    instance.source, instance.expires = source, expires
    return
  end
  instance = { effect = effect, holder = unit, source = source, stacks = 1, expires = expires, held = true }
  unit.effects[effect] = instance
  local handler, modifier = effect.handler, effect.modifier
  if handler then
    local handlers = unit[handler.on]
    handlers[#handlers + 1] = handler
    table.sort(handlers, by_stage)
  end
  if modifier then
    local modifiers = unit.modifiers[modifier.stat] or {}
    modifiers[#modifiers + 1], unit.modifiers[modifier.stat] = modifier, modifiers
    forget(unit, modifier.stat)
  end
  if effect.every then schedule(world, world.beats, world.now + effect.every, instance) end
  if expires then schedule(world, world.expiries, expires, instance) end
end

local function drain(world, queue, visit)
  local list = queue[world.now]
  if not list then return end
  for i = 1, #list do
    visit(world, list[i])
    list[i] = nil
  end
  queue[world.now] = nil
  world.spare_lists[#world.spare_lists + 1] = list
end

local function beat(world, instance)
  if instance.held then
    local effect = instance.effect
    effect.beat(instance.holder, instance)
    schedule(world, world.beats, world.now + effect.every, instance)
  end
end

local function expire(world, instance)
  if instance.expires > world.now then
    schedule(world, world.expiries, instance.expires, instance)
  else
    instance.held = false
    instance.holder.effects[instance.effect] = nil
  end
end

local function tick(world)
  world.now = world.now + 1
  drain(world, world.beats, beat)
  drain(world, world.expiries, expire)
end

