//! Moving the machine by hand, to set `centre`, `floor` and `park`.
//!
//! A machine without switches takes wherever it is on connecting for `park`. So each place is saved as
//! soon as it is set, and every way out ends at the `park` that is then in the file.

mod command;
mod input;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use firmware_bridge::{ArmError, ArmPoint, Clock, Gate, Link, MachineSettings, Stop};

pub use command::Command;
pub use input::follow_standard_input;

use super::Result;
use super::rig_file::RigFile;
use crate::calibrate::Calibration;
use crate::config::RigConfig;
use crate::rig::{HeightRecord, RigError};

/// The floor is this far under the glass: just over half of the stylus's spring.
const FLOOR_DEPTH_MM: f64 = 1.2;
/// Half of the spring, so that the step which first touches cannot break the glass.
const LONGEST_DESCENT_MM: f64 = 1.0;
const LONGEST_RISE_MM: f64 = 50.0;
/// The best height over the glass for `park`, and the least.
const PARK_CLEARANCE_MM: f64 = 5.0;
const LEAST_PARK_CLEARANCE_MM: f64 = 3.0;
/// Nearer to the glass than this, the stylus may not move sideways.
const SLIDING_CLEARANCE_MM: f64 = 1.0;
/// The floor is for `centre`, and a phone may lie tilted.
const FLOOR_RADIUS_MM: f64 = 15.0;
/// Absorbs rounding when heights are compared.
const SLACK_MM: f64 = 0.02;

/// A request that is not obeyed. Nothing has moved or changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Refusal {
    #[error(
        "{0:?} is not understood. A line is one of: x MM, y MM, z MM, set centre, set floor, set park, \
         go centre, go park, dab, quit"
    )]
    Unknown(String),
    #[error("a line is over the limit of {0} bytes. Give one command a line")]
    LongLine(usize),
    #[error("one step goes at most {LONGEST_DESCENT_MM} mm down or {LONGEST_RISE_MM} mm up. Take several")]
    LongStep,
    #[error("the stylus is at the glass and would drag. Move it up first")]
    WouldDrag,
    #[error(
        "that would press the stylus below the floor that has just been set. Move it up, or set the floor again"
    )]
    BelowFloor,
    #[error("a two-position pen has no height and needs no floor. Try it with a dab")]
    PenHasNoHeight,
    #[error("only a two-position pen dabs. Lower this stylus in steps")]
    NotAPen,
    #[error("the floor is measured at the centre. Go there, or set the centre here first")]
    AwayFromCentre,
    #[error("the park position must be at least {LEAST_PARK_CLEARANCE_MM} mm above the glass. Move up first")]
    ParkTooLow,
    #[error("{0}")]
    OutOfReach(String),
}

/// A machine under manual control. Dropping it parks the machine.
pub struct Jog {
    gate: Gate,
    config: RigConfig,
    /// `None` while the height is in doubt, which setting the floor ends.
    height: Option<HeightRecord>,
    floor_is_fresh: bool,
}

impl Jog {
    /// Connects to the machine. No camera is needed.
    pub fn connect(
        config: RigConfig,
        link: Box<dyn Link>,
        clock: Arc<dyn Clock>,
        stop: Stop,
    ) -> Result<Self> {
        let mut gate = Gate::connect(link, clock, stop, &config.machine)?;
        let height = match HeightRecord::recover(&config, &mut gate) {
            Err(RigError::HeightUnknown) => None,
            record => Some(record?),
        };
        Ok(Self { gate, config, height, floor_is_fresh: false })
    }

    /// Where the stylus is, to a hundredth of a mm.
    pub fn position(&self) -> ArmPoint {
        <[f64; 3]>::from(self.gate.position()).map(rounded).into()
    }

    /// Carries out a command and waits for it. Returns what the user should know, if a place was saved.
    pub fn obey(&mut self, command: Command) -> Result<Option<String>> {
        let (here, machine) = (self.position(), self.config.machine.clone());
        match command {
            Command::Move(by) => self.step(by)?,
            Command::GoToCentre => self.move_to(machine.centre.at(here.z.max(machine.park.z)))?,
            Command::GoToPark | Command::Quit => self.gate.park()?,
            Command::Dab => self.dab()?,
            Command::SetCentre => {
                self.save(MachineSettings { centre: here.xy(), ..machine })?;
                return Ok(Some(format!("Saved the centre: {}.", here.xy())));
            }
            Command::SetFloor => return self.set_floor().map(Some),
            Command::SetPark => {
                refuse_if(self.is_within(LEAST_PARK_CLEARANCE_MM), Refusal::ParkTooLow)?;
                self.save(MachineSettings { park: here, ..machine })?;
                return Ok(Some(format!("Saved the park position: {here}.")));
            }
        }
        Ok(None)
    }

    /// Parks the machine, and returns the settings as they now are in the file.
    pub fn finish(mut self) -> Result<MachineSettings> {
        self.park()?;
        Ok(self.config.machine.clone())
    }

    fn step(&mut self, by: ArmPoint) -> Result<()> {
        let to = self.gate.position() + by;
        let below_floor = self.config.machine.floor.is_some_and(|floor| to.z < floor - SLACK_MM);
        refuse_if(by.z != 0.0 && self.config.machine.pen.is_some(), Refusal::PenHasNoHeight)?;
        refuse_if(!(-LONGEST_DESCENT_MM..=LONGEST_RISE_MM).contains(&by.z), Refusal::LongStep)?;
        // An old floor may be for a thicker phone, so only one from this jog is a limit.
        refuse_if(by.z < 0.0 && below_floor && self.floor_is_fresh, Refusal::BelowFloor)?;
        refuse_if((by.x, by.y) != (0.0, 0.0) && self.is_within(SLIDING_CLEARANCE_MM), Refusal::WouldDrag)?;
        self.move_to(to)
    }

    fn move_to(&mut self, to: ArmPoint) -> Result<()> {
        let off_park_height = (to.z - self.config.machine.park.z).abs() > SLACK_MM;
        if let Some(height) = self.height.as_mut().filter(|_| off_park_height) {
            height.set_lowered(true)?;
        }
        match self.gate.jog(to) {
            Err(error @ (ArmError::OutsideWorkspace(_) | ArmError::Unreachable(_))) => {
                Err(Refusal::OutOfReach(error.to_string()).into())
            }
            outcome @ (Ok(()) | Err(ArmError::Stopped)) => Ok(outcome?),
            Err(error) => {
                // The gate's height is now a guess, so parking must not clear the record.
                self.height = None;
                Err(error.into())
            }
        }
    }

    fn dab(&mut self) -> Result<()> {
        refuse_if(self.config.machine.pen.is_none(), Refusal::NotAPen)?;
        let here = self.gate.position();
        self.gate.assume_position(here);
        self.gate.probe(here.xy(), here.z)?;
        Ok(self.gate.wait()?)
    }

    /// Takes the present height for the glass's, and lifts to the best height for parking.
    fn set_floor(&mut self) -> Result<String> {
        let (glass, mut machine) = (self.position(), self.config.machine.clone());
        refuse_if(machine.pen.is_some(), Refusal::PenHasNoHeight)?;
        refuse_if(glass.xy().distance(machine.centre) > FLOOR_RADIUS_MM, Refusal::AwayFromCentre)?;
        let (floor, clear) = (rounded(glass.z - FLOOR_DEPTH_MM), rounded(glass.z + PARK_CLEARANCE_MM));
        let mut news = format!("Saved the floor: Z{floor:.2}, {FLOOR_DEPTH_MM} mm under the glass.");
        if machine.park.z < glass.z + LEAST_PARK_CLEARANCE_MM {
            machine.park.z = clear;
            news += &format!(" The park position was too low, and is now at Z{clear:.2}.");
        }
        self.move_to(glass.xy().at(clear.min(machine.park.z)))?;
        self.save(MachineSettings { floor: Some(floor), ..machine })?;
        self.floor_is_fresh = true;
        // The heights may have shifted even if the floor has the same number as before.
        Calibration::discard(&self.config)?;
        HeightRecord::reset(&self.config)?;
        let mut height = HeightRecord::recover(&self.config, &mut self.gate)?;
        height.set_lowered(true)?;
        self.height = Some(height);
        Ok(news)
    }

    /// Whether the stylus is less than `clearance_mm` above the glass that the floor implies.
    fn is_within(&self, clearance_mm: f64) -> bool {
        let lowest = |floor| floor + FLOOR_DEPTH_MM + clearance_mm - SLACK_MM;
        self.config.machine.floor.is_some_and(|floor| self.gate.position().z < lowest(floor))
    }

    fn save(&mut self, machine: MachineSettings) -> Result<()> {
        let mut file = RigFile::read(&self.config.path)?;
        file.set_places(&machine);
        file.save(&self.config.path, true)?;
        self.gate.set_park(machine.park)?;
        self.config.machine = machine;
        Ok(())
    }

    fn park(&mut self) -> Result<()> {
        let height = self.height.take();
        self.gate.park()?;
        Ok(height.map_or(Ok(()), |mut height| height.set_lowered(false))?)
    }
}

impl Drop for Jog {
    fn drop(&mut self) {
        // The error that ended the jog is the one to report.
        let _ = self.park();
    }
}

fn refuse_if(condition: bool, refusal: Refusal) -> Result<()> {
    if condition { Err(refusal.into()) } else { Ok(()) }
}

fn rounded(mm: f64) -> f64 {
    (mm * 100.0).round() / 100.0 + 0.0
}
