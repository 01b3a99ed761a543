//! The byte stream to a controller.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use serialport::{ClearBuffer, SerialPort};

use crate::{ArmError, MachineSettings, Result};

/// A controller that takes no bytes for this long has gone.
const WRITE_TIMEOUT: Duration = Duration::from_secs(2);

/// A two-way byte stream: a serial port, or a simulated one.
pub trait Link: Send {
    /// Sends all of `bytes`.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Returns as soon as any bytes have arrived, with their count, or with 0 after `timeout`.
    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize>;
}

/// A real serial port, held exclusively.
pub struct SerialLink {
    port: Box<dyn SerialPort>,
}

impl SerialLink {
    /// Opens the machine's port. This reboots most Arduino-style boards.
    pub fn open(settings: &MachineSettings) -> Result<Self> {
        let mut link = Self::open_port(&settings.port, settings.baud())?;
        if let Some(level) = settings.dtr {
            // Pseudo-terminals have no such lines, which does no harm.
            let _ = link.port.write_data_terminal_ready(level);
            let _ = link.port.write_request_to_send(level);
        }
        Ok(link)
    }

    /// Opens a port whose machine is not known yet.
    pub fn open_port(path: &str, baud: u32) -> Result<Self> {
        let port = serialport::new(path, baud).open().map_err(|error| explain(path, error))?;
        // Replies to an earlier program would be taken for answers to this one.
        port.clear(ClearBuffer::Input).map_err(|error| explain(path, error))?;
        Ok(Self { port })
    }
}

fn explain(path: &str, error: serialport::Error) -> ArmError {
    let port = path.to_owned();
    match error.kind() {
        serialport::ErrorKind::Io(ErrorKind::NotFound) => ArmError::PortMissing { port },
        serialport::ErrorKind::Io(ErrorKind::PermissionDenied) => ArmError::PortForbidden { port },
        serialport::ErrorKind::NoDevice => ArmError::PortBusy { port },
        _ => ArmError::PortUnusable { port, reason: error.description },
    }
}

impl Link for SerialLink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.port.set_timeout(WRITE_TIMEOUT)?;
        self.port.write_all(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.port.set_timeout(timeout)?;
        match self.port.read(buffer) {
            // A port that is readable yet empty has lost its other end.
            Ok(0) => Err(io::Error::new(ErrorKind::UnexpectedEof, "the port closed")),
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => Ok(0),
            other => other,
        }
    }
}
