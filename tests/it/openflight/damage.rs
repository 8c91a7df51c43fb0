//! Files that are cut, damaged, cyclic or too large.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::writer::{Database, external, face, group, moved, record};
use super::{checked, depot, measure, open};
use crate::support::{Folder, complaint, open_as};

#[test]
fn an_error_names_the_record_and_its_offset() {
    let mut db = Database::new();
    let tile = db.tile("", 0.0);
    let whole = db.file(std::slice::from_ref(&tile));
    let copies = [moved([1.0, 0.0, 0.0]), record(60, 8).with(4, i16::MAX).end()];
    let nested = |depth, ancillaries: &[_]| {
        (0..depth).fold(tile.clone(), |below, _| group("").over(ancillaries, &[below]))
    };
    let cases = [
        b"drm 1".to_vec(),
        whole[..400].to_vec(),
        whole[..396].to_vec(),
        whole[..whole.len() - 4].to_vec(),
        whole[..whole.len() - 2].to_vec(),
        Database::with(|header| header.with(12, 1420)).file(&[]),
        Database::with(|header| header.with(62, 3u8)).file(&[]),
        db.file(&[vec![0, 2, 0, 1]]),
        db.file(&[record(11, 4).end(), record(11, 4).end(), tile.clone()]),
        db.file(&[face("").over(&[], &[record(72, 4).with(4, 9).end()])]),
        db.file(&[group("").over(&[moved([f32::NAN; 3])], std::slice::from_ref(&tile))]),
        db.file(&[record(96, 28).with(20, [u32::MAX; 2]).over(&[], std::slice::from_ref(&tile))]),
        db.file(&[record(84, 84).over(&[record(85, 12).with(4, [u32::MAX; 2]).end()], &[])]),
        db.file(&[record(61, 8).end()]),
        db.file(&[record(62, 8).over(&[], &[record(61, 8).end()]), record(61, 8).end()]),
        db.file(&[record(101, 64).end()]),
        db.file(&[nested(1001, &[])]),
    ];
    let messages = cases.map(|file| {
        complaint(&Folder::with("db.flt", file).command("info db.flt").output().unwrap())
    });
    assert!(messages.iter().all(|it| it.0 == 2), "{messages:?}");
    insta::assert_snapshot!(messages.map(|it| it.1).concat());

    for (nodes, limit) in
        [(nested(2, &copies), "imported-corners=1000"), (tile.clone(), "flt-bytes=100")]
    {
        let output = Folder::with("db.flt", db.file(&[nodes]))
            .command(&format!("info db.flt --limit {limit}"))
            .output();
        let (status, message) = complaint(&output.unwrap());
        assert!(status == 2 && message.contains(limit.split('=').next().unwrap()), "{message}");
    }
}

#[test]
fn a_cycle_is_named_and_so_is_a_damaged_reference() {
    let refers = |path| Database::new().file(&[external(path, 0)]);
    let folder = Folder::with("a.flt", refers("sub/b.flt"));
    let message = |file: &[u8]| {
        folder.write("sub/b.flt", file);
        sedris::open(folder.path("a.flt")).unwrap_err().to_string()
    };
    assert!(message(&refers("../A.FLT")).ends_with("it closes a cycle: a.flt → b.flt → a.flt"));
    assert!(message(&refers("b.flt")).ends_with("it closes a cycle: b.flt → b.flt"));
    assert!(
        message(&refers("")[..340])
            .contains("b.flt, the external reference (63) at byte 336: it is 216 bytes long")
    );
}

#[test]
fn the_quirks_of_writers_change_nothing() {
    let (whole, end) = (depot(), depot().len() - 4);
    let endings = [
        &[0, 11, 0, 8, 0, 0, 0, 0][..],
        &[11, 0, 4, 0],
        b"\0\x0b\0\x04\r\n",
        &[0, 11, 0, 4, 0, 0, 0],
        &[0, 11, 0, 4, 0, 11, 0, 4],
    ];
    for ending in endings {
        assert_eq!(measure(&open([&whole[..end], ending].concat())), measure(&open(depot())));
    }
}

#[test]
fn it_is_not_written() {
    let output =
        Folder::with("db.flt", depot()).command("convert db.flt copy.flt").output().unwrap();
    assert_eq!(
        complaint(&output),
        (2, "error: copy.flt: OpenFlight is read, and not written\n".into())
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_is_an_error_or_leaves_no_geometry(length in 4..depot().len()) {
        let opened = open_as("db.flt", &depot()[..length]);
        prop_assert!(opened.into_iter().all(|document| measure(&document).0 == 0.0));
    }

    #[test]
    fn whatever_opens_passes_lint(changes in prop::collection::vec((0..depot().len(), any::<u8>()), 1..8)) {
        let mut file = depot();
        changes.into_iter().for_each(|(at, byte)| file[at] = byte);
        open_as("db.flt", file).into_iter().for_each(|document| _ = checked(document));
    }
}
