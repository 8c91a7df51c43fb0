//! Numbers as arguments. Each option says in its own words what it wants.

/// A number that is neither infinite nor NaN.
pub(super) fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn number(text: &str) -> Result<f64, &'static str> {
    finite(text).ok_or("expected a number, such as 2.5")
}

/// Numbers between commas, with or without brackets around them.
pub(super) fn list(text: &str) -> Result<Vec<f64>, &'static str> {
    text.trim().trim_matches(['(', ')', '[', ']']).split(',').map(number).collect()
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text)
        .filter(|number| number.is_normal() && *number > 0.0)
        .ok_or("expected a number above 0")
}

pub(super) fn metres(text: &str) -> Result<f64, &'static str> {
    let metres = finite(text).filter(|&metres| metres >= 0.0);
    metres.ok_or("write a number of metres, 0 or more, such as 250")
}
