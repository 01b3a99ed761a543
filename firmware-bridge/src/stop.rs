//! The stop button.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A latch that any thread can set to halt the machine and lift the stylus. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Latches the stop. The gate then refuses everything but lifting and parking.
    pub fn trigger(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether the stop is latched.
    pub fn is_triggered(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Allows motion again.
    pub fn clear(&self) {
        self.0.store(false, Ordering::SeqCst);
    }
}
