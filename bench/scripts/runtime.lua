-- The rules layer of a game written in Lua: cached stats, effects as tables of handlers, and timers by tick.
-- It keeps to the part of the language that Lua 5.4 and LuaJIT share, and makes no garbage per hit or beat.

local recording = ...

-- Events go into tables that are used again after each drain.
local queue, queued, drained, latest = {}, 0, 0, nil

local function emit(kind, unit, other, name, a, b, c, d)
  queued = queued + 1
  local event = queue[queued]
  if not event then
    event = {}
    queue[queued] = event
  end
  event.kind, event.tick, event.unit, event.other, event.name = kind, unit.world.now, unit, other or false, name or false
  event.a, event.b, event.c, event.d = a or 0, b or 0, c or 0, d or 0
end

local function drain_events()
  for i = 1, queued do latest = queue[i].kind end
  drained, queued = drained + queued, 0
end

-- Ends a final state with the count of events.
local function with_events(state)
  drain_events()
  state[#state + 1] = drained
  return state
end

local function set_pool(unit, pool, value)
  if recording and value ~= unit[pool] then emit("pool changed", unit, false, pool, value - unit[pool], value) end
  unit[pool] = value
end

local function new_unit(world, bases, health)
  local unit = {
    world = world, bases = bases, stats = {}, modifiers = {}, effects = {}, ready = {}, charges = {},
    health = health, max_health = health, dead = false,
    before_hitting = {}, before_hit = {}, after_hit = {}, after_hitting = {}, before_heal = {},
  }
  world.units[#world.units + 1] = unit
  return unit
end

local function new_world(stats, kill)
  return { now = 0, units = {}, stats = stats, beats = {}, expiries = {}, recharges = {}, spare_lists = {}, kill = kill }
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
  event.absorbed, event.crit = 0, false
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
  if (source and run(source.before_hitting, source, event)) or run(target.before_hit, target, event) then
    if recording then emit("refused", target, source, tag) end
  else
    local applied = event.amount
    if applied > target.health then applied = target.health end
    if recording then emit("damaged", target, source, tag, event.amount, event.absorbed, applied, amount) end
    set_pool(target, "health", target.health - applied)
    event.applied = applied
    if source then run(source.after_hitting, source, event) end
    run(target.after_hit, target, event)
    if target.health <= 0 and not target.dead then target.world.kill(target, source) end
  end
  depth = depth - 1
end

local function heal(target, source, amount)
  if target.dead then return end
  local event = open_event(target, source, amount, false)
  if not run(target.before_heal, target, event) then
    local health = target.health + event.amount
    if health > target.max_health then health = target.max_health end
    if recording then emit("healed", target, source, false, event.amount, health - target.health, amount) end
    set_pool(target, "health", health)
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

local NONE = {}

local function by_stage(a, b) return a.stage < b.stage end

local function apply(unit, effect, source)
  if unit.dead then return end
  local world, instance = unit.world, unit.effects[effect]
  local expires = effect.lasts and world.now + effect.lasts
  if recording then
    if not instance or instance.stacks < (effect.max_stacks or 1) then emit("applied", unit, source, effect) end
    emit("effect changed", unit, source, effect, instance and instance.stacks or 1, effect.lasts)
  end
  if instance then
    if instance.stacks < (effect.max_stacks or 1) then instance.stacks = instance.stacks + 1 end
    instance.source, instance.expires = source, expires
    return instance
  end
  instance = { effect = effect, holder = unit, source = source, stacks = 1, expires = expires, held = true }
  unit.effects[effect] = instance
  for _, handler in ipairs(effect.handlers or NONE) do
    local handlers = unit[handler.on]
    handlers[#handlers + 1] = handler
    table.sort(handlers, by_stage)
  end
  for _, modifier in ipairs(effect.modifiers or NONE) do
    local modifiers = unit.modifiers[modifier.stat] or {}
    modifiers[#modifiers + 1], unit.modifiers[modifier.stat] = modifier, modifiers
    forget(unit, modifier.stat)
  end
  if effect.every then schedule(world, world.beats, world.now + effect.every, instance) end
  if expires then schedule(world, world.expiries, expires, instance) end
  return instance
end

local function take(list, item)
  for i = 1, #list do
    if list[i] == item then return table.remove(list, i) end
  end
end

local function remove(unit, effect)
  local instance = unit.effects[effect]
  if not instance then return end
  instance.held, unit.effects[effect] = false, nil
  for _, handler in ipairs(effect.handlers or NONE) do take(unit[handler.on], handler) end
  for _, modifier in ipairs(effect.modifiers or NONE) do
    take(unit.modifiers[modifier.stat], modifier)
    forget(unit, modifier.stat)
  end
  if recording then
    emit("removed", unit, instance.source, effect)
    emit("effect ended", unit, false, effect)
  end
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
  if not instance.held then return end
  if instance.expires > world.now then
    schedule(world, world.expiries, instance.expires, instance)
  else
    remove(instance.holder, instance.effect)
  end
end

local function tick(world)
  world.now = world.now + 1
  drain(world, world.beats, beat)
  drain(world, world.expiries, expire)
end


local function handling(on, stage, handle) return { handlers = { { on = on, stage = stage, run = handle } } } end

local function recharged(world, charge)
  emit("cooldown changed", charge.unit, false, charge.ability, 1)
end

-- Pays for an ability and runs it, or starts its cast.
local function activate(unit, ability, target)
  local world = unit.world
  local cooldown = ability.cooldown_of and ability.cooldown_of(unit) or ability.cooldown
  unit.ready[ability] = world.now + cooldown
  if recording then
    emit("activated", unit, target, ability)
    if cooldown > 0 then
      emit("cooldown changed", unit, false, ability, 0, cooldown)
      unit.charges[ability] = unit.charges[ability] or { unit = unit, ability = ability }
      schedule(world, world.recharges, world.now + cooldown, unit.charges[ability])
    end
    if ability.cast then
      emit("cast started", unit, false, ability)
      emit("cast changed", unit, false, ability, ability.cast)
    end
  end
  set_pool(unit, "mana", unit.mana - ability.cost)
  if ability.cast then
    unit.casting, unit.cast_target, unit.cast_ends = ability, target, world.now + ability.cast
  else
    ability.run(unit, target)
  end
end

-- Runs the start of a tick among units that cast.
local function tick_casters(world)
  tick(world)
  if recording then drain(world, world.recharges, recharged) end
  local units, now = world.units, world.now
  for i = 1, #units do
    local unit = units[i]
    local ability = unit.casting
    if ability and unit.cast_ends == now then
      unit.casting = false
      ability.run(unit, unit.cast_target)
      if recording then emit("cast ended", unit, false, ability) end
    end
  end
end

