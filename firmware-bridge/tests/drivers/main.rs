//! The drivers and the gate, through their public interface.
//!
//! Every machine that the virtual rig offers runs the whole of `conformance` and `safety`.

mod bench;
mod conformance;
mod limits;
mod noise;
mod recordings;
mod safety;
mod script;
mod serial_port;
mod settings;
mod timing;
mod traps;
