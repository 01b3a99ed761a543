//! The real serial link, on pseudo-terminals.

use std::io::{Read, Write};

use firmware_bridge::{ArmError, Link, SerialLink};
use serialport::{SerialPort, TTYPort};

use crate::bench::ms;

/// The controller's end of a new pseudo-terminal, and the path of the host's.
fn pseudo_terminal() -> (TTYPort, String) {
    let (controller, host) = TTYPort::pair().unwrap();
    (controller, host.name().unwrap())
}

#[test]
fn bytes_pass_both_ways_and_silence_reads_as_zero() {
    let (mut controller, path) = pseudo_terminal();
    let mut link = SerialLink::open_port(&path, 115_200).unwrap();
    let mut buffer = [0; 8];
    assert_eq!(link.read(&mut buffer, ms(0)).unwrap(), 0);

    link.write(b"?").unwrap();
    controller.set_timeout(ms(10_000)).unwrap();
    controller.read_exact(&mut buffer[..1]).unwrap();
    controller.write_all(&buffer[..1]).unwrap();
    assert_eq!((link.read(&mut buffer[1..], ms(10_000)).unwrap(), buffer[1]), (1, b'?'));
}

#[test]
fn a_vanished_controller_is_an_error_and_not_silence() {
    let (controller, path) = pseudo_terminal();
    let mut link = SerialLink::open_port(&path, 115_200).unwrap();
    drop(controller);
    assert!(link.read(&mut [0; 8], ms(10_000)).is_err());
}

#[test]
fn each_way_that_a_port_fails_to_open_is_told_apart() {
    let (_controller, path) = pseudo_terminal();
    let _first = SerialLink::open_port(&path, 115_200).unwrap();
    assert!(matches!(SerialLink::open_port(&path, 115_200), Err(ArmError::PortBusy { .. })));

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("port");
    let open = || SerialLink::open_port(file.to_str().unwrap(), 115_200);
    assert!(matches!(open(), Err(ArmError::PortMissing { .. })));
    std::fs::write(&file, "").unwrap();
    assert!(matches!(open(), Err(ArmError::PortUnusable { .. })));
}
