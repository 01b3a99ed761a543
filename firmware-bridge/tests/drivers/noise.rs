//! No bytes from a controller panic or hang a driver.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use firmware_bridge::{Clock, Gate, GlassPlane, Lift, Link, identify};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::bench::{Emulator, double_tap, ms, swipe};
use crate::conformance::on_every_machine;

/// Several homings and recoveries, each running to its deadline, fit in this.
const LONGEST_SESSION: Duration = Duration::from_secs(900);

/// Pieces of every protocol, and numbers that would upset careless arithmetic.
const FRAGMENTS: [&[u8]; 30] = [
    b"ok\n",
    b"\n",
    b"error:",
    b"ALARM:1\n",
    b"Grbl 1.1h\n",
    b"<Idle|MPos:",
    b"<Run|WPos:1,2,3>\n",
    b"0,0,0>\n",
    b"$110=0\n",
    b"$122=-1\n",
    b"$11=9999999\n",
    b"$1=1e300\n",
    b"NaN",
    b"-9999999,",
    b"1e308",
    b"start\n",
    b"Resend: 4294967295\n",
    b"FIRMWARE_NAME:\n",
    b"echo: M203 X0 Z0.001\n",
    b"X:9999999 Y:0 Z:-9999999\n",
    b"Min: Max:",
    b"$1 ok ",
    b"$",
    b"@1\n",
    b"\xAA\xAA",
    b"\xAA\xAA\x02\x0A\x00\xF6",
    b"\xAA\xAA\x02\x14\x00\xEC",
    b"\xFF\xFF",
    b"\xFF\xFF\x01\x04\x00\xFF\xFF\xFC",
    b"\xFF\xFF\x01\x02\x00\xFC",
];

/// A working machine, into whose replies noise is mixed from some point on.
struct Noisy {
    emulator: Emulator,
    clean_reads: usize,
    noise: Vec<Vec<u8>>,
    /// Whether the noise goes round for ever, in place of the machine's replies.
    babbles: bool,
}

impl Link for Noisy {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.emulator.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.emulator.now() > LONGEST_SESSION {
            return Err(io::Error::other("the driver hangs"));
        }
        let count = self.emulator.read(buffer, timeout)?;
        if self.clean_reads > 0 {
            self.clean_reads -= usize::from(buffer[..count].contains(&b'\n') || !buffer[..count].is_ascii());
            return Ok(count);
        }
        let Some(noise) = self.noise.pop() else { return Ok(count) };
        let start = if self.babbles { 0 } else { count.min(buffer.len() - noise.len()) };
        buffer[start..][..noise.len()].copy_from_slice(&noise);
        let end = start + noise.len();
        if self.babbles {
            self.noise.insert(0, noise);
        }
        Ok(end)
    }
}

fn use_regardless(link: Noisy) {
    let emulator = link.emulator.clone();
    let settings = emulator.settings();
    let Ok(mut gate) = Gate::connect(Box::new(link), Arc::new(emulator.clone()), emulator.stop(), &settings)
    else {
        return;
    };
    gate.set_glass(Some(GlassPlane { z_at_origin: settings.park.z - 4.0, slope_x: 0.0, slope_y: 0.0 }));
    let fling = swipe(settings.centre, settings.park.xy(), 100.0, Lift::InMotion);
    for strokes in [&double_tap(settings.centre)[..], &[fling]] {
        gate.assume_position(gate.position());
        let _ = gate.touch(strokes).and_then(|()| gate.wait());
        assert!(gate.abilities().shortest_touch < Duration::from_secs(60) && gate.position().x.is_finite());
    }
}

#[test]
fn noise_neither_panics_nor_hangs_a_driver() {
    on_every_machine(|machine| {
        let fragment = prop::sample::select(FRAGMENTS.to_vec()).prop_map(<[u8]>::to_vec);
        let piece = prop_oneof![4 => fragment, 1 => prop::collection::vec(any::<u8>(), 1..700)];
        let cases = std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap());
        let config =
            Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
        let noises = (0..90usize, prop::collection::vec(piece, 1..30), prop::bool::weighted(0.2));
        let outcome = TestRunner::new(config).run(&noises, |(clean_reads, noise, babbles)| {
            let emulator = Emulator::new(machine, 1);
            drop(emulator.open());
            use_regardless(Noisy { emulator: emulator.clone(), clean_reads, noise, babbles });
            prop_assert!(emulator.now() < LONGEST_SESSION, "the driver hangs");
            Ok(())
        });
        assert!(outcome.is_ok(), "{machine}: {}", outcome.unwrap_err());
    });
}

#[test]
fn a_babbling_port_is_not_identified_and_does_not_hold_the_caller() {
    let emulator = Emulator::new(virtual_rig::Machine::Grbl, 1);
    let noise = vec![b"$GPGGA,123519,4807.038,N*47\r\n".to_vec()];
    let open =
        |_| {
            Ok(Box::new(Noisy {
                emulator: emulator.clone(),
                clean_reads: 0,
                noise: noise.clone(),
                babbles: true,
            }) as _)
        };
    let started = emulator.now();
    assert_eq!(identify(open, Arc::new(emulator.clone()), emulator.stop()).unwrap(), None);
    assert!(emulator.now() - started < ms(15_000));
}
