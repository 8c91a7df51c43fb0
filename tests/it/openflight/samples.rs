//! Real files, against OpenSceneGraph's figures.

use std::fs;

use glam::DVec3;
use sedris::light::points::LightPoints;
use sedris::scene::{Options, Scene};
use sedris::{Class, Document};

use super::{checked, count, measure};
use crate::support::{Folder, complaint, shared};

#[test]
#[ignore = "needs the conformance data"]
fn each_sample_has_its_area_box_and_lights_in_every_format() {
    let table = fs::read_to_string(shared("openflight/samples/expected.tsv")).unwrap();
    for line in table.lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        let number = |column: usize| cells[column].parse().unwrap_or(f64::NAN);
        let expected =
            [5, 8].map(|first| DVec3::new(number(first), number(first + 1), number(first + 2)));
        let (folder, source) = (Folder::new(), shared(&format!("openflight/samples/{}", cells[0])));
        let converted = ["copy.stf", "copy.glb"].map(|name| {
            let (status, message) =
                complaint(&folder.command("convert").arg(&source).arg(name).output().unwrap());
            assert_eq!(status, 0, "{}: {message}", cells[0]);
            folder.path(name)
        });
        for path in [source.clone()].into_iter().chain(converted) {
            let document: Document = checked(sedris::open(&path).unwrap());
            let (area, bounds) = measure(&document);
            let [mut low, mut high] = bounds.map(DVec3::from);
            if path.ends_with("copy.glb") {
                (low, high) =
                    (DVec3::new(low.x, -high.z, low.y), DVec3::new(high.x, -low.z, high.y));
            }
            let slack = 2e-6 * expected[0].abs().max(expected[1].abs()).max_element();
            let has_box = area == 0.0
                || low.abs_diff_eq(expected[0], slack) && high.abs_diff_eq(expected[1], slack);
            let what = format!("{} as {}: {area} m², {low} to {high}", cells[0], path.display());
            assert!(has_box && (area - number(3)).abs() <= 0.005 * number(3), "{what}");
            let scene = Scene::new(&document, &Options::default()).unwrap();
            let lights =
                [LightPoints::new(&scene).unwrap().len(), count(&document, Class::LightSource)];
            assert_eq!(lights.map(|it| it as f64), [number(11) + number(12), number(13)], "{what}");
        }
    }
    assert!(table.lines().count() > 10);
}
