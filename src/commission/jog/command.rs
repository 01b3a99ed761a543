//! What the user can ask for, as lines of text or as keys.

use std::str::FromStr;

use firmware_bridge::ArmPoint;

use super::Refusal;

/// The keys, for people.
pub const KEY_HELP: &str = "\
  arrows  move along X and Y     u, d  move up, down     +, -  change the step
  c  this is the centre          f  the tip just touches the glass: set the floor
  p  this is the park position   t  dab with a two-position pen
  C, P  go to the centre, park   q  park and quit";

/// The steps that keys make, in mm across and in height.
const STEPS_MM: [(f64, f64); 3] = [(0.5, 0.1), (2.0, 0.25), (10.0, 1.0)];

/// One request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Move by this many mm.
    Move(ArmPoint),
    /// Go over the centre, lifted.
    GoToCentre,
    /// Go to the park position.
    GoToPark,
    /// This is over the middle of the display.
    SetCentre,
    /// The tip just touches the glass.
    SetFloor,
    /// The machine is to be left here.
    SetPark,
    /// Lower and raise a two-position pen.
    Dab,
    /// Park and end.
    Quit,
}

impl FromStr for Command {
    type Err = Refusal;

    fn from_str(line: &str) -> Result<Self, Refusal> {
        let unknown = || Refusal::Unknown(line.chars().take(40).collect());
        let mm = |text: &str| text.parse().ok().filter(|mm: &f64| mm.is_finite()).ok_or_else(unknown);
        Ok(match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["x", by] => Self::Move(ArmPoint::new(mm(by)?, 0.0, 0.0)),
            ["y", by] => Self::Move(ArmPoint::new(0.0, mm(by)?, 0.0)),
            ["z", by] => Self::Move(ArmPoint::new(0.0, 0.0, mm(by)?)),
            ["go", "centre" | "center"] => Self::GoToCentre,
            ["go", "park"] => Self::GoToPark,
            ["set", "centre" | "center"] => Self::SetCentre,
            ["set", "floor"] => Self::SetFloor,
            ["set", "park"] => Self::SetPark,
            ["dab"] => Self::Dab,
            ["quit"] => Self::Quit,
            _ => return Err(unknown()),
        })
    }
}

/// Turns keys into commands, and remembers the size of step.
pub(super) struct Keypad {
    step: usize,
}

impl Keypad {
    pub fn new() -> Self {
        Self { step: 1 }
    }

    pub fn step_mm(&self) -> (f64, f64) {
        STEPS_MM[self.step]
    }

    /// The command for the first key in `bytes`, as a terminal sends them.
    pub fn press(&mut self, bytes: &[u8]) -> Option<Command> {
        let (across, height) = self.step_mm();
        let by = |x, y, z| Command::Move(ArmPoint::new(x, y, z));
        Some(match bytes {
            [0x1b, b'[' | b'O', b'A', ..] => by(0.0, across, 0.0),
            [0x1b, b'[' | b'O', b'B', ..] => by(0.0, -across, 0.0),
            [0x1b, b'[' | b'O', b'C', ..] => by(across, 0.0, 0.0),
            [0x1b, b'[' | b'O', b'D', ..] => by(-across, 0.0, 0.0),
            [b'u', ..] => by(0.0, 0.0, height),
            [b'd', ..] => by(0.0, 0.0, -height),
            [b'C', ..] => Command::GoToCentre,
            [b'P', ..] => Command::GoToPark,
            [b'c', ..] => Command::SetCentre,
            [b'f', ..] => Command::SetFloor,
            [b'p', ..] => Command::SetPark,
            [b't', ..] => Command::Dab,
            [b'q' | 0x04, ..] => Command::Quit,
            [b'+' | b'=', ..] => {
                self.step = (self.step + 1).min(STEPS_MM.len() - 1);
                return None;
            }
            [b'-', ..] => {
                self.step = self.step.saturating_sub(1);
                return None;
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_loosely_but_numbers_strictly() {
        assert_eq!(" Y  +2.5\r".parse(), Ok(Command::Move(ArmPoint::new(0.0, 2.5, 0.0))));
        for line in ["z nan", "z -inf", "z 0,5", "z", "x 1 y 2", "set glass"] {
            assert!(line.parse::<Command>().is_err(), "{line}");
        }
    }

    #[test]
    fn a_burst_of_keys_is_one_step_and_other_escapes_are_none() {
        let mut keypad = Keypad::new();
        assert_eq!(keypad.press(b"\x1b[C"), Some(Command::Move(ArmPoint::new(2.0, 0.0, 0.0))));
        assert_eq!(keypad.press(b"\x1bOP"), None, "F1 is not P");
        (0..5).for_each(|_| assert_eq!(keypad.press(b"+"), None));
        assert_eq!(keypad.press(b"dddddd"), Some(Command::Move(ArmPoint::new(0.0, 0.0, -1.0))));
    }
}
