//! Describes a picture as a list of shapes, which the arena and the lanes compute and the page shows as SVG.

/// A path or a text, in whole pixels. Colour, weight and type come from its classes.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Path { class: String, outline: String },
    Text { class: String, x: i32, y: i32, text: String, suffix: String, opacity_percent: i32 },
}

/// Shapes in the order that they are painted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing(pub Vec<Shape>);

impl Drawing {
    pub fn path(&mut self, class: &str, outline: String) {
        if !outline.is_empty() {
            self.0.push(Shape::Path { class: class.to_owned(), outline });
        }
    }

    pub fn text(&mut self, class: &str, x: i32, y: i32, text: String) {
        self.0.push(Shape::Text { class: class.to_owned(), x, y, text, suffix: String::new(), opacity_percent: 100 });
    }
}

pub fn line(from: (i32, i32), to: (i32, i32)) -> String {
    format!("M{} {}L{} {}", from.0, from.1, to.0, to.1)
}

pub fn rectangle(x: i32, y: i32, width: i32, height: i32) -> String {
    format!("M{x} {y}h{width}v{height}h{}z", -width)
}

pub fn ellipse(x: i32, y: i32, across: i32, down: i32) -> String {
    format!("M{} {y}a{across} {down} 0 1 0 {} 0a{across} {down} 0 1 0 {} 0z", x - across, 2 * across, -2 * across)
}

pub fn cross(x: i32, y: i32, reach: i32) -> String {
    line((x - reach, y - reach), (x + reach, y + reach)) + &line((x - reach, y + reach), (x + reach, y - reach))
}
