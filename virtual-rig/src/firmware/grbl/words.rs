//! From received bytes to the checked words of one line of G-code. Errors are GRBL's codes.

use crate::firmware::number::leading_number;

/// Gathers a line as GRBL does: without spaces and comments, and in upper case.
#[derive(Default)]
pub(super) struct LineBuffer {
    text: String,
    /// The byte that will end the comment being skipped.
    comment_ends_at: Option<u8>,
    overflowed: bool,
}

impl LineBuffer {
    pub fn push(&mut self, byte: u8, capacity: usize) {
        match (self.comment_ends_at, byte) {
            (Some(end), _) if end == byte => self.comment_ends_at = None,
            (Some(_), _) | (None, ..=b' ' | b'/') => {}
            (None, b'(') => self.comment_ends_at = Some(b')'),
            (None, b';') => self.comment_ends_at = Some(b'\n'),
            _ if self.text.len() >= capacity => self.overflowed = true,
            _ => self.text.push(if byte.is_ascii() { byte.to_ascii_uppercase().into() } else { '#' }),
        }
    }

    pub fn take(&mut self) -> Result<String, u8> {
        let line = std::mem::take(self);
        if line.overflowed { Err(11) } else { Ok(line.text) }
    }
}

/// The commands of which a line may have only one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    NonModal,
    Motion,
    Plane,
    Distance,
    FeedMode,
    Units,
    Compensation,
    ToolOffset,
    WorkOffset,
    PathControl,
    Stopping,
    Spindle,
    Coolant,
}

#[derive(Default)]
pub(super) struct Words {
    /// Numbers are in tenths, so that G38.2 is 382.
    commands: Vec<(Group, u16)>,
    values: Vec<(char, f64)>,
}

impl Words {
    pub fn parse(mut line: &str) -> Result<Self, u8> {
        let mut words = Self::default();
        while let Some(letter) = line.chars().next() {
            if !letter.is_ascii_uppercase() {
                return Err(1);
            }
            let (value, rest) = leading_number(&line[1..]).ok_or(2)?;
            line = rest;
            match letter {
                'G' | 'M' => words.add_command(letter, value)?,
                _ => words.add_value(letter, value)?,
            }
        }
        Ok(words)
    }

    /// The line's command from `group`, in tenths.
    pub fn command(&self, group: Group) -> Option<u16> {
        self.commands.iter().find(|command| command.0 == group).map(|command| command.1)
    }

    /// Uses up the word with this letter.
    pub fn take(&mut self, letter: char) -> Option<f64> {
        let index = self.values.iter().position(|word| word.0 == letter)?;
        Some(self.values.swap_remove(index).1)
    }

    pub fn all_used(&self) -> bool {
        self.values.is_empty()
    }

    fn add_command(&mut self, letter: char, value: f64) -> Result<(), u8> {
        let tenths = (value * 10.0).round() as u16;
        let group = group_of(letter, tenths)?;
        let wants_axes = |(group, tenths)| match group {
            Group::Motion => tenths != 800,
            _ => group == Group::NonModal && matches!(tenths, 100 | 280 | 300 | 920),
        };
        if wants_axes((group, tenths)) && self.commands.iter().copied().any(wants_axes) {
            return Err(24);
        }
        if self.command(group).is_some() {
            return Err(21);
        }
        self.commands.push((group, tenths));
        Ok(())
    }

    fn add_value(&mut self, letter: char, value: f64) -> Result<(), u8> {
        if !"FIJKLNPRSTXYZ".contains(letter) {
            return Err(20);
        }
        if self.values.iter().any(|word| word.0 == letter) {
            return Err(25);
        }
        if value < 0.0 && "FNPST".contains(letter) {
            return Err(4);
        }
        self.values.push((letter, value));
        Ok(())
    }
}

fn group_of(letter: char, tenths: u16) -> Result<Group, u8> {
    Ok(match (letter, tenths) {
        ('G', 40 | 100 | 280 | 281 | 300 | 301 | 530 | 920 | 921) => Group::NonModal,
        ('G', 0 | 10 | 382 | 383 | 800) => Group::Motion,
        ('G', 170 | 180 | 190) => Group::Plane,
        ('G', 900 | 910) => Group::Distance,
        ('G', 940) => Group::FeedMode,
        ('G', 200 | 210) => Group::Units,
        ('G', 400) => Group::Compensation,
        ('G', 490) => Group::ToolOffset,
        ('G', 540 | 550 | 560 | 570 | 580 | 590) => Group::WorkOffset,
        ('G', 610) => Group::PathControl,
        ('M', 20 | 300) => Group::Stopping,
        ('M', 30 | 40 | 50) => Group::Spindle,
        ('M', 80 | 90) => Group::Coolant,
        // The number is kept in a byte, so that what is left of a larger one passes for a fraction.
        ('M', _) if tenths > 2550 || !tenths.is_multiple_of(10) => return Err(23),
        _ => return Err(20),
    })
}
