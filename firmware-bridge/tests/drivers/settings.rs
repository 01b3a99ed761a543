//! The `[machine]` table of rig.toml.

use firmware_bridge::{ArmError, MachineKind};

use crate::bench::machine_table;

const PLOTTER: &str = r#"
[machine]
kind = "grbl"
port = "plotter"
x_range = [0, 200]
y_range = [0, 200]
park = [0, 0, 0]
centre = [100, 100]
"#;

fn faulty_key(rig_toml: &str) -> Option<&'static str> {
    match machine_table(rig_toml).unwrap().validate() {
        Err(ArmError::Settings { key, .. }) => Some(key),
        _ => None,
    }
}

fn with_pen(down: &str) -> String {
    format!("{PLOTTER}[machine.pen]\ndown = {down:?}\nup = \"M5\"\nsettle_ms = 150")
}

#[test]
fn every_example_in_the_hardware_docs_is_valid_and_every_kind_has_one() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../hardware-docs/machines");
    let mut kinds = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "toml") {
            let settings = machine_table(&std::fs::read_to_string(&path).unwrap()).unwrap();
            settings.validate().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            kinds.push(settings.kind);
        }
    }
    assert!(MachineKind::ALL.iter().all(|kind| kinds.contains(kind)), "{kinds:?}");
}

#[test]
fn a_misspelt_key_is_an_error() {
    assert!(machine_table(&format!("{PLOTTER}flor = -6")).unwrap_err().to_string().contains("flor"));
}

#[test]
fn senseless_values_name_their_key() {
    assert_eq!(faulty_key(PLOTTER), None);
    for (good, bad, key) in [
        ("\"plotter\"", "\"\"", "port"),
        ("x_range = [0, 200]", "x_range = [200, 0]", "x_range"),
        ("y_range = [0, 200]", "y_range = [0, inf]", "y_range"),
        ("[0, 0, 0]", "[-1, 0, 0]", "park"),
        ("[0, 0, 0]", "[0, 0, nan]", "park"),
        ("[100, 100]", "[100, 300]", "centre"),
        ("centre", "floor = 1\ncentre", "floor"),
        ("centre", "baud = 0\ncentre", "baud"),
        ("centre", "joints = {}\ncentre", "joints"),
    ] {
        assert_eq!(faulty_key(&PLOTTER.replace(good, bad)), Some(key), "{bad}");
    }
}

#[test]
fn a_pen_line_can_only_work_the_pen() {
    for good in ["M3 S90", "M8", "M280 P0 S30", "G0 Z-1", "G1Z-0.5F500"] {
        assert_eq!(faulty_key(&with_pen(good)), None, "{good}");
    }
    for bad in
        ["", "m3", "M3 S90\nG0 X9", "M3 (why?)", "$110=5", "G10 L20 P1 Z0", "G91", "G0 X5", "M500", "M3 Sé"]
    {
        assert_eq!(faulty_key(&with_pen(bad)), Some("pen.down"), "{bad}");
    }
}
