//! Describes a world by names.

use super::format;
use crate::catalog::ArchetypeId;
use crate::journal::UnitNumber;
use crate::number::Number;
use crate::world::World;
use crate::world::state::{Instance, Running, UnitRef, Waiting};

pub fn describe(world: &World) -> format::Save {
    let World { catalog, state, scratch, .. } = world;
    let units = state.units_oldest_first();

    let mut archetypes: Vec<ArchetypeId> = units.iter().map(|&unit| state.unit(unit).archetype).collect();
    archetypes.sort_unstable();
    archetypes.dedup();
    let archetypes = archetypes.into_iter().map(|id| &catalog.archetypes[id]).map(|archetype| {
        (
            archetype.name.text.clone(),
            archetype.innate.iter().map(|&id| catalog.effects[id].name.text.clone()).collect(),
        )
    });

    let mut instances: Vec<&Instance> = state.instances.iter().filter(|instance| instance.is_held()).collect();
    instances.sort_unstable_by_key(|instance| instance.age);

    let waiting = |&id: &UnitRef| Some((id, state.unit(id).running.as_ref()?, state.unit(id).waiting()?));
    let mut waits: Vec<_> = units.iter().filter_map(waiting).collect();
    waits.sort_unstable_by_key(|(_, running, _)| running.age);

    format::Save {
        rate: catalog.rate,
        now: state.now,
        units_made: state.units_made,
        seed: scratch.dice.seed,
        play_draws: scratch.dice.draws(None),
        queued_draws: scratch.dice.queued.iter().copied().collect(),
        archetypes: archetypes.collect(),
        units: units.iter().map(|&unit| describe_unit(world, unit)).collect(),
        instances: instances.into_iter().map(|instance| describe_instance(world, instance)).collect(),
        waits: waits.into_iter().map(|(unit, running, waiting)| describe_wait(world, unit, running, waiting)).collect(),
    }
}

pub fn additions(world: &World) -> format::Additions {
    let (World { catalog, state, .. }, mut additions) = (world, format::Additions::default());
    for id in state.units_oldest_first() {
        let (unit, fields) = (state.unit(id), catalog.fields.values().zip(state.fields.row(id)));
        additions
            .fields
            .extend(fields.map(|(field, value)| (id.number, field.name.text.clone(), state.export(catalog, value))));
        additions.facings.extend(Some((id.number, unit.facing.degrees())).filter(|facing| facing.1 != Number::ZERO));
        additions.triggered.extend(unit.waiting().filter(|waiting| waiting.is_triggered).map(|_| id.number));
    }
    additions
}

fn describe_unit(world: &World, id: UnitRef) -> format::Unit {
    let World { catalog, state, scratch, .. } = world;
    let unit = state.unit(id);
    let pools = catalog.pools.iter().map(|(pool, declared)| {
        let level = state.pools.get(id, pool);
        format::Pool { name: declared.name.text.clone(), value: level.value, max: level.max }
    });
    let links = catalog
        .links
        .iter()
        .filter_map(|(link, name)| Some((name.text.clone(), number(world, *state.links.get(id, link))?)));

    let bases = unit.bases.iter().filter(|base| base.replaced.is_some() || base.added != Number::ZERO);
    let mut bases: Vec<format::Base> = bases
        .map(|base| format::Base {
            stat: catalog.stats[base.stat].name.text.clone(),
            replaced: base.replaced,
            added: base.added,
        })
        .collect();
    bases.sort_unstable_by(|a, b| a.stat.cmp(&b.stat));

    let mut recharges: Vec<format::Recharge> = (unit.recharges.iter())
        .filter(|recharge| recharge.spent > 0 || (recharge.due_tick == state.now && recharge.remainder != Number::ZERO))
        .map(|recharge| format::Recharge {
            ability: catalog.abilities[recharge.ability].name.text.clone(),
            spent: recharge.spent,
            ticks_gone: state.now - recharge.since_tick,
            ticks_left: recharge.due_tick.saturating_sub(state.now),
            remainder: recharge.remainder,
        })
        .collect();
    recharges.sort_unstable_by(|a, b| a.ability.cmp(&b.ability));

    let met = unit.contacts.iter().filter(|contact| contact.met);
    let mut met: Vec<UnitNumber> = met.filter_map(|contact| number(world, Some(contact.other))).collect();
    met.sort_unstable();

    format::Unit {
        number: id.number,
        archetype: catalog.archetypes[unit.archetype].name.text.clone(),
        dead: unit.dead,
        draws: scratch.dice.draws(Some(id)),
        position: unit.position,
        home: unit.home,
        pools: pools.collect(),
        bases,
        links: links.collect(),
        recharges,
        motion: unit.motion.as_ref().map(|motion| format::Motion {
            from: motion.from,
            to: motion.to,
            height: motion.height,
            steps_made: motion.steps_made,
            steps: motion.steps,
        }),
        met,
    }
}

fn describe_instance(world: &World, instance: &Instance) -> format::Instance {
    let (effect, state) = (&world.catalog.effects[instance.effect], &world.state);
    let lets = effect.lets.iter().zip(&instance.lets);
    format::Instance {
        effect: effect.name.text.clone(),
        holder: instance.holder.number,
        source: number(world, instance.source),
        stacks: instance.stacks,
        innate: instance.innate,
        ticks_gone: state.now - instance.since_tick,
        ticks_left: instance.expiry_tick.map(|tick| tick.saturating_sub(state.now)),
        lets: lets.map(|(declared, value)| (declared.name.text.clone(), state.export(&world.catalog, value))).collect(),
        beats: instance.beats.iter().map(|beat| (beat.due_tick.saturating_sub(state.now), beat.remainder)).collect(),
    }
}

fn describe_wait(world: &World, unit: UnitRef, running: &Running, waiting: &Waiting) -> format::Wait {
    let (ability, state) = (&world.catalog.abilities[running.ability], &world.state);
    let found = ability.body.waits().enumerate().find(|(_, (line, _))| *line == waiting.line);
    let scope = found.into_iter().flat_map(|(_, (_, wait))| &wait.scope);
    format::Wait {
        unit: unit.number,
        ability: ability.name.text.clone(),
        shape: ability.shape,
        wait: found.map_or(0, |(index, _)| index as u32),
        ticks_left: waiting.ticks_left(state.now),
        done: waiting.done,
        targets: waiting.aim.units.iter().map(|&target| number(world, Some(target))).collect(),
        point: waiting.aim.point,
        locals: scope
            .map(|&local| {
                (
                    ability.body.locals[local].name.clone(),
                    state.export(&world.catalog, &waiting.locals[local.0 as usize]),
                )
            })
            .collect(),
    }
}

fn number(world: &World, unit: Option<UnitRef>) -> Option<UnitNumber> {
    world.state.live(unit).map(|unit| unit.number)
}
