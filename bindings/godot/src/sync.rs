//! This module keeps the position of a unit and that of its node's parent in step.

use anyhow::Result;
use godot::prelude::*;
use ledger_engine::{Point, Unit};

use crate::simulation::Simulation;
use crate::space::{Space, point3, vector3};

/// This says which way positions flow.
#[derive(Clone, Copy, Default, PartialEq, Eq, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum PositionSync {
    /// Whichever has moved moves the other. If both have, the parent wins.
    #[default]
    BothWays,
    /// The rules move the parent.
    FromRules,
    /// The parent moves the unit, as with Godot's physics.
    FromParent,
    /// Neither moves the other.
    Off,
}

/// A body is a unit's parent node, with where the two were when they were last in step.
pub struct Body {
    node: Spatial,
    last_in_scene: Point,
    last_in_rules: Point,
}

enum Spatial {
    Flat(Gd<Node2D>),
    Deep(Gd<Node3D>),
}

impl Body {
    /// Gives the body of a node that has a position.
    pub fn of(node: Gd<Node>, space: Space) -> Option<Self> {
        let node = node.try_cast().map(Spatial::Flat).or_else(|node| node.try_cast().map(Spatial::Deep)).ok()?;
        let position = node.position(space)?;
        Some(Self { node, last_in_scene: position, last_in_rules: position })
    }

    pub fn first_position(&self) -> Point {
        self.last_in_scene
    }

    /// Places the unit where its parent has been moved to.
    pub fn move_unit(&mut self, simulation: &mut Simulation, unit: Unit, sync: PositionSync) -> Result<()> {
        let Some(position) = self.node.position(simulation.space) else { return Ok(()) };
        let in_rules = simulation.world.position(unit)?;
        let should_place = match sync {
            PositionSync::BothWays => position != self.last_in_scene,
            PositionSync::FromParent => position != self.last_in_scene || in_rules != self.last_in_rules,
            PositionSync::FromRules | PositionSync::Off => false,
        };
        if should_place {
            self.last_in_scene = position;
            // A flat scene has no say in height.
            let z = if matches!(self.node, Spatial::Flat(_)) { in_rules.z } else { position.z };
            simulation.world.place(unit, [position.x, position.y, z])?;
            self.last_in_rules = simulation.world.position(unit)?;
        }
        Ok(())
    }

    /// Moves the parent to where the unit now stands.
    pub fn move_parent(&mut self, position: Point, space: Space, sync: PositionSync) {
        let should_move =
            sync == PositionSync::FromRules || (sync == PositionSync::BothWays && position != self.last_in_rules);
        if should_move && self.node.position(space).is_some() {
            match &mut self.node {
                Spatial::Flat(node) => node.set_global_position(space.vector2(position)),
                Spatial::Deep(node) => node.set_global_position(vector3(position)),
            }
            // This is read back, since a vector holds fewer digits than a point.
            (self.last_in_scene, self.last_in_rules) = (self.node.position(space).unwrap_or(position), position);
        }
    }
}

impl Spatial {
    /// Gives its position, unless it has been freed or is out of the tree.
    fn position(&self, space: Space) -> Option<Point> {
        match self {
            Self::Flat(node) => {
                (node.is_instance_valid() && node.is_inside_tree()).then(|| space.point2(node.get_global_position()))
            }
            Self::Deep(node) => {
                (node.is_instance_valid() && node.is_inside_tree()).then(|| point3(node.get_global_position()))
            }
        }
    }
}
