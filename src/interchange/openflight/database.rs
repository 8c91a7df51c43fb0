//! One file: its palettes and its tree of nodes. It notes which records have been carried.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::iter::successors;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Checked;
use super::opcode::{Opcode, Role};
use super::record::{Record, Records};
use crate::limits::{FLT_BYTES, FLT_DEPTH};

pub(super) struct Database {
    pub path: PathBuf,
    /// 1570 stands for 15.7.
    pub revision: i32,
    /// The length of its unit.
    pub metres: f64,
    records: Records,
    is_carried: Vec<Cell<bool>>,
    /// Depth first, from the header.
    nodes: Vec<Place>,
    /// By node.
    ancillaries: FxHashMap<u32, Vec<u32>>,
    /// By kind and index. A palette that is one record has the index 0.
    entries: FxHashMap<(Opcode, i32), u32>,
    /// By their offset in the vertex palette.
    vertices: FxHashMap<usize, u32>,
    /// The number and the node of each instance definition.
    definitions: BTreeSet<(u16, u32)>,
}

struct Place {
    record: u32,
    /// The first node that is not below it.
    end: u32,
    is_subface: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'f> {
    pub database: &'f Database,
    pub index: u32,
}

/// Where the parser stands in the tree.
#[derive(Default)]
struct Cursor {
    /// The node that each open push belongs to, and that push.
    levels: Vec<(u32, u32)>,
    /// The node that a push or an ancillary record would belong to.
    node: u32,
    /// Whether a push or a pop has come since that node.
    is_past_node: bool,
    /// How many extensions are open. What is in them is skipped.
    extensions: usize,
    vertex_palette: usize,
}

impl Database {
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Checked<Self> {
        FLT_BYTES.admit(bytes.len() as u64).map_err(|past| format!("it has {past}"))?;
        if !bytes.starts_with(&Opcode::HEADER.0.to_be_bytes()) {
            return Err("it is not OpenFlight, which starts with a header (1) at byte 0".into());
        }
        let records = Records::frame(bytes)?;
        let (revision, metres) = revision_and_unit(records.get(0))?;
        let mut database = Self {
            path: path.into(),
            revision,
            metres,
            is_carried: vec![Cell::new(false); records.len()],
            records,
            nodes: vec![Place { record: 0, end: 1, is_subface: false }],
            ancillaries: FxHashMap::default(),
            entries: FxHashMap::default(),
            vertices: FxHashMap::default(),
            definitions: BTreeSet::new(),
        };
        let mut cursor = Cursor::default();
        (1..database.records.len() as u32)
            .try_for_each(|index| database.add(index, &mut cursor))?;
        if let Some(&(_, push)) = cursor.levels.last() {
            return Err(database.records.get(push).fault("the file ends before its pop"));
        } else if cursor.extensions > 0 {
            return Err(format!("it ends at byte {}, within an extension", database.size()));
        }
        database.nodes[0].end = database.nodes.len() as u32;
        database.root().carry();
        Ok(database)
    }

    fn add(&mut self, index: u32, cursor: &mut Cursor) -> Checked {
        let record = self.records.get(index);
        // An unknown record cannot describe a node that it does not follow.
        let unknown = if cursor.is_past_node { Role::Node } else { Role::Ancillary };
        match (record.opcode, record.opcode.role().unwrap_or(unknown)) {
            (Opcode::PUSH_EXTENSION | Opcode::PUSH_ATTRIBUTE, _) => cursor.extensions += 1,
            (Opcode::POP_EXTENSION | Opcode::POP_ATTRIBUTE, _) => {
                let open = cursor.extensions.checked_sub(1);
                cursor.extensions = open.ok_or_else(|| record.fault("it has no push"))?;
            }
            _ if cursor.extensions > 0 => {}
            (Opcode::PUSH | Opcode::PUSH_SUBFACE, _) => {
                cursor.levels.push((cursor.node, index));
                FLT_DEPTH
                    .admit(cursor.levels.len() as u64)
                    .map_err(|it| record.fault(format_args!("it makes {it}")))?;
                cursor.is_past_node = true;
                self.carry(index);
            }
            (Opcode::POP | Opcode::POP_SUBFACE, _) => {
                // One too many at the very end closes nothing that could be misplaced.
                let Some((owner, _)) = cursor.levels.pop() else {
                    let is_last = index as usize + 1 == self.records.len();
                    return if is_last { Ok(()) } else { Err(record.fault("it has no push")) };
                };
                self.nodes[owner as usize].end = self.nodes.len() as u32;
                (cursor.node, cursor.is_past_node) = (owner, true);
                self.carry(index);
            }
            (opcode, Role::Node) => {
                (cursor.node, cursor.is_past_node) = (self.nodes.len() as u32, false);
                if opcode == Opcode::DEFINITION {
                    self.definitions.insert((record.need(6)?, cursor.node));
                }
                let push = cursor.levels.last().map(|&(_, push)| self.records.get(push).opcode);
                let is_subface = push == Some(Opcode::PUSH_SUBFACE);
                self.nodes.push(Place { record: index, end: cursor.node + 1, is_subface });
            }
            (Opcode::VERTICES, _) => {
                cursor.vertex_palette = record.offset;
                let (size, rest) = (record.at::<u32>(4) as usize, self.size() - record.offset);
                if size > rest {
                    return Err(record.fault(format_args!(
                        "it has {size} bytes of vertices, and the file ends after {rest}"
                    )));
                }
                self.carry(index);
            }
            (_, Role::Vertex) => {
                _ = self.vertices.insert(record.offset - cursor.vertex_palette, index)
            }
            (opcode, Role::Entry(at)) => _ = self.entries.insert((opcode, record.need(at)?), index),
            (opcode, Role::Palette) => _ = self.entries.insert((opcode, 0), index),
            (_, Role::Ancillary) => self.ancillaries.entry(cursor.node).or_default().push(index),
            (_, Role::Framing) => {}
        }
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.records.size()
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn node(&self, index: u32) -> Node<'_> {
        Node { database: self, index }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|index| self.node(index))
    }

    /// The latest before the node `user`, since a number may be used again, or else the first.
    pub fn definition(&self, number: u16, user: u32) -> Option<u32> {
        let before = self.definitions.range((number, 0)..(number, user)).next_back();
        let after = || self.definitions.range((number, user)..=(number, u32::MAX)).next();
        before.or_else(after).map(|&(_, node)| node)
    }

    /// Carries an entry of a palette.
    pub fn entry(&self, kind: Opcode, index: i32) -> Option<Record<'_>> {
        self.entries.get(&(kind, index)).map(|&record| self.carry(record))
    }

    /// Carries a vertex.
    pub fn vertex(&self, offset: u32) -> Option<Record<'_>> {
        self.vertices.get(&(offset as usize)).map(|&record| self.carry(record))
    }

    /// Every vertex of the palette, in no order.
    pub fn vertices(&self) -> impl Iterator<Item = Record<'_>> {
        self.vertices.values().map(|&record| self.records.get(record))
    }

    /// The kind of each record that has not been carried.
    pub fn left_over(&self) -> impl Iterator<Item = Opcode> {
        let left = (0..).zip(&self.is_carried).filter(|(_, is_carried)| !is_carried.get());
        left.map(|(index, _)| self.records.get(index).opcode)
    }

    fn carry(&self, record: u32) -> Record<'_> {
        self.is_carried[record as usize].set(true);
        self.records.get(record)
    }
}

fn revision_and_unit(header: Record<'_>) -> Checked<(i32, f64)> {
    // The oldest files count whole revisions.
    let revision =
        header.need(12).map(|it: i32| if (1..100).contains(&it) { 100 * it } else { it })?;
    if !(1500..1700).contains(&revision) {
        let name = f64::from(revision) / 100.0;
        return Err(
            header.fault(format_args!("its revision is {name}, and only 15 and 16 are read"))
        );
    }
    let metres = match header.need::<u8>(62)? {
        0 => 1.0,
        1 => 1000.0,
        4 => 0.3048,
        5 => 0.0254,
        8 => 1852.0,
        code => return Err(header.fault(format_args!("its unit of length, {code}, is unknown"))),
    };
    Ok((revision, metres))
}

impl<'f> Node<'f> {
    fn place(self) -> &'f Place {
        &self.database.nodes[self.index as usize]
    }

    pub fn record(self) -> Record<'f> {
        self.database.records.get(self.place().record)
    }

    pub fn opcode(self) -> Opcode {
        self.record().opcode
    }

    pub fn carry(self) -> Record<'f> {
        self.database.carry(self.place().record)
    }

    pub fn is_subface(self) -> bool {
        self.place().is_subface
    }

    /// The first of its children and subfaces from the node `start` on.
    pub fn child_from(self, start: u32) -> Option<Self> {
        (start < self.place().end).then(|| self.database.node(start))
    }

    /// The node after all that is below this one.
    pub fn end(self) -> u32 {
        self.place().end
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        successors(self.child_from(self.index + 1), move |child| self.child_from(child.end()))
    }

    pub fn has(self, kind: Opcode) -> bool {
        self.ancillary_records(kind).next().is_some()
    }

    /// Carries the ancillary records of one kind.
    pub fn ancillaries(self, kind: Opcode) -> impl Iterator<Item = Record<'f>> {
        self.ancillary_records(kind).map(move |record| self.database.carry(record))
    }

    /// Carries the first.
    pub fn ancillary(self, kind: Opcode) -> Option<Record<'f>> {
        self.ancillaries(kind).next()
    }

    fn ancillary_records(self, kind: Opcode) -> impl Iterator<Item = u32> {
        let all = self.database.ancillaries.get(&self.index).into_iter().flatten().copied();
        all.filter(move |&record| self.database.records.get(record).opcode == kind)
    }

    pub fn name(self) -> Cow<'f, str> {
        match (self.ancillary(Opcode::LONG_ID), self.opcode()) {
            (Some(long), _) => long.text(4, usize::MAX),
            (_, Opcode::INSTANCE | Opcode::DEFINITION | Opcode::EXTERNAL) => "".into(),
            _ => self.record().text(4, 8),
        }
    }
}
