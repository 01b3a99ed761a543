//! Bringing a rig into service: writing its `rig.toml`, setting its places by hand, and checking it.

pub mod doctor;
mod error;
mod host;
pub mod init;
pub mod jog;
mod rig_file;

pub use error::CommissionError;
pub use host::{Attached, Host, Listing};
pub use rig_file::Template;

type Result<T> = std::result::Result<T, CommissionError>;
