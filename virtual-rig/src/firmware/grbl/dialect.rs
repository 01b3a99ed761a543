//! How the members of the GRBL family differ in what they say and how much they hold.

use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    /// GRBL 1.1h.
    Grbl,
    /// GRBL 0.9i, on which the common servo fork is built.
    Legacy,
    Hal,
    FluidNc,
}

/// What an ESP32 and FluidNC print ahead of the banner. It includes bytes that are not text.
const ESP32_BOOT_NOISE: &[u8] = b"\x00\xfe\x1c\xe0ets Jul 29 2019 12:21:46\r\n\r\n\
    rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\nentry 0x400805e4\r\n\
    [MSG:INFO: FluidNC v3.9.1]\r\n[MSG:INFO: Configuration file:config.yaml]\r\n\
    [MSG:INFO: Axis count 3]\r\n[MSG:INFO: Kinematic system: Cartesian]\r\n";

impl Dialect {
    pub(super) fn boot_noise(self) -> &'static [u8] {
        if self == Self::FluidNc { ESP32_BOOT_NOISE } else { b"" }
    }

    pub(super) fn banner(self) -> &'static str {
        match self {
            Self::Grbl => "Grbl 1.1h ['$' for help]",
            Self::Legacy => "Grbl 0.9i ['$' for help]",
            Self::Hal => "GrblHAL 1.1f ['$' or '$HELP' for help]",
            Self::FluidNc => "Grbl 3.9 [FluidNC v3.9.1 (noradio) '$' for help]",
        }
    }

    /// The answer to `$I`.
    pub(super) fn build_info(self) -> &'static [&'static str] {
        match self {
            Self::Grbl => &["[VER:1.1h.20190830:]", "[OPT:V,15,128]"],
            Self::Legacy => &["[0.9i.20150620:]"],
            Self::Hal => &[
                "[VER:1.1f.20260817:]",
                "[OPT:VNML+,100,1024,3,0]",
                "[AXS:3:XYZ]",
                "[NEWOPT:ENUMS,RT+,TC,SED]",
                "[FIRMWARE:grblHAL]",
                "[SIGNALS:D]",
                "[NVS STORAGE:*EEPROM]",
                "[DRIVER:Simulator]",
                "[DRIVER VERSION:260324]",
            ],
            Self::FluidNc => &["[VER:3.9 FluidNC v3.9.1:]", "[OPT:PHS]", "[MSG: Machine: Stylus]"],
        }
    }

    pub(super) fn receive_bytes(self) -> usize {
        match self {
            Self::Grbl => 128,
            Self::Legacy => 127,
            Self::Hal => 1023,
            Self::FluidNc => 256,
        }
    }

    pub(super) fn planner_blocks(self) -> usize {
        match self {
            Self::Grbl | Self::FluidNc => 15,
            Self::Legacy => 17,
            Self::Hal => 100,
        }
    }

    /// The most characters in a line, without its spaces and comments.
    pub(super) fn line_length(self) -> usize {
        match self {
            Self::Grbl | Self::Legacy => 79,
            Self::Hal => 256,
            Self::FluidNc => 254,
        }
    }

    pub(super) fn crlf_is_one_line_end(self) -> bool {
        matches!(self, Self::Hal | Self::FluidNc)
    }

    /// How long `G4` really waits.
    pub(super) fn dwell(self, seconds: f64) -> Duration {
        let step_ms = if self == Self::FluidNc { 1.0 } else { 50.0 };
        Duration::from_millis(((seconds.min(1e6) * 1000.0 / step_ms - 1e-6).ceil() * step_ms) as u64)
    }

    /// How long the firmware is silent after announcing an alarm.
    pub(super) fn alarm_pause(self) -> Duration {
        Duration::from_millis(if self == Self::Hal { 100 } else { 500 })
    }

    pub(super) fn message(self, text: &str) -> String {
        if self == Self::Legacy { format!("[{text}]") } else { format!("[MSG:{text}]") }
    }

    pub(super) fn error(self, code: u8) -> String {
        match self {
            Self::Legacy => format!("error: {}", error_text(code)),
            Self::FluidNc => format!("error:{code}\r\n[MSG:ERR: {}]", error_text(code)),
            Self::Grbl | Self::Hal => format!("error:{code}"),
        }
    }

    pub(super) fn alarm(self, code: u8) -> String {
        match (self, code) {
            (Self::Legacy, 1 | 2) => "ALARM: Hard/soft limit".into(),
            (Self::Legacy, 3 | 6) => "ALARM: Abort during cycle".into(),
            (Self::Legacy, 4 | 5) => "ALARM: Probe fail".into(),
            (Self::Legacy, _) => "ALARM: Homing fail".into(),
            _ => format!("ALARM:{code}"),
        }
    }
}

fn error_text(code: u8) -> String {
    let text = match code {
        1 => "Expected command letter",
        2 => "Bad number format",
        3 => "Invalid statement",
        4 => "Value < 0",
        5 => "Setting disabled",
        8 => "Not idle",
        9 => "Alarm lock",
        10 => "Homing not enabled",
        11 => "Line overflow",
        20 => "Unsupported command",
        21 => "Modal group violation",
        22 => "Undefined feed rate",
        _ => return format!("Invalid gcode ID:{code}"),
    };
    text.into()
}
