//! Turns Ctrl-C and its kin into a [`Stop`], so that the stylus is lifted before the process ends.

use std::{io, thread};

use firmware_bridge::Stop;
use tokio::signal::unix::{SignalKind, signal};

use super::Failure;

/// A stop that SIGINT, SIGTERM and SIGHUP trigger from now on.
pub fn stop_on_signals() -> Result<Stop, Failure> {
    let stop = Stop::default();
    listen(stop.clone()).map_err(|error| Failure::rig(format!("cannot listen for Ctrl-C: {error}")))?;
    Ok(stop)
}

fn listen(stop: Stop) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let (mut signals, stop) = (runtime.block_on(async { signal(kind) })?, stop.clone());
        runtime.spawn(async move {
            signals.recv().await;
            stop.trigger();
        });
    }
    thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    Ok(())
}
