//! A set of classes, with a bit for each code.

use super::Class;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ClassSet([u64; 5]);

impl ClassSet {
    #[inline]
    pub fn insert(&mut self, class: Class) {
        self.0[class as usize / 64] |= 1 << (class as usize % 64);
    }

    #[inline]
    pub fn contains(&self, class: Class) -> bool {
        self.0[class as usize / 64] >> (class as usize % 64) & 1 == 1
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    pub fn union(self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn iter(self) -> impl Iterator<Item = Class> {
        Class::all().filter(move |&class| self.contains(class))
    }

    /// Whether it has one of these classes, or a subclass.
    pub fn has(&self, ancestors: &[Class]) -> bool {
        self.iter().any(|class| ancestors.iter().any(|&ancestor| class.is_a(ancestor)))
    }
}

impl FromIterator<Class> for ClassSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Class>>(classes: I) -> Self {
        let mut set = Self::default();
        classes.into_iter().for_each(|class| set.insert(class));
        set
    }
}
