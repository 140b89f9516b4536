//! Times, sizes and thread counts as people write them.

use std::time::Duration;

/// A positive amount, scaled by whichever of `units` follows it.
fn amount(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim().to_lowercase().replace('_', "");
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let &(_, scale) = units.iter().find(|(unit, _)| *unit == &text[digits.len()..])?;
    let number: f64 = digits.trim().parse().ok()?;
    (number > 0.0).then_some(number * scale)
}

/// Seconds, or a number with a unit. The error is a way forward.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    let units = [("", 1.0), ("s", 1.0), ("ms", 1e-3), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let seconds = amount(text, &units).ok_or("write a positive time, such as 10, 0.5, 5m or 2h")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Bytes. Every prefix is a power of 1,024, however it is spelt.
pub fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.trim().to_lowercase();
    let bare = text.strip_suffix("ib").or(text.strip_suffix('b')).unwrap_or(&text);
    let units = ["", "k", "m", "g", "t"];
    let units: Vec<_> = units.into_iter().zip((0..).map(|power| 1024f64.powi(power))).collect();
    match amount(bare, &units) {
        Some(bytes) if bytes >= 1024.0 => Ok(bytes as usize),
        _ => Err("write a size with its unit, such as 512M or 4G"),
    }
}

/// A count from 1 up.
pub fn threads(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|&threads| threads > 0).ok_or("write a whole number from 1 up")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        for text in ["90", "90s", "1.5m", "9e1", "90000ms", "0.025 H"] {
            assert_eq!(time(text), Ok(Duration::from_secs(90)), "{text}");
        }
        for text in ["512M", "512mb", "512 MiB", "0.5G", "536870912", "524_288k"] {
            assert_eq!(size(text), Ok(512 << 20), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "5x", "soon"] {
            assert!(time(text).is_err() && size(text).is_err() && threads(text).is_err(), "{text}");
        }
        assert!(size("64").is_err());
    }
}
