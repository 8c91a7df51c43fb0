//! A number for each handle. Most transmittals need so few that a byte holds it.

use crate::graph::{Handle, Transmittal};

/// Each number is stored as one more, so that 0 is none.
pub(super) enum ByHandle {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

impl ByHandle {
    /// For numbers below `end`. At first no handle has one.
    pub fn new(transmittal: &Transmittal, end: usize) -> Self {
        let count = transmittal.handle_count() as usize;
        if end <= u8::MAX.into() {
            Self::Narrow(vec![0; count])
        } else {
            Self::Wide(vec![0; count])
        }
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<usize> {
        match self {
            Self::Narrow(numbers) => usize::from(numbers[handle.index()]).checked_sub(1),
            Self::Wide(numbers) => (numbers[handle.index()] as usize).checked_sub(1),
        }
    }

    #[inline]
    pub fn set(&mut self, handle: Handle, number: usize) {
        match self {
            Self::Narrow(numbers) => numbers[handle.index()] = number as u8 + 1,
            Self::Wide(numbers) => numbers[handle.index()] = number as u32 + 1,
        }
    }
}

#[cfg(test)]
#[test]
fn the_greatest_number_fits_on_either_side_of_a_byte() {
    let transmittal = Transmittal::with_vacancies(2);
    for end in [1, 255, 256, 70_000] {
        let mut numbers = ByHandle::new(&transmittal, end);
        numbers.set(Handle(1), end - 1);
        assert_eq!([0, 1].map(|it| numbers.get(Handle(it))), [None, Some(end - 1)]);
    }
}
