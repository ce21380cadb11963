//! Whether the call that this thread runs has been cancelled.
//!
//! The toolbox keeps its folder and read options from call to call, so they cannot hold one call's
//! token. They ask the thread instead.

use std::cell::RefCell;
use std::ops::ControlFlow;

use plaintext::Progress;

thread_local! {
    static CHECK: RefCell<Option<Box<dyn Fn() -> bool>>> = const { RefCell::new(None) };
}

/// Runs `work`, during which [`is_requested`] asks `check`.
pub(super) fn watching<T>(check: impl Fn() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    CHECK.set(Some(Box::new(check)));
    let result = work();
    CHECK.set(None);
    result
}

pub(super) fn is_requested() -> bool {
    CHECK.with_borrow(|check| check.as_ref().is_some_and(|check| check()))
}

/// A progress callback. The calling thread takes part in every load, and its stop ends the others.
pub(super) fn stop_if_requested(_: Progress) -> ControlFlow<()> {
    if is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
