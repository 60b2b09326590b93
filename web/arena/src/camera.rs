//! Maps the world to the pane. Until the user moves it, the camera holds the whole run, so any movement is a unit's.

use ledger_tools::timeline::view::Point;

/// There is room for a body and a name beside the outermost units, for numbers above, and for names and effects below.
const SIDE_ROOM: f64 = 76.0;
const ROOM_ABOVE: f64 = 88.0;
const ROOM_BELOW: f64 = 58.0;
/// This is the largest fitted scale, in pixels for a thousandth, so that a close pair is not stretched across the pane.
const CLOSEST: f64 = 0.09;
/// How much shorter a distance along `y` may be drawn.
const FLATTEST: f64 = 0.28;

const MIN_ZOOM: f64 = 0.5;
const MAX_ZOOM: f64 = 32.0;

/// How the user has moved the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// How many times larger things are than when the whole run is in view.
    pub zoom: f64,
    /// The point of the floor to look at, in thousandths, or `None` for the middle of the run.
    pub centre: Option<(f64, f64)>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { zoom: 1.0, centre: None }
    }
}

/// The projection of one picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    zoom: f64,
    /// Where the point that it looks at is, in the world and in the pane.
    middle: (f64, f64),
    centre: (f64, f64),
    /// The pixels for a thousandth along `x`, `y` and `z`. The floor is seen at a slant, so `y` is foreshortened.
    scale: [f64; 3],
}

impl Camera {
    pub fn new([low, high]: [Point; 2], (width, height): (i32, i32), viewport: Viewport) -> Self {
        let extent = |axis: usize| (f64::from(high[axis]) - f64::from(low[axis])).max(1.0);
        let (rise, depth) = (f64::from(high[2]).max(0.0), -f64::from(low[2]).min(0.0));
        let (width, height) = (f64::from(width), f64::from(height));
        let across = (width - 2.0 * SIDE_ROOM.min(width / 7.0)).max(20.0);
        let widest = (across / extent(0)).min(CLOSEST);
        // A deep floor needs the height more than the few units at its edges need room.
        let is_deep = extent(1) * widest * FLATTEST > height - ROOM_ABOVE - ROOM_BELOW;
        let (above, below) = if is_deep { (ROOM_ABOVE * 0.72, ROOM_BELOW / 2.0) } else { (ROOM_ABOVE, ROOM_BELOW) };
        let down = (height - above - below).max(height / 4.0).max(20.0);

        let floor = if rise + depth > 0.0 { down * 0.6 } else { down };
        // An upright pane has height to spare, so there the floor may be seen from straight above.
        let slant = (floor / (extent(1) * widest)).clamp(FLATTEST, if height > width { 1.0 } else { 0.7 });
        let x = widest.min(floor / (extent(1) * slant));
        let y = x * if extent(1) > 1.0 { slant } else { FLATTEST };
        let z = x.min((down - extent(1) * y) / (rise + depth).max(1.0));

        let used = extent(1) * y + (rise + depth) * z;
        let bottom = height - below.min(height / 3.0) - (down - used - ROOM_ABOVE).max(0.0) * 0.45;
        let middle = |axis: usize| (f64::from(low[axis]) + f64::from(high[axis])) / 2.0;
        let centre = (width / 2.0, bottom - depth * z - extent(1) * y / 2.0);
        let (zoom, middle) = (viewport.zoom, viewport.centre.unwrap_or((middle(0), middle(1))));
        Self { zoom, middle, centre, scale: [x * zoom, y * zoom, z * zoom] }
    }

    /// Gives the viewport that is closer by a factor, and has the same point of the floor under a pixel.
    pub fn zoomed(&self, factor: f64, around: Option<(i32, i32)>) -> Viewport {
        let zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        let (x, y) = around.map_or(self.centre, |(x, y)| (x.into(), y.into()));
        let share = self.zoom / zoom - 1.0;
        Viewport { zoom, centre: Some(self.moved((x - self.centre.0) * share, (y - self.centre.1) * share)) }
    }

    /// Gives the viewport in which the floor has moved by so many pixels.
    pub fn panned(&self, (across, down): (i32, i32)) -> Viewport {
        Viewport { zoom: self.zoom, centre: Some(self.moved(across.into(), down.into())) }
    }

    fn moved(&self, across: f64, down: f64) -> (f64, f64) {
        (self.middle.0 - across / self.scale[0], self.middle.1 + down / self.scale[1])
    }

    pub fn project(&self, [x, y, z]: Point) -> (i32, i32) {
        let across = self.centre.0 + (f64::from(x) - self.middle.0) * self.scale[0];
        let down = self.centre.1 - (f64::from(y) - self.middle.1) * self.scale[1] - f64::from(z) * self.scale[2];
        (pixel(across), pixel(down))
    }

    /// Gives the point of the floor under a pixel, to a tenth.
    pub fn floor_at(&self, (x, y): (i32, i32)) -> Point {
        let tenths = |thousandths: f64| ((thousandths / 100.0).round() * 100.0) as i32;
        let across = self.middle.0 + (f64::from(x) - self.centre.0) / self.scale[0];
        [tenths(across), tenths(self.middle.1 - (f64::from(y) - self.centre.1) / self.scale[1]), 0]
    }

    /// Gives the half-axes of a circle on the floor.
    pub fn circle(&self, radius: i32) -> (i32, i32) {
        (pixel(f64::from(radius) * self.scale[0]), pixel(f64::from(radius) * self.scale[1]))
    }

    /// Gives the way on the screen, one pixel long, that a direction on the floor points.
    pub fn direction(&self, degrees: f64) -> (f64, f64) {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let (across, down) = (cosine * self.scale[0], -sine * self.scale[1]);
        let length = across.hypot(down).max(f64::MIN_POSITIVE);
        (across / length, down / length)
    }

    /// Says whether units are drawn so small that full-sized numbers would bury them.
    pub fn is_distant(&self) -> bool {
        self.circle(1000).0 < 22
    }

    /// Gives a round distance between grid lines, in thousandths.
    pub fn grid(&self) -> i32 {
        let round = (3..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i32.pow(power)));
        round.into_iter().find(|&spacing| self.circle(spacing).0 >= 52).unwrap_or(1_000_000_000)
    }
}

/// Rounds to a pixel within bounds, so that sums of pixels cannot overflow.
fn pixel(value: f64) -> i32 {
    value.round().clamp(-1e6, 1e6) as i32
}
