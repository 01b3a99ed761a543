//! What is plugged into this computer, read from `/dev` and `/sys`. No device is opened.

use std::fmt;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// USB vendors of the serial chips that brltty's rules take for braille displays: WCH, Silicon Labs, FTDI.
const SERIAL_CHIP_VENDORS: [&str; 3] = ["1a86", "10c4", "0403"];
const BRLTTY_PROGRAMS: [&str; 3] = ["usr/bin/brltty", "usr/sbin/brltty", "sbin/brltty"];

/// A computer's file system.
#[derive(Clone, Debug)]
pub struct Host {
    root: PathBuf,
}

/// A serial port or a camera.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attached {
    /// Names the USB socket where possible, as cheap boards have no serial number and are renumbered.
    pub path: PathBuf,
    /// The device node that it has at present.
    pub node: PathBuf,
    /// What it calls itself.
    pub product: Option<String>,
    /// The number of its USB bus.
    pub bus: Option<u32>,
    /// The speed of its USB link.
    pub speed_mbit_s: Option<f64>,
}

/// Everything that could be part of a rig.
#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    /// USB serial ports.
    pub ports: Vec<Attached>,
    /// Cameras, without their metadata nodes.
    pub cameras: Vec<Attached>,
    /// Why a port may be missing, with the remedy.
    pub hint: Option<&'static str>,
}

impl Host {
    /// The computer whose `dev`, `sys` and `etc` are in `root`, which is `/` outside tests.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// Lists ports and cameras.
    pub fn list(&self) -> Listing {
        let is_port = |name: &str| ["ttyUSB", "ttyACM", "cu.usb"].iter().any(|start| name.starts_with(start));
        let is_camera = |name: &str| {
            let index = attribute(&self.root.join("sys/class/video4linux").join(name), "index");
            name.starts_with("video") && index.is_none_or(|index| index == "0")
        };
        Listing {
            ports: self.attached("tty", "dev/serial/by-path", is_port),
            cameras: self.attached("video4linux", "dev/v4l/by-path", is_camera),
            hint: self.brltty_has_a_port().then_some(
                "A USB serial chip is plugged in but has no port, and brltty is installed, which takes such \
                 chips for braille displays. Unless you use one, run `sudo apt remove brltty` and plug it in again",
            ),
        }
    }

    /// The name of the group that owns a device node.
    pub(super) fn group_of(&self, node: &Path) -> Option<String> {
        let id = fs::metadata(node).ok()?.gid().to_string();
        let groups = fs::read_to_string(self.root.join("etc/group")).ok()?;
        let line = groups.lines().find(|line| line.split(':').nth(2) == Some(&id))?;
        line.split(':').next().map(String::from)
    }

    fn attached(&self, class: &str, links: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Attached> {
        let links = entries(&self.root.join(links));
        let describe = |node: PathBuf| {
            let name = node.file_name()?.to_str().filter(|name| is_wanted(name))?;
            let device =
                fs::canonicalize(self.root.join("sys/class").join(class).join(name).join("device")).ok();
            let usb =
                device.iter().flat_map(|path| path.ancestors()).find(|path| path.join("idVendor").exists());
            let about = |name| attribute(usb?, name);
            Some(Attached {
                path: links.iter().find(|link| is_same_file(link, &node)).unwrap_or(&node).clone(),
                product: about("product"),
                bus: about("busnum").and_then(|number| number.parse().ok()),
                speed_mbit_s: about("speed").and_then(|speed| speed.parse().ok()),
                node,
            })
        };
        entries(&self.root.join("dev")).into_iter().filter_map(describe).collect()
    }

    fn brltty_has_a_port(&self) -> bool {
        let is_tty =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("tty"));
        let lacks_port = |device: &PathBuf| {
            let is_interface = |path: &PathBuf| path.join("bInterfaceClass").exists();
            let mut interfaces = entries(device).into_iter().filter(is_interface);
            attribute(device, "idVendor").is_some_and(|vendor| SERIAL_CHIP_VENDORS.contains(&vendor.as_str()))
                && !interfaces.any(|interface| entries(&interface).iter().any(is_tty))
        };
        BRLTTY_PROGRAMS.iter().any(|program| self.root.join(program).exists())
            && entries(&self.root.join("sys/bus/usb/devices")).iter().any(lacks_port)
    }
}

impl Attached {
    /// Whether `path` leads to this device.
    pub(super) fn is_at(&self, path: &str) -> bool {
        is_same_file(Path::new(path), &self.node)
    }
}

impl fmt::Display for Attached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = self.node.file_name().unwrap_or_default().display();
        write!(f, "{}  ({}, now {node})", self.path.display(), self.product.as_deref().unwrap_or("no name"))
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let section = |title: &str, devices: &[Attached]| {
            let lines: String = devices.iter().map(|device| format!("\n  {device}")).collect();
            format!("{title}:{}", if devices.is_empty() { " none" } else { &lines })
        };
        write!(f, "{}\n{}", section("Serial ports", &self.ports), section("Cameras", &self.cameras))?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n{hint}"))
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// Sorted, and empty for a folder that cannot be read.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A device chooses its own name, so control characters are dropped before it reaches a terminal.
fn attribute(folder: &Path, name: &str) -> Option<String> {
    Some(fs::read_to_string(folder.join(name)).ok()?.replace(char::is_control, ""))
}

#[cfg(test)]
pub(super) mod tests {
    use std::os::unix::fs::symlink;

    use tempfile::TempDir;

    use super::*;

    /// A file system laid out as Linux and udev lay out theirs.
    pub struct FakeHost(TempDir);

    impl FakeHost {
        pub fn new() -> Self {
            Self(tempfile::tempdir().unwrap())
        }

        pub fn host(&self) -> Host {
            Host::at(self.0.path())
        }

        /// Makes the folders above `path`.
        pub fn path(&self, path: &str) -> PathBuf {
            let path = self.0.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            path
        }

        pub fn write(&self, path: &str, text: &str) {
            fs::write(self.path(path), format!("{text}\n")).unwrap();
        }

        /// Plugs a device with the given nodes into a socket such as `1-2`.
        pub fn plug(&self, socket: &str, vendor: &str, speed: &str, nodes: &[&str]) {
            let device = format!("sys/devices/usb/{socket}");
            let interface = format!("{device}/{socket}:1.0");
            for (name, value) in
                [("idVendor", vendor), ("busnum", &socket[..1]), ("speed", speed), ("product", "Acme\u{7}")]
            {
                self.write(&format!("{device}/{name}"), value);
            }
            self.write(&format!("{interface}/bInterfaceClass"), "ff");
            symlink(self.path(&device), self.path(&format!("sys/bus/usb/devices/{socket}"))).unwrap();
            for (index, node) in nodes.iter().enumerate() {
                let (class, links) =
                    if node.starts_with("tty") { ("tty", "serial") } else { ("video4linux", "v4l") };
                self.write(&format!("dev/{node}"), "");
                self.write(&format!("{interface}/{node}"), "");
                self.write(&format!("sys/class/{class}/{node}/index"), &index.to_string());
                symlink(self.path(&interface), self.path(&format!("sys/class/{class}/{node}/device")))
                    .unwrap();
                let link = self.path(&format!("dev/{links}/by-path/usb-{socket}-{index}"));
                symlink(format!("../../{node}"), link).unwrap();
            }
        }
    }

    #[test]
    fn twin_boards_are_told_apart_by_socket_and_metadata_nodes_are_left_out() {
        let fake = FakeHost::new();
        fake.plug("1-4", "1a86", "12", &["ttyUSB0"]);
        fake.plug("1-2", "1a86", "12", &["ttyUSB1"]);
        fake.plug("2-1", "046d", "480", &["video2", "video3"]);
        fake.write("dev/ttyS0", "");
        let listing = fake.host().list();
        let paths: Vec<_> =
            listing.ports.iter().chain(&listing.cameras).map(|device| device.path.clone()).collect();
        let expected = ["serial/by-path/usb-1-4-0", "serial/by-path/usb-1-2-0", "v4l/by-path/usb-2-1-0"];
        assert_eq!(paths, expected.map(|link| fake.path(&format!("dev/{link}"))));
        assert_eq!((listing.cameras[0].bus, listing.cameras[0].speed_mbit_s), (Some(2), Some(480.0)));
        assert!(listing.to_string().contains("(Acme, now ttyUSB1)"), "{listing}");
    }

    #[test]
    fn brltty_is_blamed_only_when_it_is_installed_and_a_chip_lacks_its_port() {
        for (installed, nodes, blamed) in
            [(true, &[][..], true), (false, &[], false), (true, &["ttyUSB0"], false)]
        {
            let fake = FakeHost::new();
            fake.plug("1-2", "1a86", "12", nodes);
            if installed {
                fake.write("usr/bin/brltty", "");
            }
            assert_eq!(fake.host().list().to_string().contains("brltty"), blamed);
        }
    }
}
