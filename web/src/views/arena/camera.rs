//! From the world to the pane. The camera holds the whole run and never moves, so any movement is a unit's.

use ledger_tools::timeline::view::Point;

/// Room for a body and a name beside the outermost units, for numbers above, and for names and effects below.
const SIDE_ROOM: f64 = 76.0;
const ROOM_ABOVE: f64 = 88.0;
const ROOM_BELOW: f64 = 58.0;
/// In pixels for a thousandth, so that a close pair is not stretched across the pane.
const CLOSEST: f64 = 0.09;
/// How much shorter a distance along `y` may be drawn.
const FLATTEST: f64 = 0.28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where the middle of the floor is, in the world and in the pane.
    middle: (f64, f64),
    centre: (f64, f64),
    /// Pixels for a thousandth along `x`, `y` and `z`. The floor is seen at a slant, so `y` is foreshortened.
    scale: [f64; 3],
}

impl Camera {
    pub fn new([low, high]: [Point; 2], (width, height): (i32, i32)) -> Self {
        let extent = |axis: usize| (f64::from(high[axis]) - f64::from(low[axis])).max(1.0);
        let (rise, depth) = (f64::from(high[2]).max(0.0), -f64::from(low[2]).min(0.0));
        let (width, height) = (f64::from(width), f64::from(height));
        let across = (width - 2.0 * SIDE_ROOM.min(width / 7.0)).max(20.0);
        let widest = (across / extent(0)).min(CLOSEST);
        // A deep floor needs the height more than the few units at its edges need room.
        let is_deep = extent(1) * widest * FLATTEST > height - ROOM_ABOVE - ROOM_BELOW;
        let (above, below) = if is_deep { (ROOM_ABOVE / 2.0, ROOM_BELOW / 2.0) } else { (ROOM_ABOVE, ROOM_BELOW) };
        let down = (height - above - below).max(height / 4.0).max(20.0);

        let floor = if rise + depth > 0.0 { down * 0.6 } else { down };
        let slant = (floor / (extent(1) * widest)).clamp(FLATTEST, 0.7);
        let x = widest.min(floor / (extent(1) * slant));
        let y = x * if extent(1) > 1.0 { slant } else { FLATTEST };
        let z = x.min((down - extent(1) * y) / (rise + depth).max(1.0));

        let used = extent(1) * y + (rise + depth) * z;
        let bottom = height - below.min(height / 3.0) - (down - used - ROOM_ABOVE).max(0.0) * 0.45;
        let middle = |axis: usize| (f64::from(low[axis]) + f64::from(high[axis])) / 2.0;
        let centre = (width / 2.0, bottom - depth * z - extent(1) * y / 2.0);
        Self { middle: (middle(0), middle(1)), centre, scale: [x, y, z] }
    }

    pub fn project(&self, [x, y, z]: Point) -> (i32, i32) {
        let across = self.centre.0 + (f64::from(x) - self.middle.0) * self.scale[0];
        let down = self.centre.1 - (f64::from(y) - self.middle.1) * self.scale[1] - f64::from(z) * self.scale[2];
        (pixel(across), pixel(down))
    }

    /// The point of the floor under a pixel, to a tenth.
    pub fn floor_at(&self, (x, y): (i32, i32)) -> Point {
        let tenths = |thousandths: f64| ((thousandths / 100.0).round() * 100.0) as i32;
        let across = self.middle.0 + (f64::from(x) - self.centre.0) / self.scale[0];
        [tenths(across), tenths(self.middle.1 - (f64::from(y) - self.centre.1) / self.scale[1]), 0]
    }

    /// The half-axes of a circle on the floor.
    pub fn circle(&self, radius: i32) -> (i32, i32) {
        (pixel(f64::from(radius) * self.scale[0]), pixel(f64::from(radius) * self.scale[1]))
    }

    /// Whether units are drawn so small that full-sized numbers would bury them.
    pub fn is_distant(&self) -> bool {
        self.circle(1000).0 < 22
    }

    /// A round distance between grid lines, in thousandths.
    pub fn grid(&self) -> i32 {
        let round = (3..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i32.pow(power)));
        round.into_iter().find(|&spacing| self.circle(spacing).0 >= 52).unwrap_or(1_000_000_000)
    }
}

/// Bounded, so that sums of pixels cannot overflow.
fn pixel(value: f64) -> i32 {
    value.round().clamp(-1e6, 1e6) as i32
}
