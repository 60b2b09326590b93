//! This module builds elements directly. The Lab redraws whole, and as `view!` templates its tables and charts would add several
//! times as much to the download. Text only ever goes in as text.

use leptos::prelude::document;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Element;

/// A node is an element that is being built.
pub struct Node(pub Element);

pub fn html(name: &str, class: &str) -> Node {
    Node(document().create_element(name).unwrap_throw()).class(class)
}

pub fn svg(name: &str, class: &str) -> Node {
    Node(document().create_element_ns(Some("http://www.w3.org/2000/svg"), name).unwrap_throw()).class(class)
}

pub fn span(class: &str, text: &str) -> Node {
    html("span", class).text(text)
}

pub fn icon(path: &str) -> Node {
    svg("svg", "icon").with("viewBox", "0 0 16 16").with("aria-hidden", "true").child(svg("path", "").with("d", path))
}

impl Node {
    fn class(self, class: &str) -> Self {
        if class.is_empty() { self } else { self.with("class", class) }
    }

    pub fn with(self, attribute: &str, value: &str) -> Self {
        let _ = self.0.set_attribute(attribute, value);
        self
    }

    /// Sets an attribute that is true by being there.
    pub fn flag(self, attribute: &str, is_set: bool) -> Self {
        if is_set { self.with(attribute, "") } else { self }
    }

    pub fn text(self, text: &str) -> Self {
        let _ = self.0.append_with_str_1(text);
        self
    }

    pub fn child(self, child: Self) -> Self {
        self.add(child);
        self
    }

    pub fn add(&self, child: Self) {
        let _ = self.0.append_child(&child.0);
    }
}
