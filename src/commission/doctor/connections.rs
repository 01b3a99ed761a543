//! Checks of how the machine and the camera are plugged in.

use std::path::Path;

use firmware_bridge::{Abilities, ArmError};

use super::{Check, Topic};
use crate::commission::Host;
use crate::rig::RigError;

const HIGH_SPEED_MBIT_S: f64 = 480.0;

pub fn working_link(abilities: &Abilities) -> Check {
    let (firmware, speed) = (&abilities.firmware, abilities.top_speed_mm_s);
    Topic::Link.passed(format!("{firmware}, up to {speed:.0} mm/s")).warn_if(
        !abilities.double_tap,
        "This machine is too slow for a double tap. If flows need one, raise its Z speed and acceleration, or \
         shorten a pen's `settle_ms`",
    )
}

/// Looks on the host for a sharper cause than the error gives.
pub fn broken_link(error: &RigError, host: Option<&Host>) -> Check {
    let remedy = host.and_then(|host| match error {
        RigError::Arm(ArmError::PortForbidden { port }) => {
            let group = host.group_of(Path::new(port)).filter(|group| group != "root")?;
            Some(format!("Run `sudo usermod -aG {group} $USER`, then log out and in again"))
        }
        RigError::Arm(ArmError::PortMissing { .. }) => {
            let listing = host.list();
            let others: Vec<_> = listing.ports.iter().map(ToString::to_string).collect();
            let moved = format!(
                "Use the same USB socket as before, or set `machine.port` to one of: {}",
                others.join("; ")
            );
            listing.hint.map(String::from).or((!others.is_empty()).then_some(moved))
        }
        _ => None,
    });
    let check = Topic::Link.failed(error);
    Check { remedy: remedy.or(check.remedy), ..check }
}

pub fn usb_bandwidth(source: &str, host: Option<&Host>) -> Check {
    let cameras = host.map(|host| host.list().cameras).unwrap_or_default();
    let camera = cameras.iter().find(|camera| camera.is_at(source));
    let Some((bus, speed)) = camera.and_then(|camera| camera.bus.zip(camera.speed_mbit_s)) else {
        return Topic::UsbBandwidth.skipped("the camera is not on USB");
    };
    let others = cameras.iter().filter(|camera| camera.bus == Some(bus)).count() - 1;
    Topic::UsbBandwidth
        .passed(format!("{speed} Mbit/s on bus {bus}; other cameras on it: {others}"))
        .fail_if(speed < HIGH_SPEED_MBIT_S, "That is USB 1 speed. Plug the camera straight into the computer, with a sound cable")
        .warn_if(
            others > 0 && speed <= HIGH_SPEED_MBIT_S,
            "Two cameras may not fit on one USB 2 bus. If both run at once, move one to another bus; `lsusb -t` shows them",
        )
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;
    use crate::commission::doctor::Status;
    use crate::commission::host::tests::FakeHost;

    #[test]
    fn a_forbidden_port_names_the_group_that_owns_it() {
        let fake = FakeHost::new();
        fake.plug("1-2", "1a86", "12", &["ttyUSB0"]);
        let node = fake.path("dev/ttyUSB0");
        let error = ArmError::PortForbidden { port: node.display().to_string() }.into();
        let remedy = || broken_link(&error, Some(&fake.host())).remedy.unwrap();
        assert!(remedy().contains("-aG dialout"));
        fake.write("etc/group", &format!("audio:x:64999:\nuucp:x:{}:", node.metadata().unwrap().gid()));
        assert!(remedy().contains("-aG uucp"));
    }

    #[test]
    fn a_missing_port_has_moved_or_been_taken_by_brltty() {
        let fake = FakeHost::new();
        let error = ArmError::PortMissing { port: "elsewhere".into() }.into();
        let remedy = || broken_link(&error, Some(&fake.host())).remedy.unwrap();
        fake.plug("1-2", "2341", "12", &["ttyACM0"]);
        assert!(remedy().contains("usb-1-2-0"));
        fake.plug("1-3", "1a86", "12", &[]);
        fake.write("usr/bin/brltty", "");
        assert!(remedy().contains("brltty is installed"));
    }

    #[test]
    fn a_slow_or_shared_bus_is_noticed() {
        let fake = FakeHost::new();
        let cameras = [("1-1", "480"), ("2-1", "480"), ("2-2", "480"), ("3-1", "12")];
        for (index, (socket, speed)) in cameras.into_iter().enumerate() {
            fake.plug(socket, "046d", speed, &[&format!("video{index}")]);
        }
        let status = |socket: &str| {
            let source = fake.path(&format!("dev/v4l/by-path/usb-{socket}-0"));
            usb_bandwidth(&source.to_string_lossy(), Some(&fake.host())).status
        };
        let expected = [Status::Passed, Status::Warning, Status::Failed, Status::Skipped];
        assert_eq!(["1-1", "2-1", "3-1", "9-9"].map(status), expected);
    }
}
