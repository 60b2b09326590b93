//! This module keeps the objects that a caller holds by number, so that a wrong number is an error.

use std::sync::{Mutex, PoisonError};

use crate::status::{Failure, LedgerStatus, Result};

/// A handle has its kind in the top 4 bits, its slot's generation in the next 32, and its slot in the rest.
const SLOT_BITS: u32 = 28;
const KIND_SHIFT: u32 = 60;

/// A registry holds every object of one kind. Each has a lock of its own, so threads that share none never wait.
pub struct Registry<T> {
    kind: u64,
    noun: &'static str,
    slots: boxcar::Vec<Mutex<Slot<T>>>,
    free_slots: Mutex<Vec<usize>>,
}

/// A slot holds one object after another.
struct Slot<T> {
    /// This is the handle of the object that it holds, or last held.
    handle: u64,
    object: Option<Box<T>>,
}

impl<T> Registry<T> {
    pub const fn new(kind: u64, noun: &'static str) -> Self {
        Self { kind, noun, slots: boxcar::Vec::new(), free_slots: Mutex::new(Vec::new()) }
    }

    pub fn add(&self, object: T) -> u64 {
        let free = self.free_slots.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let index = free.unwrap_or_else(|| self.slots.push(Mutex::new(Slot { handle: 0, object: None })));
        let mut slot = self.slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        let generation = ((slot.handle >> SLOT_BITS) as u32).wrapping_add(1);
        let handle = self.kind << KIND_SHIFT | u64::from(generation) << SLOT_BITS | index as u64;
        *slot = Slot { handle, object: Some(Box::new(object)) };
        handle
    }

    #[inline]
    pub fn with<R>(&self, handle: u64, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let slot = self.slots.get(index_of(handle)).ok_or_else(|| self.bad_handle(handle))?;
        match slot.lock() {
            Ok(mut slot) if slot.handle == handle => work(slot.object.as_mut().ok_or_else(|| self.bad_handle(handle))?),
            Err(poisoned) if poisoned.get_ref().handle == handle => {
                Err(Failure::new(LedgerStatus::Crashed, format_args!("an earlier call on this {} crashed", self.noun)))
            }
            _ => Err(self.bad_handle(handle)),
        }
    }

    pub fn remove(&self, handle: u64) -> Result<()> {
        let lock = self.slots.get(index_of(handle)).ok_or_else(|| self.bad_handle(handle))?;
        let mut slot = lock.lock().unwrap_or_else(PoisonError::into_inner);
        let is_its_own = slot.handle == handle;
        slot.object.take_if(|_| is_its_own).ok_or_else(|| self.bad_handle(handle))?;
        lock.clear_poison();
        drop(slot);
        self.free_slots.lock().unwrap_or_else(PoisonError::into_inner).push(index_of(handle));
        Ok(())
    }

    #[cold]
    fn bad_handle(&self, handle: u64) -> Failure {
        let problem = match handle >> KIND_SHIFT {
            _ if handle == 0 => "is 0",
            kind if kind == self.kind => "has been freed",
            _ => "is a handle of another kind",
        };
        Failure::new(LedgerStatus::BadHandle, format_args!("the {} {problem}", self.noun))
    }
}

#[inline]
fn index_of(handle: u64) -> usize {
    (handle % (1 << SLOT_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::Registry;
    use crate::status::{LedgerStatus, call};

    #[test]
    fn a_panic_stops_at_the_call_and_spoils_only_its_own_object() {
        let registry = Registry::new(1, "thing");
        let [first, second] = [1, 2].map(|number| registry.add(number));
        assert_eq!(call(|| registry.with(first, |_| panic!("a bug"))), LedgerStatus::Crashed);
        let statuses = |handles: [u64; 2]| handles.map(|handle| call(|| registry.with(handle, |_| Ok(()))));
        assert_eq!(statuses([first, second]), [LedgerStatus::Crashed, LedgerStatus::Ok]);

        assert_eq!(call(|| registry.remove(first)), LedgerStatus::Ok);
        assert_eq!(statuses([first, registry.add(3)]), [LedgerStatus::BadHandle, LedgerStatus::Ok]);
    }
}
