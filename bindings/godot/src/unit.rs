//! This module is the node that stands for one unit.

use anyhow::{Context, Result, ensure};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use ledger_engine::{Archetype, NewUnit};

use crate::catalog::names;
use crate::editor::PROJECT_ARCHETYPES;
use crate::sync::{Body, PositionSync};
use crate::world::{LedgerWorld, WORLDS_GROUP};
use crate::{is_in_editor, or_show_error, records, values};

/// This is a unit of a `LedgerWorld`. Add it under a `Node2D` or a `Node3D`, whose position it keeps in step.
///
/// The unit is made when the node is ready, and despawned once the node has been freed. Each signal but the last carries
/// the event as a dictionary.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct LedgerUnit {
    /// This is what the unit is made from.
    #[export]
    archetype: StringName,
    /// This is its world. If it is empty, the nearest above the node is taken, or else the first in the tree.
    #[export]
    pub world: Option<Gd<LedgerWorld>>,
    /// This is what follows a `make`'s `with`, by name. A link's value is the path of another `LedgerUnit`.
    #[export]
    settings: VarDictionary,
    /// This says which way positions flow between the unit and the node's parent.
    #[export]
    pub position_sync: PositionSync,
    /// This is the unit's number, or 0 before it is made. Set it before the node is ready to stand for a unit that exists.
    #[var]
    pub id: i64,
    has_joined: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for LedgerUnit {
    #[func(gd_self)]
    fn ready(this: Gd<Self>) {
        if !is_in_editor() {
            or_show_error(Self::join(this.clone()).with_context(|| this.get_path().to_string()));
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "archetype" {
            let catalog = self.find_world().and_then(|world| world.bind().catalog.clone());
            let rules = catalog.map(|mut catalog| catalog.bind_mut().rules());
            let of_world = rules
                .as_ref()
                .and_then(|rules| rules.compiled.as_ref().ok())
                .map(|it| names::<Archetype>(it).join(","));
            property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
            property.hint_info.hint_string =
                (&of_world.unwrap_or_else(|| PROJECT_ARCHETYPES.with_borrow(|all| all.join(",")))).into();
        }
    }
}

#[godot_api]
impl LedgerUnit {
    /// Damage landed on the unit.
    #[signal]
    fn damaged(event: VarDictionary);
    /// Healing landed on it.
    #[signal]
    fn healed(event: VarDictionary);
    /// One of its pools moved, or that pool's maximum did.
    #[signal]
    fn pool_changed(event: VarDictionary);
    /// An instance of an effect began on it, or changed.
    #[signal]
    fn effect_changed(event: VarDictionary);
    /// An instance ended.
    #[signal]
    fn effect_ended(event: VarDictionary);
    /// It used an ability.
    #[signal]
    fn activated(event: VarDictionary);
    /// It became busy with an ability that waits.
    #[signal]
    fn cast_started(event: VarDictionary);
    /// That ability came to a `wait`, or was paused or went on.
    #[signal]
    fn cast_changed(event: VarDictionary);
    /// It is no longer busy.
    #[signal]
    fn cast_ended(event: VarDictionary);
    /// The rules asked for a sound, an animation or a word.
    #[signal]
    fn cued(event: VarDictionary);
    /// It died.
    #[signal]
    fn died(event: VarDictionary);
    /// It came back.
    #[signal]
    fn revived(event: VarDictionary);
    /// It has left the world, so the node stands for nothing.
    #[signal]
    fn despawned();
}

impl LedgerUnit {
    fn find_world(&self) -> Option<Gd<LedgerWorld>> {
        let above = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        let in_tree = || self.base().get_tree_or_null()?.get_first_node_in_group(WORLDS_GROUP)?.try_cast().ok();
        let chosen = self.world.clone().filter(Gd::is_instance_valid);
        chosen.or_else(|| above.into_iter().find_map(|node| node.try_cast().ok())).or_else(in_tree)
    }

    /// Makes the unit, after those that it links to, unless that has been done.
    fn join(mut this: Gd<Self>) -> Result<()> {
        if std::mem::replace(&mut this.bind_mut().has_joined, true) {
            return Ok(());
        }
        let mut world = this.bind().find_world().context("there is no LedgerWorld for this unit")?;
        this.bind_mut().world = Some(world.clone());
        let mut settings = this.bind().settings.duplicate_shallow();
        for (name, path) in
            settings.duplicate_shallow().iter_shared().filter(|(_, value)| value.get_type() == VariantType::NODE_PATH)
        {
            let other: Gd<Self> =
                this.try_get_node_as(&path.to::<NodePath>()).with_context(|| format!("{path} is no LedgerUnit"))?;
            Self::join(other.clone())?;
            ensure!(
                other.bind().id != 0,
                "{path} has no unit yet; where links lead in a circle, use `set_link` for one"
            );
            settings.set(&name, &other.to_variant());
        }

        let mut world = world.bind_mut();
        let (simulation, (id, archetype)) = (world.simulation()?, (this.bind().id, this.bind().archetype.clone()));
        let mut body = this.get_parent().and_then(|parent| Body::of(parent, simulation.space));
        let unit = if id == 0 {
            let new = NewUnit::new(simulation.find(&archetype)?)
                .at(body.as_ref().map(Body::first_position).unwrap_or_default());
            simulation.world.make(simulation.with_settings(new, &settings)?)?
        } else {
            let (unit, sync) = (values::unit(id)?, PositionSync::FromRules);
            let position = simulation.world.position(unit)?;
            body.iter_mut().for_each(|body| body.move_parent(position, simulation.space, sync));
            unit
        };
        let archetype = simulation.writer().name(simulation.world.archetype(unit)?);
        this.bind_mut().id = records::id(unit);
        this.bind_mut().archetype = archetype.clone();
        world.nodes.attach(unit, this, body, archetype);
        Ok(())
    }
}
