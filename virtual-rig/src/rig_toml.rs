//! The rig.toml that a user would write after jogging the machine. It gives nothing else away.

use crate::Machine;
use crate::mechanics::{Frame, Linkage, Switches};

/// How far under the glass a user is told to set the floor.
const FLOOR_DEPTH_MM: f64 = 1.2;

/// `glass_z` is the machine Z of the glass at `centre`.
pub(crate) fn machine_table(machine: Machine, port: &str, glass_z: f64) -> String {
    let Frame { x_range, y_range, park, centre, switches, pen, linkage } = machine.frame();
    let stylus = match pen.map(|pen| pen.usage()) {
        Some((down, up, settle_ms)) => {
            format!("\n[machine.pen]\ndown = \"{down}\"\nup = \"{up}\"\nsettle_ms = {settle_ms}")
        }
        None => format!("floor = {:.1}", glass_z - FLOOR_DEPTH_MM),
    };
    let jointed = if linkage == Linkage::Delta { "jointed = true\n" } else { "" };
    format!(
        "[machine]\nkind = \"{}\"\nport = {}\nbaud = {}\nhoming = {}\n{jointed}\
         x_range = {x_range:?}\ny_range = {y_range:?}\npark = {park:?}\ncentre = {centre:?}\n{stylus}\n",
        machine.kind(),
        quoted(port),
        machine.port().baud,
        !matches!(switches, Switches::None),
    )
}

pub(crate) fn camera_and_phone_tables(camera_source: &str, os: &str, navigation: &str) -> String {
    let source = quoted(camera_source);
    format!("[camera]\nsource = {source}\n\n[phone]\nos = \"{os}\"\nnavigation = \"{navigation}\"\n")
}

/// JSON's escapes are all valid in a TOML string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
