//! The status report, and the other reports of state.

use super::settings::{INVERT_LIMITS, INVERT_PROBE, REPORT_INCHES, REPORT_MASK};
use super::{Dialect, Grbl, State, say};
use crate::firmware::{Board, Vector};

#[derive(Default)]
pub(super) struct Reports {
    pub asked: bool,
    /// grblHAL's byte 0x87 asks for every field.
    pub asked_in_full: bool,
    /// How many reports will go by without `WCO`.
    pub offset_due_in: u8,
    /// How many will go by without `Ov`.
    pub overrides_due_in: u8,
}

impl Grbl {
    pub(super) fn report_if_asked(&mut self, board: &mut Board) {
        if !std::mem::take(&mut self.reports.asked) {
            return;
        }
        let fields = if self.dialect == Dialect::Legacy { self.legacy_status() } else { self.status(board) };
        say(board, &format!("<{fields}>"));
    }

    pub(super) fn probe_closed(&self, board: &Board) -> bool {
        board.probe != self.settings.is_on(INVERT_PROBE)
    }

    pub(super) fn switches_closed(&self, board: &Board) -> [bool; 3] {
        board.switches.map(|closed| closed != self.settings.is_on(INVERT_LIMITS))
    }

    pub(super) fn probe_report(&self) -> String {
        format!("[PRB:{}:{}]", self.coordinates(self.last_probe.0), u8::from(self.last_probe.1))
    }

    /// The answer to `$G`.
    pub(super) fn modes_report(&self) -> String {
        let modes = &self.modes;
        format!(
            "[{}G{} G{} G17 G{} G{} G94 M{} M{} T0 F{:.0} S{:.0}]",
            if self.dialect == Dialect::Legacy { "" } else { "GC:" },
            f64::from(modes.motion) / 10.0,
            54 + modes.work_offset,
            if modes.inches { 20 } else { 21 },
            if modes.relative { 91 } else { 90 },
            if modes.outputs.spindle { 3 } else { 5 },
            if modes.outputs.flood { 8 } else { 9 },
            modes.feed_mm_min,
            modes.outputs.speed,
        )
    }

    /// The answer to `$#`.
    pub(super) fn offsets_report(&self) -> Vec<String> {
        let others = [(28, Vector::zeros()), (30, Vector::zeros()), (92, self.modes.g92)];
        (54..)
            .zip(self.settings.work_offsets)
            .chain(others)
            .map(|(number, offset)| format!("[G{number}:{}]", self.coordinates(offset)))
            .chain(["[TLO:0.000]".into(), self.probe_report()])
            .collect()
    }

    fn legacy_status(&self) -> String {
        let state = self.state_name(false);
        let machine = self.planner.position();
        let [machine, work] = [machine, machine - self.work_offset()].map(|point| self.coordinates(point));
        format!("{},MPos:{machine},WPos:{work}", state.split(':').next().unwrap_or_default())
    }

    fn status(&mut self, board: &Board) -> String {
        let full = std::mem::take(&mut self.reports.asked_in_full);
        let mask = self.settings.get(REPORT_MASK) as u8;
        let mut fields = vec![self.state_name(full)];
        fields.push(match mask & 1 {
            0 => format!("WPos:{}", self.coordinates(self.planner.position() - self.work_offset())),
            _ => format!("MPos:{}", self.coordinates(self.planner.position())),
        });
        if mask & 2 != 0 {
            let blocks = self.dialect.planner_blocks().saturating_sub(self.planner.queued());
            fields.push(format!("Bf:{blocks},{}", self.dialect.receive_bytes() - self.received.len()));
        }
        let (feed, level) = (self.planner.speed_mm_s() * 60.0, self.outputs.level());
        fields.push(match self.settings.is_on(REPORT_INCHES) {
            true => format!("FS:{:.1},{level:.0}", feed / 25.4),
            false => format!("FS:{feed:.0},{level:.0}"),
        });
        fields.extend(self.active_inputs(board));
        if full {
            let offset = self.coordinates(self.work_offset());
            fields.push(format!("WCO:{offset}|WCS:G{}", 54 + self.modes.work_offset));
            fields.push("Ov:100,100,100|A:|Sc:|MPG:0|H:0|T:0|P:0|TLR:0|FW:grblHAL".into());
        } else {
            fields.extend(self.occasional_field());
        }
        fields.join("|")
    }

    fn state_name(&self, with_alarm_code: bool) -> String {
        match self.state {
            State::Ready if self.is_moving() => "Run".into(),
            State::Ready => "Idle".into(),
            State::Hold => format!("Hold:{}", u8::from(self.planner.speed_mm_s() > 0.0)),
            State::Jog => "Jog".into(),
            State::Home => "Home".into(),
            State::Alarm(code) if with_alarm_code => format!("Alarm:{code}"),
            State::Alarm(_) => "Alarm".into(),
        }
    }

    fn active_inputs(&self, board: &Board) -> Option<String> {
        let [x, y, z] = self.switches_closed(board);
        let mut inputs = [('P', self.probe_closed(board)), ('X', x), ('Y', y), ('Z', z)];
        if self.dialect == Dialect::Hal {
            inputs.rotate_left(1);
        }
        let active: String = inputs.iter().filter(|input| input.1).map(|input| input.0).collect();
        (!active.is_empty()).then(|| format!("Pn:{active}"))
    }

    /// The work offset or the overrides, when one is due. They never share a report.
    fn occasional_field(&mut self) -> Option<String> {
        let busy = self.is_moving() || matches!(self.state, State::Hold | State::Home);
        let reports = &mut self.reports;
        let [offset_due, overrides_due] =
            [&mut reports.offset_due_in, &mut reports.overrides_due_in].map(|left| {
                let due = *left == 0;
                *left = left.saturating_sub(1);
                due
            });
        if offset_due {
            reports.offset_due_in = if busy { 29 } else { 9 };
            return Some(format!("WCO:{}", self.coordinates(self.work_offset())));
        }
        if !overrides_due {
            return None;
        }
        reports.overrides_due_in = if busy { 19 } else { 9 };
        let active = "S".repeat(self.outputs.spindle.into()) + &"F".repeat(self.outputs.flood.into());
        Some(match self.dialect {
            Dialect::Hal => format!("Ov:100,100,100|A:{active}|TLR:0"),
            _ if active.is_empty() => "Ov:100,100,100".into(),
            _ => format!("Ov:100,100,100|A:{active}"),
        })
    }

    fn coordinates(&self, point: Vector) -> String {
        let (unit_mm, decimals) = if self.settings.is_on(REPORT_INCHES) { (25.4, 4) } else { (1.0, 3) };
        let [x, y, z] = (point / unit_mm).into();
        format!("{x:.decimals$},{y:.decimals$},{z:.decimals$}")
    }
}
