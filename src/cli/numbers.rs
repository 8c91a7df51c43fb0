//! Numbers as arguments. Each option says in its own words what it wants.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Outcome;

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

pub(super) fn coordinate(text: &str) -> Result<[f64; 3], &'static str> {
    list(text)?.try_into().map_err(|_| "write three numbers, such as 12.5,-3,0")
}

/// Two opposite corners.
#[derive(Clone, Copy)]
pub(super) enum Region {
    Flat([[f64; 2]; 2]),
    Solid([[f64; 3]; 2]),
}

pub(super) fn region(text: &str) -> Result<Region, &'static str> {
    match list(text).as_deref() {
        Ok(&[x1, y1, x2, y2]) => Ok(Region::Flat([[x1, y1], [x2, y2]])),
        Ok(&[x1, y1, z1, x2, y2, z2]) => Ok(Region::Solid([[x1, y1, z1], [x2, y2, z2]])),
        _ => Err("write two corners as X,Y,X,Y or X,Y,Z,X,Y,Z, such as -50,0,50,80"),
    }
}

/// The points that `read` finds in a file, or for `-` in standard input.
pub(super) fn rows<T, E: std::error::Error + 'static>(
    path: &Path,
    read: impl Fn(&mut dyn Read, &Path) -> Result<Vec<T>, E>,
) -> Outcome<Vec<T>> {
    let in_file = |problem: &dyn std::fmt::Display| format!("{}: {problem}", path.display());
    let rows = match path.to_str() {
        Some("-") => read(&mut io::stdin().lock(), Path::new("<stdin>"))?,
        _ => read(&mut File::open(path).map_err(|error| in_file(&error))?, path)?,
    };
    if rows.is_empty() { Err(in_file(&"there is no point in it").into()) } else { Ok(rows) }
}
