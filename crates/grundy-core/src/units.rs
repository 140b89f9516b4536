//! Times, sizes and thread counts as people write them.

use std::time::Duration;

/// A number, and then perhaps a unit.
#[derive(Clone, Debug)]
pub struct Amount {
    number: f64,
    unit: String,
}

impl From<f64> for Amount {
    fn from(number: f64) -> Self {
        Self { number, unit: String::new() }
    }
}

impl From<&str> for Amount {
    fn from(text: &str) -> Self {
        let text = text.trim().to_lowercase().replace('_', "");
        let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        Self {
            number: digits.trim().parse().unwrap_or(f64::NAN),
            unit: text[digits.len()..].into(),
        }
    }
}

/// Seconds, or a number with a unit. The error is a way forward.
pub fn time(amount: impl Into<Amount>) -> Result<Duration, &'static str> {
    let Amount { number, unit } = amount.into();
    let units = [("", 1.0), ("s", 1.0), ("ms", 1e-3), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let known = units.iter().find(|(name, _)| *name == unit && number > 0.0);
    let (_, scale) = known.ok_or("write a positive time, such as 10, 0.5, 5m or 2h")?;
    Ok(Duration::try_from_secs_f64(number * scale).unwrap_or(Duration::MAX))
}

/// Bytes. Every prefix is a power of 1,024, however it is spelt.
pub fn size(amount: impl Into<Amount>) -> Result<usize, &'static str> {
    let Amount { number, unit } = amount.into();
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|name| *name == prefix);
    match power.map(|power| number * 1024f64.powi(power as i32)) {
        Some(bytes) if bytes >= 1024.0 => Ok(bytes as usize),
        _ => Err("write a size with its unit, such as 512M or 4G"),
    }
}

/// A count from 1 up.
pub fn threads(amount: impl Into<Amount>) -> Result<usize, &'static str> {
    let Amount { number, unit } = amount.into();
    let is_count = unit.is_empty() && number >= 1.0 && number.fract() == 0.0;
    is_count.then_some(number as usize).ok_or("write a whole number from 1 up")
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
