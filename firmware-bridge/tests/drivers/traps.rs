//! Troubles that only some machines have.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use firmware_bridge::{ArmError, ArmXy, Clock, Gate, Link, MachineSettings};
use virtual_rig::{Fault, Machine};

use crate::bench::{Bench, Emulator, Event, ms, tap};

fn connect(emulator: &Emulator, link: Box<dyn Link>, settings: &MachineSettings) -> Result<Gate, ArmError> {
    Gate::connect(link, Arc::new(emulator.clone()), emulator.stop(), settings)
}

#[test]
fn a_target_within_the_ranges_but_out_of_reach_is_an_error_and_no_touch() {
    use Machine::{DexArm, Dobot, GrblHal, GrblHoming, Marlin, So101, Uarm};
    for machine in [GrblHoming, GrblHal, Marlin, DexArm, Dobot, Uarm, So101] {
        let emulator = Emulator::new(machine, 1);
        let settings = MachineSettings { x_range: [-900.0, 900.0], ..emulator.settings() };
        let mut gate = connect(&emulator, emulator.open(), &settings).unwrap();
        gate.assume_position(gate.position());
        let far = ArmXy::new(600.0, settings.centre.y);
        let outcome = gate.probe(far, settings.floor.unwrap()).and_then(|()| gate.wait());
        assert!(outcome.is_err_and(|error| error.to_string().contains("x_range")), "{machine}");
        gate.park().unwrap_or_else(|error| panic!("{machine}: {error}"));
        assert_eq!(emulator.truth().touches, [], "{machine}");
    }
}

#[test]
fn a_reboot_in_mid_press_lifts_and_errs_away_from_the_glass() {
    for machine in [Machine::Grbl, Machine::Marlin] {
        for delay in [20, 150, 400] {
            let mut bench = Bench::calibrated(machine, 2);
            let press = [firmware_bridge::Stroke::press(bench.settings.centre, ms(1000))];
            bench.emulator.schedule(ms(delay), Event::Fault(Fault::Reboot));
            let outcome = bench.gate.touch(&press).and_then(|()| bench.gate.wait());
            assert!(matches!(outcome, Err(ArmError::Rebooted)), "{machine}: {outcome:?}");
            bench.gate.assume_position(bench.gate.position());
            bench.perform(&press);
            assert!(bench.emulator.truth().deepest_mm < 0.6);
            bench.assert_unharmed();
        }
    }
}

#[test]
fn a_head_that_cannot_home_is_at_the_same_height_run_after_run() {
    for machine in [Machine::Grbl, Machine::Tapster, Machine::Marlin] {
        let Bench { gate, emulator, settings, glass } = Bench::calibrated(machine, 3);
        assert!(!gate.abilities().knows_height, "{machine}");
        drop(gate);
        for _ in 0..3 {
            let mut gate = connect(&emulator, emulator.open(), &settings).unwrap();
            if !settings.homing {
                gate.assume_position(settings.centre.at(gate.position().z));
            }
            gate.set_glass(Some(glass));
            gate.touch(&[tap(settings.centre)]).and_then(|()| gate.wait()).unwrap();
            let depth_mm = emulator.truth().touches.last().unwrap().deepest_mm;
            assert!((depth_mm - gate.abilities().press_depth_mm).abs() < 0.25, "{machine}: {depth_mm}");
        }
        assert_eq!(emulator.truth().touches.len(), 3, "{machine}");
    }
}

#[test]
fn a_stop_interrupts_homing() {
    let emulator = Emulator::new(Machine::GrblHoming, 4);
    emulator.schedule(ms(1800), Event::Stop);
    let outcome = connect(&emulator, emulator.open(), &emulator.settings());
    assert!(matches!(outcome, Err(ArmError::Stopped)));
    emulator.sleep(ms(20));
    let tip = emulator.tip();
    emulator.sleep(ms(2000));
    assert_eq!(emulator.tip(), tip);
}

/// A servo bus adapter that echoes each request, in front of servos that may report faults.
struct EchoingAdapter {
    emulator: Emulator,
    unread: Vec<u8>,
    status: Arc<AtomicU8>,
}

impl Link for EchoingAdapter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unread.extend(bytes);
        self.emulator.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.unread.is_empty() {
            // Long enough for a whole reply, so that its status and checksum can be changed together.
            self.emulator.sleep(timeout.min(ms(3)));
            let count = self.emulator.read(buffer, Duration::ZERO)?;
            if let [0xFF, 0xFF, _, _, status, .., checksum] = &mut buffer[..count] {
                *status = self.status.load(Ordering::Relaxed);
                *checksum = checksum.wrapping_sub(*status);
            }
            return Ok(count);
        }
        buffer[..self.unread.len()].copy_from_slice(&self.unread);
        Ok(std::mem::take(&mut self.unread).len())
    }
}

#[test]
fn an_so101_works_through_an_echoing_adapter_and_reports_a_hot_servo() {
    let (emulator, status) = (Emulator::new(Machine::So101, 5), Arc::new(AtomicU8::new(0)));
    let adapter = EchoingAdapter { emulator: emulator.clone(), unread: Vec::new(), status: status.clone() };
    let mut gate = connect(&emulator, Box::new(adapter), &emulator.settings()).unwrap();
    gate.travel(emulator.settings().centre).and_then(|()| gate.wait()).unwrap();
    status.store(0x04, Ordering::Relaxed);
    assert!(gate.park().unwrap_err().to_string().contains("too hot"));
}
