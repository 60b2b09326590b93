//! The Help dialog lists the keys.

use leptos::prelude::*;

const KEYS: [(&str, &str); 15] = [
    ("Ctrl+Enter", "Go to the step on this line"),
    ("Alt+↑  Alt+↓", "Step the number at the cursor, as dragging it does; Shift steps by ten"),
    ("F8", "Next error, failure or warning"),
    ("Ctrl+.", "Apply the fix offered on this line"),
    ("Ctrl+Space", "Complete"),
    ("F1", "Explain the word at the cursor"),
    ("F12", "Go to the definition (or Ctrl+click)"),
    ("Shift+F12", "Go to the next use"),
    ("F2", "Rename in every file"),
    ("Shift+Alt+F", "Format the file"),
    ("Ctrl+Z", "Undo, a rename across files or a removal included"),
    ("Ctrl+S", "Save to the folder, if one is open"),
    ("Ctrl+/", "Comment lines out, or back in"),
    ("Ctrl+]  Ctrl+[", "Indent more, or less"),
    ("Ctrl+F", "Find and replace"),
];

#[component]
pub fn Help() -> impl IntoView {
    let row = |(keys, does): (&'static str, &'static str)| {
        let keys = keys.split_whitespace().map(|key| view! { <kbd>{key}</kbd> }).collect_view();
        view! { <dt>{keys}</dt><dd>{does}</dd> }
    };
    view! {
        <div class="dialog-body stack">
            <p>
                "A "<code>".ledger"</code>" file holds the rules, and a "<code>".play"</code>
                " file says what they must do. A "<code>".csv"</code>" or "<code>".tsv"</code>
                " sheet holds a table’s rows. Every edit runs again, and is kept in this browser as a draft. "
                <a href="docs/tutorial.html" target="_blank" rel="noopener">"The tutorial"</a>" takes ten minutes, and "
                <a href="docs/loot-tutorial.html" target="_blank" rel="noopener">"a second"</a>" starts from a sheet; "
                <a href="docs/index.html" target="_blank" rel="noopener">"the docs"</a>" have the rest."
            </p>
            <h3 class="eyebrow">"In an editor (⌘ for Ctrl on a Mac)"</h3>
            <dl class="keys">{KEYS.into_iter().map(row).collect_view()}</dl>
        </div>
    }
}
