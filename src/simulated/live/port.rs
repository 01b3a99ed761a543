//! A pseudo-terminal that stands in for a USB serial port. Its path stays the same while cables come and go.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{FromRawFd, IntoRawFd};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;
use rustix::io::Errno;
use serialport::{SerialPort, TTYPort};
use tempfile::TempDir;
use virtual_rig::Robot;

/// The most taken from a client in a millisecond: more than the fastest line carries.
const CHUNK_BYTES: usize = 512;

pub(super) struct Port {
    /// A link to the terminal's device, like those under /dev/serial.
    path: PathBuf,
    /// The controller's end. There is none while the cable is out.
    master: Option<File>,
    has_client: bool,
    _folder: TempDir,
}

impl Port {
    pub fn create() -> io::Result<Self> {
        let folder = TempDir::with_prefix("taprig-virtual-rig-")?;
        let mut port =
            Self { path: folder.path().join("port"), master: None, has_client: false, _folder: folder };
        port.plug_in()?;
        Ok(port)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has_client(&self) -> bool {
        self.has_client
    }

    /// Moves bytes both ways without waiting, and notices clients and the cable coming and going.
    pub fn serve(&mut self, robot: &mut Robot) -> io::Result<()> {
        let master = match (&mut self.master, robot.is_plugged_in()) {
            (Some(master), true) => master,
            (Some(_), false) => return self.unplug(),
            (None, true) => return self.plug_in(),
            (None, false) => return Ok(()),
        };
        let mut buffer = [0; CHUNK_BYTES];
        // A client that writes faster than the line carries is made to wait.
        let line_is_full = robot.backlog() > CHUNK_BYTES;
        let Some(count) = (if line_is_full { Some(0) } else { read_from_client(master, &mut buffer) }) else {
            return if std::mem::take(&mut self.has_client) {
                self.recover_from_exclusive_client()
            } else {
                Ok(())
            };
        };
        if !std::mem::replace(&mut self.has_client, true) {
            robot.open_port()?;
        }
        robot.write(&buffer[..count])?;
        let count = robot.read(&mut buffer)?;
        // What a client does not read in time is lost, as it is on a real port.
        let _ = master.write(&buffer[..count]);
        Ok(())
    }

    fn plug_in(&mut self) -> io::Result<()> {
        let (master, device) = TTYPort::pair()?;
        // SAFETY: `into_raw_fd` gives up the only owner of an open descriptor.
        let master = unsafe { File::from_raw_fd(master.into_raw_fd()) };
        rustix::io::ioctl_fionbio(&master, true)?;
        // A browser that inherited this end would keep the terminal alive after its cable was pulled.
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC)?;
        symlink(device.name().unwrap_or_default(), &self.path)?;
        self.master = Some(master);
        Ok(())
    }

    fn unplug(&mut self) -> io::Result<()> {
        self.master = None;
        self.has_client = false;
        fs::remove_file(&self.path)
    }

    /// Unlike a real port, a pseudo-terminal stays locked after a client that held it exclusively is killed.
    fn recover_from_exclusive_client(&mut self) -> io::Result<()> {
        let opened =
            OpenOptions::new().read(true).custom_flags(OFlags::NOCTTY.bits() as i32).open(&self.path);
        let locked = opened.is_err_and(|error| Errno::from_io_error(&error) == Some(Errno::BUSY));
        // A new client may be the one that holds it.
        let unused = |master: &File| {
            let mut watched = [PollFd::new(master, PollFlags::empty())];
            poll(&mut watched, Some(&Timespec::default())).is_ok()
                && watched[0].revents().contains(PollFlags::HUP)
        };
        if locked && self.master.as_ref().is_some_and(unused) {
            self.unplug().and_then(|()| self.plug_in())
        } else {
            Ok(())
        }
    }
}

/// How many bytes were read, or None if no client has the port open.
fn read_from_client(master: &mut File, buffer: &mut [u8]) -> Option<usize> {
    match master.read(buffer) {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Some(0),
        Ok(0) | Err(_) => None,
        Ok(count) => Some(count),
    }
}
