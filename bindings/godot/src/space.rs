//! This module converts between the rules' points and Godot's vectors.

use anyhow::{Result, bail};
use godot::prelude::*;
use ledger_engine::Point;

/// This says which kind of vector a world gives for a point.
#[derive(Clone, Copy, Default, PartialEq, Eq, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum Dimensions {
    /// A point is a `Vector2`, in pixels.
    #[default]
    Two,
    /// A point is a `Vector3`, whose `y` is the rules' height.
    Three,
}

/// A space is how a world's points lie in its scene.
#[derive(Clone, Copy)]
pub struct Space {
    pub dimensions: Dimensions,
    pub pixels_per_unit: f64,
}

impl Space {
    /// This is for points that belong to no world, such as those in a table.
    pub const PLAIN: Self = Self { dimensions: Dimensions::Three, pixels_per_unit: 1.0 };

    pub fn vector(self, point: Point) -> Variant {
        match self.dimensions {
            Dimensions::Two => self.vector2(point).to_variant(),
            Dimensions::Three => vector3(point).to_variant(),
        }
    }

    pub fn point(self, vector: &Variant) -> Result<Point> {
        Ok(match vector.get_type() {
            VariantType::VECTOR2 => self.point2(vector.to()),
            VariantType::VECTOR3 => point3(vector.to()),
            _ => bail!("a point must be a Vector2 or a Vector3, not {vector}"),
        })
    }

    pub fn points(self, vectors: &Variant) -> Result<Vec<Point>> {
        Ok(match vectors.get_type() {
            VariantType::PACKED_VECTOR2_ARRAY => {
                vectors.to::<PackedVector2Array>().as_slice().iter().map(|&it| self.point2(it)).collect()
            }
            VariantType::PACKED_VECTOR3_ARRAY => {
                vectors.to::<PackedVector3Array>().as_slice().iter().copied().map(point3).collect()
            }
            _ => bail!("the places must be a PackedVector2Array or a PackedVector3Array"),
        })
    }

    pub fn vector2(self, Point { x, y, .. }: Point) -> Vector2 {
        Vector2::new((x * self.pixels_per_unit) as real, (y * self.pixels_per_unit) as real)
    }

    pub fn point2(self, Vector2 { x, y }: Vector2) -> Point {
        [x, y].map(|pixels| f64::from(pixels) / self.pixels_per_unit).into()
    }
}

pub fn vector3(Point { x, y, z }: Point) -> Vector3 {
    Vector3::new(x as real, z as real, y as real)
}

pub fn point3(Vector3 { x, y, z }: Vector3) -> Point {
    [x, z, y].map(f64::from).into()
}
