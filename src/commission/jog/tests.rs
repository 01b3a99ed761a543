use std::fs;

use tempfile::TempDir;
use virtual_rig::{AppSource, Machine, RigSpec};

use super::*;
use crate::commission::CommissionError;
use crate::simulated::{Computing, Simulation};

/// A virtual rig whose file, like a new one, has no floor.
struct Bench {
    simulation: Simulation,
    folder: TempDir,
    /// The height of the glass at the centre, from the floor that was taken out.
    glass_z: f64,
}

impl Bench {
    fn new(machine: Machine) -> Self {
        let spec = RigSpec { machine, ..RigSpec::reference(AppSource::None, 1) };
        let simulation = Simulation::start(spec, Computing::Fixed).unwrap();
        let (folder, text) = (tempfile::tempdir().unwrap(), simulation.rig_toml());
        let path = folder.path().join("rig.toml");
        let floor = RigConfig::parse(&text, &path).unwrap().machine.floor;
        fs::write(path, text.replace("floor =", "# floor =")).unwrap();
        Self { simulation, folder, glass_z: floor.unwrap_or_default() + FLOOR_DEPTH_MM }
    }

    fn config(&self) -> RigConfig {
        RigConfig::load(&self.folder.path().join("rig.toml")).unwrap()
    }

    fn jog(&self) -> Jog {
        Jog::connect(self.config(), self.simulation.link(), self.simulation.clock(), Stop::default()).unwrap()
    }

    fn lower_to_glass(&self, jog: &mut Jog) {
        obey(jog, &["go centre"]);
        while jog.position().z > self.glass_z + 0.05 {
            obey(jog, &[&format!("z {}", (self.glass_z - jog.position().z).max(-1.0))]);
        }
    }

    fn true_tip(&self) -> ArmPoint {
        self.simulation.with_rig(|rig| rig.robot().arm_at(rig.now()).tip_mm.into())
    }

    fn assert_unharmed(&self) {
        let stylus = self.simulation.with_rig(|rig| rig.truth().stylus);
        assert!(stylus.stylus_lifted && !stylus.dragged && !stylus.glass_damaged, "{stylus:?}");
    }
}

fn obey(jog: &mut Jog, lines: &[&str]) {
    for line in lines {
        jog.obey(line.parse().unwrap()).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}

fn refusal(jog: &mut Jog, line: &str) -> Refusal {
    let before = jog.position();
    let Err(CommissionError::Refused(refusal)) = jog.obey(line.parse().unwrap()) else {
        panic!("{line} was obeyed")
    };
    assert_eq!(jog.position(), before);
    refusal
}

#[test]
fn places_mean_the_same_after_reconnecting_with_or_without_homing() {
    for machine in [Machine::Grbl, Machine::GrblHoming, Machine::Marlin, Machine::Dobot] {
        let bench = Bench::new(machine);
        let mut jog = bench.jog();
        bench.lower_to_glass(&mut jog);
        obey(&mut jog, &["set floor", "x 3", "set centre"]);
        let centre = bench.true_tip();
        obey(&mut jog, &["y 100", "z 1", "set park"]);
        let park = bench.true_tip();
        obey(&mut jog, &["go centre"]);
        // As after an error or Ctrl-C.
        drop(jog);
        assert!(bench.true_tip().distance(park) < 0.3, "{machine:?}");
        assert!((bench.config().machine.floor.unwrap() - (bench.glass_z - 1.2)).abs() < 0.06);

        let mut jog = bench.jog();
        // Homing may end above the park height, which going to the centre would keep.
        obey(&mut jog, &["go park", "go centre", "z -1"]);
        assert!(bench.true_tip().distance(centre) < 0.3, "{machine:?}");
        jog.finish().unwrap();
        bench.assert_unharmed();
    }
}

#[test]
fn moves_that_could_harm_the_phone_are_refused() {
    let bench = Bench::new(Machine::Grbl);
    let mut jog = bench.jog();
    assert_eq!(refusal(&mut jog, "z -5"), Refusal::LongStep);
    assert_eq!(refusal(&mut jog, "set floor"), Refusal::AwayFromCentre);
    assert_eq!(refusal(&mut jog, "dab"), Refusal::NotAPen);
    assert!(matches!(refusal(&mut jog, "x 900"), Refusal::OutOfReach(_)));
    bench.lower_to_glass(&mut jog);
    obey(&mut jog, &["set floor"]);
    bench.lower_to_glass(&mut jog);
    assert_eq!(refusal(&mut jog, "x 5"), Refusal::WouldDrag);
    assert_eq!(refusal(&mut jog, "set park"), Refusal::ParkTooLow);
    obey(&mut jog, &["z -1"]);
    assert_eq!(refusal(&mut jog, "z -1"), Refusal::BelowFloor);
    jog.finish().unwrap();
    bench.assert_unharmed();
}

#[test]
fn a_park_position_too_near_the_glass_is_raised_with_the_floor() {
    let bench = Bench::new(Machine::Grbl);
    let mut jog = bench.jog();
    obey(&mut jog, &["z -1", "z -1", "z -1", "set park"]);
    bench.lower_to_glass(&mut jog);
    obey(&mut jog, &["set floor"]);
    assert!((jog.finish().unwrap().park.z - bench.glass_z - 5.0).abs() < 0.06);
}

#[test]
fn a_pen_dabs_and_has_no_height() {
    let bench = Bench::new(Machine::GrblPen);
    let mut jog = bench.jog();
    obey(&mut jog, &["go centre", "dab"]);
    assert_eq!(refusal(&mut jog, "z -1"), Refusal::PenHasNoHeight);
    assert_eq!(refusal(&mut jog, "set floor"), Refusal::PenHasNoHeight);
    jog.finish().unwrap();
    assert_eq!(bench.simulation.with_rig(|rig| rig.truth().stylus.touches.len()), 1);
    bench.assert_unharmed();
}
