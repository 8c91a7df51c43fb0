//! Writes OpenFlight records, by the offsets of their fields.

pub type Bytes = Vec<u8>;

#[derive(Clone)]
pub struct Record(Bytes);

pub trait Field {
    fn bytes(&self) -> Bytes;
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Field for $ty {
            fn bytes(&self) -> Bytes {
                self.to_be_bytes().into()
            }
        }
    )*};
}
numbers!(u8, i16, u16, i32, u32, f32, f64);

impl Field for &str {
    fn bytes(&self) -> Bytes {
        self.as_bytes().into()
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn bytes(&self) -> Bytes {
        self.iter().flat_map(T::bytes).collect()
    }
}

pub fn record(opcode: u16, length: usize) -> Record {
    Record(vec![0; length]).with(0, opcode)
}

/// Flags, whose bit 0 is the most significant.
pub fn bits<const N: usize>(bits: [u32; N]) -> u32 {
    bits.map(|bit| 1 << (31 - bit)).iter().sum()
}

impl Record {
    pub fn with(mut self, offset: usize, field: impl Field) -> Self {
        let bytes = field.bytes();
        self.0.resize(self.0.len().max(offset + bytes.len()), 0);
        self.0[offset..][..bytes.len()].copy_from_slice(&bytes);
        self
    }

    pub fn end(self) -> Bytes {
        let length = self.0.len() as u16;
        self.with(2, length).0
    }

    /// With its ancillary records, and then its children between a push and a pop.
    pub fn over(self, ancillaries: &[Bytes], children: &[Bytes]) -> Bytes {
        [
            self.end(),
            ancillaries.concat(),
            record(10, 4).end(),
            children.concat(),
            record(11, 4).end(),
        ]
        .concat()
    }
}

pub fn group(name: &str) -> Record {
    record(2, 44).with(4, name)
}

/// It is white, with no texture or material.
pub fn face(name: &str) -> Record {
    record(5, 80).with(4, name).with(26, [-1i16; 3]).with(68, [-1; 2])
}

pub fn moved([x, y, z]: [f32; 3]) -> Bytes {
    record(49, 68).with(4, [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, y, z, 1.]).end()
}

pub fn external(path: &str, own_palettes: u32) -> Bytes {
    record(63, 216).with(4, path).with(208, own_palettes).end()
}

pub struct Database {
    pub header: Record,
    pub palettes: Vec<Bytes>,
    vertices: Bytes,
}

impl Database {
    pub fn new() -> Self {
        Self {
            header: record(1, 324).with(4, "db").with(12, 1640),
            palettes: Vec::new(),
            vertices: Vec::new(),
        }
    }

    pub fn with(header: impl Fn(Record) -> Record) -> Self {
        Self { header: header(Self::new().header), ..Self::new() }
    }

    /// A vertex list. Each vertex has a normal, and its x and y for a UV.
    pub fn list_with(&mut self, points: &[[f64; 3]], more: impl Fn(Record) -> Record) -> Bytes {
        let mut list = record(72, 4);
        for (at, &point @ [x, y, _]) in points.iter().enumerate() {
            list = list.with(4 + 4 * at, 8 + self.vertices.len() as u32);
            let vertex = record(70, 64)
                .with(6, 0x2000u16)
                .with(8, point)
                .with(32, [0., 0., 1., x as f32, y as f32]);
            self.vertices.extend(more(vertex).end());
        }
        list.end()
    }

    pub fn list(&mut self, points: &[[f64; 3]]) -> Bytes {
        self.list_with(points, |vertex| vertex)
    }

    /// The corners of a level square, from its south-west one.
    pub fn square(&mut self, [x, y, z]: [f64; 3], side: f64) -> Bytes {
        self.list(&[[x, y, z], [x + side, y, z], [x + side, y + side, z], [x, y + side, z]])
    }

    /// A face of 1 m², `x` along.
    pub fn tile(&mut self, name: &str, x: f64) -> Bytes {
        face(name).over(&[], &[self.square([x, 0.0, 0.0], 1.0)])
    }

    pub fn file(&self, nodes: &[Bytes]) -> Bytes {
        let palette = record(67, 8).with(4, 8 + self.vertices.len() as u32).end();
        self.header.clone().over(&[self.palettes.concat(), palette, self.vertices.clone()], nodes)
    }
}
