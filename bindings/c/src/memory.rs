//! This module lets JavaScript have room in the wasm's memory for the arguments that it passes by pointer.

use std::alloc::Layout;

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.max(1), 8).ok()
}

/// Gives room for so many bytes, or null if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_allocate(bytes: usize) -> *mut u8 {
    // SAFETY: The layout's size is not 0.
    layout(bytes).map_or(std::ptr::null_mut(), |layout| unsafe { std::alloc::alloc(layout) })
}

/// Takes that room back.
///
/// # Safety
///
/// `ledger_allocate` must have given the address for this size, and it must not have been taken back yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_release(address: *mut u8, bytes: usize) {
    if let Some(layout) = layout(bytes).filter(|_| !address.is_null()) {
        // SAFETY: The caller promises that it was allocated with this layout.
        unsafe { std::alloc::dealloc(address, layout) }
    }
}
