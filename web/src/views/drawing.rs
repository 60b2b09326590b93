//! A picture as a list of shapes, which the arena and the lanes compute and one function shows as SVG.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// In whole pixels. Colour, weight and type come from its classes.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Path { class: String, outline: String },
    Text { class: String, x: i32, y: i32, text: String, suffix: String, opacity_percent: i32 },
}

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

    pub fn into_view(self) -> AnyView {
        self.0.into_iter().map(shape_view).collect::<Vec<_>>().into_any()
    }
}

fn shape_view(shape: Shape) -> AnyView {
    match shape {
        Shape::Path { class, outline } => view! { <path class=class d=outline /> }.into_any(),
        Shape::Text { class, x, y, text, suffix, opacity_percent } => view! {
            <text class=class x=x y=y opacity=format!("{opacity_percent}%")>{text}<tspan>{suffix}</tspan></text>
        }
        .into_any(),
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

/// The inner width and height of an element, kept up to date. A hidden element measures 0.
pub fn size_of(element: NodeRef<Div>) -> Memo<(i32, i32)> {
    let size = RwSignal::new((0, 0));
    Effect::new(move || {
        let Some(element) = element.get() else { return };
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            size.try_set((measured.client_width(), measured.client_height()));
        });
        let Ok(observer) = web_sys::ResizeObserver::new(measure.into_js_value().unchecked_ref()) else { return };
        observer.observe(&element);
        let observer = StoredValue::new_local(observer);
        on_cleanup(move || {
            observer.try_with_value(web_sys::ResizeObserver::disconnect);
        });
    });
    Memo::new(move |_| size.get())
}

/// Where a pointer is, from an element's top left corner.
pub fn pointer_in(element: NodeRef<Div>, event: &web_sys::MouseEvent) -> (i32, i32) {
    let Some(corner) = element.get_untracked().map(|element| element.get_bounding_client_rect()) else { return (0, 0) };
    (event.client_x() - corner.left() as i32, event.client_y() - corner.top() as i32)
}
