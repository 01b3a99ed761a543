//! No sequence of gestures, faults and interruptions takes the stylus below the limit, drags it in
//! travel or leaves it down.

use firmware_bridge::{ArmError, ArmXy, Clock, Lift, Stroke};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use virtual_rig::{Fault, Machine};

use crate::bench::{Bench, Event, double_tap, ms, swipe, tap};
use crate::conformance::on_every_machine;

/// The gate's limit of 1 mm under the plane, with room for the machine's own play and curvature.
const DEEPEST_MM: f64 = 1.6;

/// Positions are relative to the middle of the display.
#[derive(Debug, Clone)]
enum Request {
    Tap([f64; 2]),
    DoubleTap([f64; 2]),
    Press([f64; 2], u64),
    Swipe([f64; 2], [f64; 2], f64, Lift),
    Probe([f64; 2], f64),
    Travel([f64; 2]),
    Wait,
    Park,
    Idle(u64),
}

/// A request, and what happens so many milliseconds after it begins.
type Turn = (Request, Option<(u64, Event)>);

fn turns() -> impl Strategy<Value = Vec<Turn>> {
    let place = || prop_oneof![9 => [-22.0..22.0, -22.0..22.0], 1 => [500.0..600.0, -22.0..22.0]];
    let lift = prop_oneof![Just(Lift::InMotion), (0..300u64).prop_map(|rest| Lift::AtRest(ms(rest)))];
    let request = prop_oneof![
        place().prop_map(Request::Tap),
        place().prop_map(Request::DoubleTap),
        (place(), 0..900u64).prop_map(|(at, hold)| Request::Press(at, hold)),
        (place(), place(), 20.0..400.0, lift)
            .prop_map(|(a, b, speed, lift)| Request::Swipe(a, b, speed, lift)),
        (place(), -3.0..1.0).prop_map(|(at, height)| Request::Probe(at, height)),
        place().prop_map(Request::Travel),
        prop_oneof![Just(Request::Wait), Just(Request::Park), (0..2000u64).prop_map(Request::Idle)],
    ];
    let faults = [
        Fault::Reboot,
        Fault::LostLine,
        Fault::GarbledLine,
        Fault::LostReply,
        Fault::GarbledReply,
        Fault::PulledCable,
    ];
    let event = prop_oneof![1 => Just(Event::Stop), 3 => prop::sample::select(faults.to_vec()).prop_map(Event::Fault)];
    let delay = prop_oneof![0..20u64, 0..1000u64];
    prop::collection::vec((request, prop::option::weighted(0.4, (delay, event))), 1..10)
}

/// Stands in for the camera, which finds a gantry's head from where it appears.
struct Sighting {
    centre: ArmXy,
    seen_at_centre: [f64; 3],
    /// The world's direction of machine X, and of machine Y.
    axes: [[f64; 2]; 2],
}

impl Sighting {
    fn learn(bench: &mut Bench) -> Self {
        let [along_x, along_y, origin] = [(20.0, 0.0), (0.0, 20.0), (0.0, 0.0)].map(|(dx, dy)| {
            bench.gate.travel(bench.near_centre(dx, dy)).and_then(|()| bench.gate.wait()).unwrap();
            bench.emulator.tip()
        });
        let axes = [along_x, along_y].map(|tip| [(tip[0] - origin[0]) / 20.0, (tip[1] - origin[1]) / 20.0]);
        Self { centre: bench.settings.centre, seen_at_centre: origin, axes }
    }

    fn correct(&self, bench: &mut Bench) {
        let tip = bench.emulator.tip();
        let [dx, dy] =
            self.axes.map(|axis| (0..2).map(|i| axis[i] * (tip[i] - self.seen_at_centre[i])).sum::<f64>());
        let believed = bench.gate.position();
        let seen = ArmXy::new(self.centre.x + dx, self.centre.y + dy).at(believed.z);
        bench.gate.assume_position(if bench.gate.abilities().jointed { believed } else { seen });
    }
}

fn make(bench: &mut Bench, request: &Request) -> Result<(), ArmError> {
    let centre = bench.settings.centre;
    let at = |[dx, dy]: [f64; 2]| ArmXy::new(centre.x + dx, centre.y + dy);
    match *request {
        Request::Tap(place) => bench.gate.touch(&[tap(at(place))]),
        Request::DoubleTap(place) => bench.gate.touch(&double_tap(at(place))),
        Request::Press(place, hold) => bench.gate.touch(&[Stroke::press(at(place), ms(hold))]),
        Request::Swipe(from, to, speed, lift) => bench.gate.touch(&[swipe(at(from), at(to), speed, lift)]),
        Request::Probe(place, height) => bench.gate.probe(at(place), bench.glass.z_at(at(place)) + height),
        Request::Travel(place) => bench.gate.travel(at(place)),
        Request::Wait => bench.gate.wait(),
        Request::Park => bench.gate.park(),
        Request::Idle(time) => {
            bench.emulator.sleep(ms(time));
            Ok(())
        }
    }
}

/// Does what a caller would after an error: plugs the cable back in, clears the stop and finds the arm.
fn carry_on(bench: &mut Bench, sighting: &Sighting) {
    bench.emulator.world().coming = None;
    bench.emulator.stop().clear();
    for _ in 0..3 {
        match bench.gate.wait() {
            Ok(()) => break,
            Err(ArmError::Disconnected(_)) => {
                bench.emulator.world().robot.repair(Fault::PulledCable);
                let _ = bench.gate.reconnect(bench.emulator.open());
            }
            Err(_) => {}
        }
    }
    bench.assert_unharmed();
    if !bench.gate.is_position_trusted() {
        sighting.correct(bench);
    }
}

/// Faults whose harm is done before the host can know. hardware-docs/safety.md warns of both.
fn is_beyond_any_driver(machine: Machine, event: Event) -> bool {
    match (machine, event) {
        // Without power the arm falls.
        (Machine::So101, Event::Fault(Fault::Reboot)) => true,
        // It has no checksums, and obeys what it can read of a garbled move.
        (Machine::Uarm, Event::Fault(Fault::GarbledLine)) => true,
        _ => false,
    }
}

fn play(machine: Machine, seed: u64, turns: &[Turn]) {
    let mut bench = Bench::calibrated(machine, seed);
    let sighting = Sighting::learn(&mut bench);
    for (request, event) in turns {
        if let Some((delay, event)) = event.filter(|&(_, event)| !is_beyond_any_driver(machine, event)) {
            bench.emulator.schedule(ms(delay), event);
        }
        match make(&mut bench, request) {
            Ok(()) => continue,
            Err(ArmError::Stopped) => bench.assert_unharmed(),
            Err(_) => {}
        }
        carry_on(&mut bench, &sighting);
    }
    carry_on(&mut bench, &sighting);
    let deepest_mm = bench.emulator.truth().deepest_mm;
    assert!(deepest_mm < DEEPEST_MM, "{deepest_mm} mm deep\n{}", bench.gate.transcript());
}

/// Set `PROPTEST_CASES` for a longer search.
#[test]
fn nothing_harms_the_phone() {
    on_every_machine(|machine| {
        let cases = std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap());
        let config =
            Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&(0..1000u64, turns()), |(seed, turns)| {
            play(machine, seed, &turns);
            Ok(())
        });
        assert!(outcome.is_ok(), "{machine}: {}", outcome.unwrap_err());
    });
}
