//! These types are the pointers that cross to C. The generator writes each as the plain pointer that it wraps.
//!
//! One is read or written through only if a caller passed it, or it lies in a struct that a caller passed. The header has
//! the caller promise that each such pointer is null or valid for the whole call, which is what the `unsafe` here rests on.

use std::ffi::{CStr, c_char};
use std::ptr;

use crate::status::{Failure, LedgerStatus, Result};

/// This is a `const T *`: one item, or the first of several whose count is given beside it.
#[repr(transparent)]
pub struct In<T>(*const T);

/// This is a `T *` for a result. A null one is a result that the caller does not want.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// This is a `const char *` to UTF-8 that ends with a zero byte.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl<T> In<T> {
    /// Points at items that are kept for as long as the header says.
    pub fn to(items: &[T]) -> Self {
        if items.is_empty() { Self::default() } else { Self(items.as_ptr()) }
    }

    pub fn items(&self, count: usize) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check_items(self.0, count)?;
        // SAFETY: It is aligned and not null, the size fits, and the caller promises that many items.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }

    pub fn item(&self) -> Result<&T> {
        Ok(&self.items(1)?[0])
    }

    pub fn item_if_any(&self) -> Result<Option<&T>> {
        (!self.0.is_null()).then(|| self.item()).transpose()
    }
}

impl<T: Copy> Out<T> {
    #[inline]
    pub fn set(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: It is not null, and the caller promises room for one item.
            unsafe { self.0.write_unaligned(value) }
        }
    }

    /// Makes an object and hands out its handle, unless that is not wanted, since nothing could then free it.
    pub fn set_handle(self, make: impl FnOnce() -> T) {
        if !self.0.is_null() {
            self.set(make());
        }
    }

    /// Fills a caller's array.
    pub fn set_all(self, values: &[T]) -> Result<()> {
        if !values.is_empty() {
            check_items(self.0, values.len())?;
            // SAFETY: It is aligned and not null, the caller promises room for that many items, and `values` is this
            // library's own memory, so the two do not overlap.
            unsafe { self.0.copy_from_nonoverlapping(values.as_ptr(), values.len()) }
        }
        Ok(())
    }
}

impl Text {
    /// Points at bytes that end with a zero, and are kept for as long as the header says.
    pub fn to(bytes: &[u8]) -> Self {
        debug_assert_eq!(bytes.last(), Some(&0));
        Self(bytes.as_ptr().cast())
    }

    pub fn read(&self) -> Result<&str> {
        self.read_if_any()?.ok_or_else(|| Failure::new(LedgerStatus::BadArgument, "a text is null"))
    }

    pub fn read_if_any(&self) -> Result<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: It is not null, and the caller promises that it ends with a zero byte.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map(Some).map_err(|_| Failure::new(LedgerStatus::BadArgument, "a text is not UTF-8"))
    }
}

fn check_items<T>(first: *const T, count: usize) -> Result<()> {
    let problem = match count.checked_mul(size_of::<T>()) {
        _ if first.is_null() => "a pointer is null",
        _ if !first.is_aligned() => "a pointer is not aligned",
        Some(bytes) if isize::try_from(bytes).is_ok() => return Ok(()),
        _ => "a count is too large",
    };
    Err(Failure::new(LedgerStatus::BadArgument, problem))
}

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(ptr::null())
    }
}

impl Default for Text {
    fn default() -> Self {
        Self(ptr::null())
    }
}

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for In<T> {}
