//! Numbers and times as people read them.

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// A length of time in its two largest units.
pub fn duration(seconds: f64) -> String {
    let (large, small) = match seconds.round() as u64 {
        0..10 => return format!("{:.1} s", seconds),
        whole @ 10..60 => return format!("{whole} s"),
        whole @ 60..3600 => ((whole / 60, "min"), (whole % 60, "s")),
        whole => ((whole / 3600, "h"), (whole / 60 % 60, "min")),
    };
    match small.0 {
        0 => format!("{} {}", large.0, large.1),
        _ => format!("{} {} {} {}", large.0, large.1, small.0, small.1),
    }
}

/// A count with commas between its thousands.
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// A moment in this computer's time zone, which it names.
pub fn local_time(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S %Z").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_carry_into_the_next_unit() {
        let shown = [0.04, 12.4, 59.7, 95.0, 3599.8, 29_100.0].map(duration);
        assert_eq!(shown, ["0.0 s", "12 s", "1 min", "1 min 35 s", "1 h", "8 h 5 min"]);
    }

    #[test]
    fn thousands_keep_their_zeros() {
        assert_eq!([999, 30_000, 1_002_003].map(thousands), ["999", "30,000", "1,002,003"]);
    }
}
