//! This module makes plain elements for CodeMirror to place. Text only ever goes in as text.

use leptos::prelude::document;
use web_sys::Element;

pub fn element(tag: &str, class: &str, text: &str) -> Option<Element> {
    let element = document().create_element(tag).ok()?;
    element.set_class_name(class);
    element.set_text_content(Some(text));
    Some(element)
}

pub fn add(parent: &Element, tag: &str, class: &str, text: &str) -> Option<Element> {
    element(tag, class, text).filter(|child| parent.append_child(child).is_ok())
}

/// Adds a paragraph in which backticks enclose code.
pub fn add_prose(parent: &Element, class: &str, text: &str) -> Option<()> {
    let paragraph = add(parent, "p", class, "")?;
    text.split('`')
        .zip(["span", "code"].into_iter().cycle())
        .try_for_each(|(part, tag)| add(&paragraph, tag, "", part).map(drop))
}
