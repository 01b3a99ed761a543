//! Numbers in G-code.

/// A signed decimal with no exponent, and what follows it.
pub(super) fn leading_number(text: &str) -> Option<(f64, &str)> {
    let sign = usize::from(text.starts_with(['-', '+']));
    let mut points = 0;
    let in_number = |&byte: &u8| {
        points += usize::from(byte == b'.');
        byte.is_ascii_digit() || (byte == b'.' && points == 1)
    };
    let (number, rest) = text.split_at(sign + text.bytes().skip(sign).take_while(in_number).count());
    Some((number.parse::<f64>().ok()?.clamp(-1e9, 1e9), rest))
}

/// A command for the firmwares that look for each letter in turn, and ignore whatever else is there.
pub(super) struct Command<'a> {
    pub letter: char,
    pub number: u32,
    parameters: &'a str,
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let letter = line.chars().next().filter(char::is_ascii_uppercase)?;
        let (number, parameters) = leading_number(&line[1..])?;
        Some(Self { letter, number: number as u32, parameters })
    }

    pub fn has(&self, letter: char) -> bool {
        self.parameters.contains(letter)
    }

    pub fn value(&self, letter: char) -> Option<f64> {
        leading_number(self.parameters.split_once(letter)?.1).map(|(value, _)| value)
    }

    pub fn axes(&self) -> [Option<f64>; 3] {
        ['X', 'Y', 'Z'].map(|letter| self.value(letter))
    }
}
