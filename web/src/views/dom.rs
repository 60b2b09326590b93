//! Holds what the views need of the browser's elements: drawing, measuring, scrolling and the pointer.

use ledger_arena::drawing::{Drawing, Shape};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

pub fn drawing_view(drawing: Drawing) -> AnyView {
    drawing.0.into_iter().map(shape_view).collect::<Vec<_>>().into_any()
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

/// Gives the inner width and height of an element, kept up to date. A hidden element measures 0.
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

/// Gives where a pointer is, from an element's top left corner.
pub fn pointer_in(element: NodeRef<Div>, event: &web_sys::MouseEvent) -> (i32, i32) {
    let Some(corner) = element.get_untracked().map(|element| element.get_bounding_client_rect()) else { return (0, 0) };
    (event.client_x() - corner.left() as i32, event.client_y() - corner.top() as i32)
}

/// Sends the rest of a drag to an element around its start, which outlasts the shapes that are redrawn inside it.
pub fn capture_pointer(event: &web_sys::PointerEvent, selector: &str) {
    if let Ok(Some(element)) = event_target::<web_sys::Element>(event).closest(selector) {
        _ = element.set_pointer_capture(event.pointer_id());
    }
}

/// Scrolls a list, once it has been redrawn, just far enough to show an element. The page around it never scrolls.
pub fn bring_into_view(list: NodeRef<Div>, selector: &'static str) {
    request_animation_frame(move || {
        let Some(list) = list.try_get_untracked().flatten() else { return };
        let Ok(Some(element)) = list.query_selector(selector) else { return };
        let (outer, inner) = (list.get_bounding_client_rect(), element.get_bounding_client_rect());
        let hidden_by = (inner.bottom() - outer.bottom()).max(0.0).min(inner.top() - outer.top());
        list.set_scroll_top(list.scroll_top() + hidden_by.ceil() as i32);
    });
}
