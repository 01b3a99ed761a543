//! The system's own interface, written once and themed for both shells.

pub mod bars;
pub mod dialogs;
pub mod icons;
pub mod keyboard;
pub mod launcher;
pub mod notes;
pub mod screens;

use super::Shell;

const INK: &str = "#1b1b1f";
const FAINT_INK: &str = "#6e6e76";
const WHITE: &str = "#fff";

fn accent(shell: Shell) -> &'static str {
    shell.pick("#007aff", "#0b57d0")
}
