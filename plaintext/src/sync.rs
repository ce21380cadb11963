use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: no value behind these locks is ever left half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
