//! Tables and grids as CSV, NPY and GeoTIFF, through the library.

use std::fs;
use std::io::{self, Cursor};
use std::process::Command;

use sedris::Document;
use sedris::extract::{Notes, Table};
use serde_json::{Value, json};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::support::{
    Folder, assert_near, documents, open_as, project, project_text, shared, stdout,
};

const X: &str = "SPATIAL_LINEAR_PRIMARY_COORDINATE";
const Y: &str = "SPATIAL_LINEAR_SECONDARY_COORDINATE";
const Z: &str = "SPATIAL_LINEAR_TERTIARY_COORDINATE";
const LONGITUDE: &str = "SPATIAL_ANGULAR_PRIMARY_COORDINATE";
const LATITUDE: &str = "SPATIAL_ANGULAR_SECONDARY_COORDINATE";
const SEASONS: &str = "Enumeration Axis(axis_type: SEASON, axis_value_array: [SUMMER, WINTER])\n";

fn frame(value: &str) -> String {
    format!("srf_context_info: (srf_parameters_info: (rt_code: UNSPECIFIED, value: {value}))")
}

fn template(orm: &str, parameters: &str) -> String {
    frame(&format!("TEMPLATE(orm_code: {orm}, parameters: {parameters})"))
}

fn geodetic(orm: &str) -> String {
    template(orm, "CELESTIODETIC(0)")
}

fn member(orm: &str, member: &str) -> String {
    frame(&format!("SET(orm_code: {orm}, srfs_code_info: {member})"))
}

fn utm() -> String {
    member("WGS_1984", "UNIVERSAL_TRANSVERSE_MERCATOR(ZONE_32_NORTHERN_HEMISPHERE)")
}

fn regular(label: &str, count: u32, first: f64, spacing: f64) -> String {
    let unit = if label.contains("ANGULAR") { "DEGREE_ARC" } else { "METRE" };
    format!(
        "Regular Axis(axis_type: {label}, axis_value_count: {count}, value_unit: {unit},
           interpolation_type: LINEAR, first_value: LONG_FLOAT({first}),
           spacing: LONG_FLOAT({spacing}), spacing_type: ARITHMETIC, axis_alignment: LOWER)\n"
    )
}

fn irregular(label: &str, values: &[&str]) -> String {
    let values = values.join("), LONG_FLOAT(");
    format!(
        "Irregular Axis(axis_type: {label}, value_unit: METRE, interpolation_type: LINEAR,
           axis_value_array: [LONG_FLOAT({values})])\n"
    )
}

fn property(label: &str, value_type: &str, more: &str) -> String {
    format!(
        "Table Property Description(meaning: ATTRIBUTE({label}), value_type: {value_type}) {{ {more} }}\n"
    )
}

fn missing(integer: i32) -> String {
    format!(
        "Property Characteristic(meaning: MISSING, characteristic_value: INTEGER(SINGLE_VALUE({integer})))"
    )
}

fn elevations(cells: &str) -> String {
    let description = property("TERRAIN_ELEVATION", "SINGLE_LONG_FLOAT", "");
    description.replace("value_type", "value_unit: METRE, value_type")
        + &format!("column [{cells}]")
}

fn grid(frame: &str, content: &str) -> String {
    format!(
        "Property Grid @grid(location_index: [0, 0], relative_to_hook_point: true, {frame}) {{ {content} }}"
    )
}

fn hooked(frame: &str, location: &str, grid: &str) -> String {
    format!(
        "Environment Root({frame}) {{ Property Grid Hook Point @hook {{ {location}; {grid} }} }}"
    )
}

fn open(content: &str) -> Document {
    open_as("table.drm", format!("drm 1\nTransmittal Root {{ {content} }}"))
        .unwrap_or_else(|it| panic!("{it}"))
}

fn in_utm(content: &str) -> Document {
    open(&hooked(&utm(), "TM Augmented 3D Location(500000, 5000000, 7)", &grid(&utm(), content)))
}

fn in_library(content: &str) -> Document {
    open(&format!("Data Table Library {{ Property Table @table {{ {content} }} }}"))
}

fn csv_of(table: Table<'_>) -> (Vec<String>, Notes) {
    let mut out = Vec::new();
    let notes = table.write_csv(&mut out).unwrap();
    (String::from_utf8(out).unwrap().lines().map(String::from).collect(), notes)
}

fn csv(document: &Document) -> (Vec<String>, Notes) {
    csv_of(Table::all(document)[0])
}

fn npy(document: &Document) -> (Vec<u8>, Notes) {
    let mut out = Vec::new();
    let notes = Table::all(document)[0].write_npy(&mut out).unwrap();
    (out, notes)
}

fn geotiff(table: Table<'_>) -> Result<(Vec<u8>, Notes), String> {
    let mut out = Cursor::new(Vec::new());
    let notes = table.write_geotiff(&mut out).map_err(|error| error.to_string())?;
    Ok((out.into_inner(), notes))
}

/// The north-west corner and the size of a pixel, and the pixels of a band of reals.
fn raster(document: &Document) -> ([f64; 4], Vec<f64>) {
    let (bytes, _) = geotiff(Table::all(document)[0]).unwrap();
    let mut decoder = Decoder::new(Cursor::new(bytes)).unwrap();
    let tie = decoder.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap();
    let pixel = decoder.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap();
    let tiff::decoder::DecodingResult::F64(pixels) = decoder.read_image().unwrap() else {
        panic!()
    };
    ([tie[3], tie[4], pixel[0], pixel[1]], pixels)
}

#[track_caller]
fn assert_says(sentences: &[String], words: &str) {
    assert!(sentences.len() == 1 && sentences[0].contains(words), "{sentences:?}");
}

#[test]
fn the_valley_has_a_grid_and_a_table() {
    let document = sedris::open(project("transmittals/valley.drm")).unwrap();
    let [grid, table] = Table::all(&document)[..] else { panic!() };
    assert_eq!(grid.hook_point().unwrap().id().to_string(), "corner");
    assert_eq!((grid.is_grid(), table.is_grid(), table.hook_point()), (true, false, None));
    let (rows, notes) = csv_of(grid);
    assert_eq!(rows[0], format!("{Y},{X},{Z},TERRAIN_ELEVATION"));
    assert_eq!([&rows[2], &rows[35]], ["5200000,500050,0,428.0", "5200200,500300,0,"]);
    assert!(notes.warnings.is_empty() && notes.gaps.is_empty(), "{notes:?}");
    assert_eq!(csv_of(table).0[..2], ["SEASON,AIR_TEMPERATURE", "SPRING,9.5"]);
    assert!(geotiff(table).unwrap_err().contains("seasons: it is no Property Grid"));
}

#[test]
fn alignment_and_spacing_place_each_cell() {
    for (spacing, alignment, expected) in [
        ("ARITHMETIC", "LOWER", ["1", "5"]),
        ("ARITHMETIC", "UPPER", ["5", "9"]),
        ("ARITHMETIC", "MEDIAN", ["3", "7"]),
        ("ARITHMETIC", "NONE", ["3", "7"]),
        ("GEOMETRIC", "LOWER", ["1", "4"]),
        ("GEOMETRIC", "MEDIAN", ["2.5", "10"]),
        ("GEOMETRIC", "GEOMETRIC_MEAN", ["2", "8"]),
    ] {
        let axis = regular("LENGTH", 2, 1.0, 4.0).replace("ARITHMETIC", spacing);
        let (rows, _) = csv(&in_library(&(axis.replace("LOWER", alignment) + &elevations("0, 0"))));
        assert_eq!(rows[1..], expected.map(|it| format!("{it},0.0")), "{spacing} {alignment}");
    }
}

#[test]
fn every_kind_of_cell_is_written() {
    let document = in_library(
        &[
            "Interval Axis(axis_type: LENGTH, value_unit: METRE, axis_interval_value_array: [
               FLOAT(GE_LT_INTERVAL(0, 10)), FLOAT(GE_SEMI_INTERVAL(10))])\n",
            &property("SEASON", "ENUMERATION", ""),
            &property("ACOUSTIC_REFLECTOR", "BOOLEAN", ""),
            &property("PRIORITY", "INTEGER", ""),
            &property("PRIORITY", "SINGLE_INTEGER", &missing(-1)),
            &format!(
                "Table Property Description(meaning: INDEX(DATA_TABLE_LIBRARY), value_type: INDEX_CODE) {{ {} }}\n",
                missing(-1)
            ),
            "column [1, none]; column [1, 0]; column [SINGLE_VALUE(3), CLOSED_INTERVAL(1, 5)]
             column [-1, -2]; column [1, 4294967295]",
        ]
        .concat(),
    );
    let expected = [
        "LENGTH,SEASON,ACOUSTIC_REFLECTOR,PRIORITY,PRIORITY.2,DATA_TABLE_LIBRARY",
        "\"[0, 10)\",SPRING,true,3,,1",
        "\"[10, inf)\",,false,\"[1, 5]\",-2,",
    ];
    assert_eq!(csv(&document).0, expected);

    let (bytes, notes) = npy(&document);
    let array = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!(array.shape(), [2, 5]);
    let values = format!("{:?}", array.into_vec::<f64>().unwrap());
    assert_eq!(values, "[1.0, 1.0, 3.0, NaN, 1.0, NaN, 0.0, NaN, -2.0, NaN]");
    assert_says(&notes.gaps, "PRIORITY has 1 interval written as no data");
    assert_says(&notes.warnings, "SEASON are given by EDCS code");
}

#[test]
fn strings_stay_text_and_are_no_numbers() {
    let axis = r#"Irregular Axis(axis_type: NAME, interpolation_type: DISALLOWED, axis_value_array: [STRING("=1+1")]);"#;
    let document = in_library(&(axis.to_owned() + &property("NAME", "STRING", "")));
    let (rows, notes) = csv(&document);
    assert_eq!(rows[1], "'=1+1,");
    assert_says(&notes.warnings, "holds no cells of NAME");
    let error = Table::all(&document)[0].write_npy(io::sink()).unwrap_err().to_string();
    assert!(error.contains("NAME is of the type STRING"), "{error}");
}

#[test]
fn a_raster_is_north_up_whatever_the_axes() {
    let (east, west) = (regular(X, 3, 0.0, 10.0), regular(X, 3, 20.0, -10.0));
    let (north, south) = (regular(Y, 2, 0.0, 20.0), regular(Y, 2, 20.0, -20.0));
    let kilometres = regular(Y, 2, 0.0, 0.02).replace("METRE", "METRE, value_scale: KILO");
    for (first, second, cells) in [
        (&south, &east, "1, 2, 3, 4, 5, 6"),
        (&north, &west, "6, 5, 4, 3, 2, 1"),
        (&east, &north, "4, 1, 5, 2, 6, 3"),
        (&west, &south, "3, 6, 2, 5, 1, 4"),
        (&irregular(X, &["0", "10", "20"]), &kilometres, "4, 1, 5, 2, 6, 3"),
    ] {
        let (place, pixels) = raster(&in_utm(&format!("{first}{second}{}", elevations(cells))));
        assert_eq!(place, [499_995.0, 5_000_030.0, 10.0, 20.0], "{first}{second}");
        assert_eq!(pixels, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "{first}{second}");
    }
}

#[test]
fn a_raster_of_several_strips_keeps_its_order() {
    let (width, height) = (30_000, 5);
    let cells: String = (0..width * height).map(|cell| format!("{cell},")).collect();
    let axes = regular(X, width, 0.0, 1.0) + &regular(Y, height, 0.0, 1.0);
    let (_, pixels) = raster(&in_utm(&(axes + &elevations(&cells))));
    let rows = (0..height).rev().flat_map(|y| (0..width).map(move |x| f64::from(x * height + y)));
    assert!(pixels.into_iter().eq(rows));
}

#[test]
fn a_raster_needs_two_even_axes() {
    let one = regular(X, 1, 0.0, 10.0);
    let (place, _) = raster(&in_utm(&(regular(Y, 1, 0.0, 4.0) + &one + &elevations("1"))));
    assert_eq!(place, [499_995.0, 5_000_002.0, 10.0, 4.0]);
    for (axis, cells, cause) in [
        (irregular(Y, &["0", "1", "3"]), "1, 2, 3", "is not evenly spaced"),
        (
            regular(Y, 3, 1.0, 2.0).replace("ARITHMETIC", "GEOMETRIC"),
            "1, 2, 3",
            "is not evenly spaced",
        ),
        (irregular(Y, &["0"]), "1", "gives its one cell no width"),
        (regular(Z, 1, 0.0, 1.0), "1", "lacks the two horizontal axes"),
        (one.clone(), "1", "the same coordinate as an earlier one"),
        (regular(LATITUDE, 1, 0.0, 1.0), "1", "is no coordinate of the frame"),
        (regular(Y, 1, 0.0, 1.0).replace("METRE", "SECOND"), "1", "cannot be in SECOND"),
    ] {
        let document = in_utm(&(axis + &one + &elevations(cells)));
        let error = geotiff(Table::all(&document)[0]).unwrap_err();
        assert!(error.starts_with("Property Grid grid: ") && error.contains(cause), "{error}");
    }
}

fn one_cell() -> String {
    regular(X, 1, 0.0, 10.0) + &regular(Y, 1, 0.0, 10.0) + &elevations("1")
}

#[test]
fn the_hook_point_is_converted_to_the_grids_frame() {
    let scene =
        |orm| hooked(&geodetic(orm), "CD 3D Location(9, 0, 12)", &grid(&utm(), &one_cell()));
    let (rows, _) = csv(&open(&scene("WGS_1984")));
    let row: Vec<f64> = rows[1].split(',').map(|it| it.parse().unwrap()).collect();
    assert_near(&json!(row[..3]), [500_000.0, 0.0, 12.0], 1e-6);

    let document = open(&scene("EUROPE_1950"));
    let (rows, notes) = csv(&document);
    assert_eq!(rows[1], "0,0,1.0");
    assert_says(&notes.gaps, "not fixed to the same ORM");
    assert!(geotiff(Table::all(&document)[0]).unwrap_err().contains("not fixed to the same ORM"));
}

#[test]
fn a_shared_grid_comes_once_for_each_hook_point() {
    let library = format!("Data Table Library {{ {} }}", grid("", &one_cell()));
    let (rows, notes) = csv(&open(&library));
    assert_eq!(rows[1], "0,0,1.0");
    assert_says(&notes.warnings, "it has no hook point, so its coordinates are offsets");

    let hook = |x| format!("Property Grid Hook Point {{ LSR 3D Location({x}, 2, 3); @grid }}");
    let document = open(&format!(
        "{library}
         Environment Root {{ Union Of Geometry Hierarchy {{ {}; {} }} }}
         Model Library {{ Model @hut(name: \"Hut\") {{ Geometry Model {{ {} }} }} }}",
        hook(10),
        hook(20),
        hook(30)
    ));
    let written: Vec<_> = Table::all(&document).into_iter().map(csv_of).collect();
    let rows: Vec<_> = written.iter().map(|(rows, _)| &rows[1]).collect();
    assert_eq!(rows, ["10,2,3,1.0", "20,2,3,1.0", "30,2,3,1.0"]);
    assert_says(&written[2].1.warnings, "within Model hut");
    assert_says(&geotiff(Table::all(&document)[0]).unwrap().1.warnings, "no CRS");
}

#[test]
fn a_location_index_that_is_not_at_the_hook_point_is_noted() {
    let text = project_text("transmittals/valley.drm");
    for (index, first, is_stray) in
        [("1, 0", 0, true), ("0, 0", -50, true), ("1, 1", -50, false), ("-2, -2", 100, false)]
    {
        let text = text.replace("[0, 0]", &format!("[{index}]"));
        let text = text.replace("LONG_FLOAT(0)", &format!("LONG_FLOAT({first})"));
        let (_, notes) = csv(&open_as("valley.drm", text).unwrap());
        assert_eq!(notes.warnings.concat().contains("location_index"), is_stray, "{index} {first}");
    }
}

#[test]
fn a_vast_table_with_no_cells_is_refused() {
    let axes = regular("LENGTH", 16_000, 0.0, 1.0) + &regular("WIDTH", 16_000, 0.0, 1.0);
    let document = in_library(&(axes + &property("PRIORITY", "SINGLE_INTEGER", "")));
    let error = Table::all(&document)[0].write_csv(io::sink()).unwrap_err().to_string();
    assert!(error.contains("its unwritten cells make more than"), "{error}");
}

#[test]
fn a_full_disk_is_an_error() {
    let document = in_utm(&one_cell());
    let table = Table::all(&document)[0];
    assert!(table.write_csv(&mut [0; 20][..]).is_err());
    assert!(table.write_npy(&mut [0; 20][..]).is_err());
    assert!(table.write_geotiff(Cursor::new(&mut [0; 200][..])).is_err());
}

/// What rasterio or NumPy finds in each file.
fn read_by_python(extension: &str, files: impl IntoIterator<Item = Vec<u8>>) -> Vec<Value> {
    let (folder, mut python) = (Folder::new(), Command::new("python3"));
    python.arg(project("tools/extract/read_grids.py"));
    for (number, bytes) in files.into_iter().enumerate() {
        let name = format!("{number}.{extension}");
        folder.write(&name, bytes);
        python.arg(folder.path(&name));
    }
    documents(stdout(&mut python).as_bytes())
}

fn read_by_gdal<'d>(documents: impl IntoIterator<Item = &'d Document>) -> Vec<Value> {
    let grids = documents.into_iter().flat_map(Table::all).filter(Table::is_grid);
    read_by_python("tif", grids.map(|grid| geotiff(grid).unwrap().0))
}

#[test]
#[ignore = "needs Python, and the packages of tools/requirements.txt"]
fn gdal_and_numpy_read_bands_and_no_data() {
    let axes = regular(X, 2, 0.0, 10.0) + &regular(Y, 1, 0.0, 10.0);
    let integers = |more: &str| property("PRIORITY", "SINGLE_INTEGER", more);
    let names = r#"Irregular Axis(axis_type: NAME, interpolation_type: DISALLOWED, axis_value_array: [STRING("<é & \"b\">")]);"#;
    let documents = [
        sedris::open(project("transmittals/valley.drm")).unwrap(),
        // The first property's sentinel is data in the second.
        in_utm(&format!(
            "{axes}{SEASONS}{}{} column [1, 2, -1, 4]; column [-1, 6, 7, none]",
            integers(&missing(-1)),
            property("SEASON", "ENUMERATION", "")
        )),
        in_utm(&format!("{axes}{names}{} column [-2147483648, none]", integers(""))),
        in_utm(&format!(
            "{axes}{} column [4000000000, none]",
            property("AERIAL_COUNT", "SINGLE_COUNT", "")
        )),
    ];
    let [valley, seasons, extreme, counts] = &read_by_gdal(&documents)[..] else { panic!() };
    assert_eq!(valley["epsg"], 32632);
    assert_eq!([&valley["names"][0], &valley["units"][0]], ["TERRAIN_ELEVATION", "METRE"]);
    assert_eq!(valley["pixels"][0], json!([500_000.0, 5_200_200.0, 470.0]));
    assert_eq!(valley["pixels"][6], json!([500_300.0, 5_200_200.0, null]));

    assert_eq!([&seasons["type"], &seasons["names"][1]], ["int32", "PRIORITY, SEASON=WINTER"]);
    assert_eq!(seasons["tags"]["SEASON.1"], "SPRING");
    assert_eq!(
        seasons["pixels"],
        json!([[5e5, 5e6, 1, 2, -1, 6], [500_010.0, 5e6, null, 4, 7, null]])
    );

    assert_eq!(extreme["names"][0], "PRIORITY, NAME=<é & \"b\">");
    assert_eq!(extreme["pixels"], json!([[5e5, 5e6, -2_147_483_648.0], [500_010.0, 5e6, null]]));
    assert_eq!(counts["pixels"], json!([[5e5, 5e6, 4_000_000_000_u32], [500_010.0, 5e6, null]]));

    let array = &read_by_python("npy", [npy(&documents[0]).0])[0];
    assert_eq!(array["shape"], json!([5, 7, 1]));
    assert_eq!([&array["values"][1], &array["values"][34]], [&json!(428.0), &Value::Null]);
}

/// Each grid is hooked at a longitude and latitude, where PROJ must find its pixel again.
#[test]
#[ignore = "needs Python, and the packages of tools/requirements.txt"]
fn gdal_finds_each_frames_cells_where_they_were_hooked() {
    let mut cases = Vec::new();
    let mut add = |orm: &str, own: String, place: [f64; 2], epsg: Option<u32>| {
        let content = match own.contains("DETIC") {
            true => {
                regular(LONGITUDE, 1, 0.0, 0.5) + &regular(LATITUDE, 1, 0.0, 0.5) + &elevations("1")
            }
            false => one_cell(),
        };
        let location = format!("CD 3D Location({}, {}, 0)", place[0], place[1]);
        cases.push((
            open(&hooked(&geodetic(orm), &location, &grid(&own, &content))),
            own,
            place,
            epsg,
        ));
    };
    for (orm, epsg) in [("WGS_1984", Some(4326)), ("N_AM_1927", Some(4267)), ("MM5_1997", None)] {
        add(orm, geodetic(orm), [-100.0, 40.0], epsg);
    }
    add("MARS_2000", template("MARS_2000", "PLANETODETIC(0)"), [30.0, 10.0], None);
    let in_radians = geodetic("WGS_1984").replacen('(', "(angular_unit: RADIAN, ", 1);
    add("WGS_1984", in_radians, [10.0, 50.0], Some(4326));
    add("WGS_1984", utm().replacen('(', "(linear_scale: KILO, ", 1), [10.0, 50.0], Some(32632));
    for (orm, zone, latitude, epsg) in [
        ("WGS_1984", 60, -40.0, Some(32760)),
        ("WGS_1972", 1, 40.0, Some(32201)),
        ("N_AM_1927", 22, 45.0, Some(26722)),
        ("N_AM_1983", 23, 45.0, Some(26923)),
        ("ETRS_1989", 37, 45.0, Some(25837)),
        ("EUROPE_1950", 28, 45.0, Some(23028)),
        ("GDA_1994", 58, -30.0, Some(28358)),
        ("AUSTRALIAN_GEOD_1966", 49, -30.0, Some(20249)),
        ("AUSTRALIAN_GEOD_1984", 56, -30.0, Some(20356)),
        ("JGD_2000", 55, 40.0, Some(3101)),
        ("TOKYO_1991", 51, 30.0, Some(3092)),
        ("SIRGAS_2000", 22, 3.0, Some(31976)),
        ("SIRGAS_2000", 17, -3.0, Some(31977)),
        ("N_AM_1983", 32, 45.0, None),
        ("ADINDAN_1991", 37, 10.0, None),
    ] {
        let half = if latitude < 0.0 { "SOUTHERN" } else { "NORTHERN" };
        let own =
            member(orm, &format!("UNIVERSAL_TRANSVERSE_MERCATOR(ZONE_{zone}_{half}_HEMISPHERE)"));
        add(orm, own, [f64::from(zone) * 6.0 - 182.0, latitude], epsg);
    }
    for (orm, name, place, epsg) in [
        ("OSGB_1936", "BRITISH_NATIONAL_GRID_AIRY", [-1.0, 52.0], Some(27700)),
        ("ETRS_1989", "BRITISH_OSGRS80_GRID", [-1.0, 52.0], None),
        ("N_AM_1983", "DELAWARE_SPCS_1983", [-75.5, 39.0], Some(26957)),
        ("IRELAND_1965", "IRISH_GRID_1965", [-7.0, 53.0], Some(29902)),
        ("ETRS_1989", "IRISH_TRANSVERSE_MERCATOR_1989", [-7.0, 53.0], Some(2157)),
        ("RGF_1993", "LAMBERT_93", [2.0, 47.0], Some(2154)),
        ("NTF_1896_PM_PARIS", "LAMBERT_II_WIDE", [1.0, 47.0], Some(27572)),
        ("N_AM_1983", "MARYLAND_SPCS_1983", [-76.0, 39.0], Some(26985)),
    ] {
        add(orm, frame(&format!("INSTANCE({name})")), place, epsg);
    }
    for (orm, name, place, epsg) in [
        ("N_AM_1983", "ALABAMA_SPCS(WEST_ZONE)", [-87.0, 33.0], Some(26930)),
        ("JGD_2000", "JAPAN_RECTANGULAR_PLANE_CS(ZONE_IX)", [140.0, 35.5], Some(2451)),
        ("NTF_1896_PM_PARIS", "LAMBERT_NTF(ZONE_IV)", [6.5, 42.0], Some(27564)),
        ("WGS_1984", "UNIVERSAL_POLAR_STEREOGRAPHIC(SOUTHERN_POLE)", [20.0, -85.0], Some(32761)),
        ("N_AM_1983", "WISCONSIN_SPCS(NORTH_ZONE)", [-91.0, 46.0], Some(32152)),
    ] {
        add(orm, member(orm, name), place, epsg);
    }
    for (orm, name, more) in [
        ("WGS_1984", "MERCATOR", "central_scale: 0.9"),
        ("ROME_1940_PM_ROME", "TRANSVERSE_MERCATOR", "origin_latitude: 0.5, central_scale: 0.999"),
        (
            "MM5_1997",
            "LAMBERT_CONFORMAL_CONIC",
            "origin_latitude: 0.7, latitude1: 0.6, latitude2: 0.9",
        ),
        ("WGS_1984", "POLAR_STEREOGRAPHIC", "polar_aspect: NORTH, central_scale: 0.97"),
        ("MM5_1997", "POLAR_STEREOGRAPHIC", "polar_aspect: NORTH, central_scale: 1"),
        ("MM5_1997", "EQUIDISTANT_CYLINDRICAL", "central_scale: 0.8"),
    ] {
        let parameters = format!(
            "{name}(origin_longitude: 0.2, false_easting: 100, false_northing: 200, {more})"
        );
        add(orm, template(orm, &parameters), [13.0, 50.0], None);
    }

    let found = read_by_gdal(cases.iter().map(|case| &case.0));
    assert_eq!(found.len(), cases.len());
    let is_wrong = |((_, _, place, epsg), found): &(&(_, _, [f64; 2], Option<u32>), Value)| {
        let is_near =
            |at: usize| found["first"][at].as_f64().is_some_and(|it| (it - place[at]).abs() < 1e-7);
        !(is_near(0) && is_near(1)) || (epsg.is_some() && found["epsg"] != json!(epsg))
    };
    let wrong = cases.iter().zip(found).filter(is_wrong);
    let wrong: Vec<_> = wrong.map(|(case, found)| format!("{}: {found}", case.1)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs ../shared, Python, and the packages of tools/requirements.txt"]
fn the_expected_answers_are_met() {
    let document = sedris::open(shared("extraction/land.drm")).unwrap();
    let expected = &documents(&fs::read(shared("extraction/land.json")).unwrap())[0];
    let (grids, rasters) = (Table::all(&document), read_by_gdal([&document]));
    assert_eq!(grids.len(), 3);
    for (grid, raster) in grids.into_iter().zip(rasters) {
        let cells = expected["grids"][grid.object().id().to_string()].as_array().unwrap();
        let (rows, notes) = csv_of(grid);
        let columns = [X, Y, "TERRAIN_ELEVATION"]
            .map(|label| rows[0].split(',').position(|heading| heading == label).unwrap());
        let cell =
            |row: &String| json!(columns.map(|at| row.split(',').nth(at)?.parse::<f64>().ok()));
        assert_eq!(&rows[1..].iter().map(cell).collect::<Vec<_>>(), cells);
        assert!(notes.warnings.is_empty(), "{notes:?}");

        let pixels = raster["pixels"].as_array().unwrap();
        assert!(pixels.len() == cells.len() && cells.iter().all(|cell| pixels.contains(cell)));
        assert_eq!(raster["epsg"], expected["epsg"]);
    }
}

#[test]
#[ignore = "needs ../shared, which has the public transmittals"]
fn the_samples_tables_come_out() {
    let open = |name| sedris::open(shared(&format!("stf/samples/{name}.stf"))).unwrap();
    let wind = open("WindData");
    assert_eq!(Table::all(&wind).len(), 3);
    let (rows, notes) = csv(&wind);
    assert!(
        rows[0].starts_with(&format!("{Z},{LONGITUDE},{LATITUDE},WIND_DIRECTION,")),
        "{}",
        rows[0]
    );
    assert_eq!((rows.len(), &*rows[1]), (42, "0.1,-76.1469,38.1817,39.6,0.2,1014.8,25.5,48.7"));
    assert!(notes.warnings.is_empty(), "{notes:?}");

    for document in ["tables_big", "tables_c", "tables_cpp"].map(open) {
        assert!(!Table::all(&document).is_empty());
        for table in Table::all(&document) {
            let mut bytes = Vec::new();
            table.write_npy(&mut bytes).unwrap();
            let array = npyz::NpyFile::new(&bytes[..]).unwrap();
            let properties = *array.shape().last().unwrap() as usize;
            let blanks = array.into_vec::<f64>().unwrap().into_iter().map(f64::is_nan);
            let (rows, notes) = csv_of(table);
            assert!(notes.gaps.is_empty(), "{notes:?}");
            let text = rows.join("\n");
            let records = csv::Reader::from_reader(text.as_bytes()).into_records();
            let fields = records.map(Result::unwrap).flat_map(|row| {
                let cells = row.iter().skip(row.len() - properties);
                Vec::from_iter(cells.map(|it| it.is_empty() || it.starts_with(['[', '('])))
            });
            assert!(fields.eq(blanks), "{}", table.object());
        }
    }
}
