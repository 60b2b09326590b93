//! This module keeps the nodes that stand for a world's units.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use godot::prelude::*;
use ledger_engine::Unit;

use crate::simulation::Simulation;
use crate::sync::Body;
use crate::unit::LedgerUnit;
use crate::{or_show_error, records};

/// These are a world's nodes, in the order of their units, so that their commands come in the same order everywhere.
#[derive(Default)]
pub struct Nodes(BTreeMap<Unit, Attached>);

/// This is a unit's node.
pub struct Attached {
    pub node: Gd<LedgerUnit>,
    body: Option<Body>,
    archetype: StringName,
    /// This is the root of its scene, if the world made that and so frees it.
    pub scene: Option<Gd<Node>>,
}

impl Nodes {
    pub fn attach(&mut self, unit: Unit, node: Gd<LedgerUnit>, body: Option<Body>, archetype: StringName) {
        self.0.insert(unit, Attached { node, body, archetype, scene: None });
    }

    pub fn get(&self, unit: Unit) -> Option<Gd<LedgerUnit>> {
        self.0.get(&unit).map(|attached| attached.node.clone()).filter(Gd::is_instance_valid)
    }

    pub fn own_scene(&mut self, unit: Unit, scene: Gd<Node>) {
        self.0.entry(unit).and_modify(|attached| attached.scene = Some(scene));
    }

    /// Tells the rules what the scene has done: which parents have moved, and which nodes have been freed.
    pub fn update_units(&mut self, simulation: &mut Simulation) {
        for (&unit, Attached { node, body, .. }) in &mut self.0 {
            if !simulation.world.contains(unit) {
                continue;
            }
            if !node.is_instance_valid() {
                _ = simulation.world.despawn(unit);
            } else if let Some(body) = body {
                or_show_error(body.move_unit(simulation, unit, node.bind().position_sync));
            }
        }
    }

    /// Moves each parent to where its unit stands.
    pub fn update_parents(&mut self, simulation: &Simulation) {
        for (&unit, Attached { node, body, .. }) in self.0.iter_mut().filter(|(_, it)| it.node.is_instance_valid()) {
            if let (Some(body), Ok(position)) = (body, simulation.world.position(unit)) {
                body.move_parent(position, simulation.space, node.bind().position_sync);
            }
        }
    }

    /// Takes out the nodes whose units have gone. After a load or a restore, a number may be that of another unit.
    pub fn take_orphans(&mut self, simulation: &Simulation, numbers_may_differ: bool) -> Vec<Attached> {
        let is_orphan = |&unit: &Unit, attached: &mut Attached| match simulation.world.archetype(unit) {
            Ok(archetype) => numbers_may_differ && simulation.writer().name(archetype) != attached.archetype,
            Err(_) => true,
        };
        self.0.extract_if(.., is_orphan).map(|(_, attached)| attached).collect()
    }
}

/// Makes an instance of a scene whose `LedgerUnit` stands for a unit that exists.
pub fn instantiate(scene: &Variant, unit: Unit) -> Result<Gd<Node>> {
    let root =
        scene.try_to::<Gd<PackedScene>>().ok().and_then(|scene| scene.instantiate()).context("it is no scene")?;
    let inside = root.find_children_ex("*").type_("LedgerUnit").owned(false).done();
    let Some(mut node) = inside.iter_shared().chain([root.clone()]).find_map(|node| node.try_cast::<LedgerUnit>().ok())
    else {
        root.free();
        anyhow::bail!("it has no LedgerUnit");
    };
    node.bind_mut().id = records::id(unit);
    Ok(root)
}
