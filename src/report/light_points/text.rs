//! Light points for a person. Points that are alike share a line.

use std::hash::Hash;
use std::io::{self, Write};

use indexmap::IndexMap;

use super::{Answer, Points, words};
use crate::graph::Object;
use crate::light::Detail;
use crate::light::points::{Change, Event, Eye, LightPoint, Reason, Sighting};
use crate::report::lights::page::{Page, metres, triple};
use crate::report::table::Table;
use crate::schema::ClassSet;
use crate::wording::{Count, Grouped, Rounded, Significant};

/// The lines that are shown without `--all`. An airfield has about so many kinds of light.
const LINES: usize = 40;

pub(super) fn write(report: &Points<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::begin(report.query, out)?;
    if report.points.is_empty() {
        return match report.query.filter.narrows_places() {
            true => writeln!(page.out, "No light points match"),
            false => writeln!(
                page.out,
                "No light points; `sedris lights --list` shows the Light Sources"
            ),
        };
    }
    let mut counts: Vec<_> = report.summary().into_iter().collect();
    counts.sort_by_key(|&(name, _)| !matches!(name, "seen" | "on"));
    let counts = counts.into_iter().map(|(name, count)| format!("{} {name}", Grouped(count)));
    let (total, counts) =
        (Count(report.points.len(), "light point"), counts.collect::<Vec<_>>().join(", "));
    match &report.answer {
        Answer::Inventory(points) => {
            writeln!(page.out, "{total}: {counts}\n")?;
            inventory(&mut page, points)
        }
        Answer::View(eye, sightings) => {
            writeln!(page.out, "From {}{}", position(eye), conditions(eye))?;
            writeln!(page.out, "{total}: {counts}\n")?;
            view(&mut page, eye, sightings)
        }
        Answer::Path(path, changes) => {
            let weather = path.first().map(conditions).unwrap_or_default();
            writeln!(page.out, "Along {}{weather}", Count(path.len(), "eye position"))?;
            let seen = groups(changes.iter(), |it| {
                (it.sighting.point.fitting.path.row, it.sighting.point.index())
            });
            writeln!(page.out, "{total}: {} seen at some time\n", Grouped(seen.len()))?;
            along(&mut page, path, changes)
        }
    }
}

fn inventory<'p>(page: &mut Page<'_, 'p>, points: &[LightPoint<'p>]) -> io::Result<()> {
    let titles = [
        "Points",
        "Stands for",
        "Colour",
        ">Candela",
        ">Range",
        "Behaviour",
        "State",
        "Position",
        "",
    ];
    let cells = |point: LightPoint<'_>| {
        [
            point.placed().classification().unwrap_or_default().into(),
            words::colours(point),
            point.candela().map(|it| Significant(it).to_string()).unwrap_or_default(),
            words::range(point).map(metres).unwrap_or_default(),
            words::behaviour(point),
            words::state(point.state()).into(),
            words::why(point),
        ]
    };
    let fittings = points.chunk_by(|a, b| std::ptr::eq(a.fitting, b.fitting) && !is_apart(page));
    let groups = groups(fittings, |run| (cells(run[0]), apart(page, run[0])));
    let mut table = Table::new(titles);
    for (([label, colours, candela, range, behaviour, state, why], _), runs) in
        groups.iter().take(page.limit(LINES))
    {
        let first = runs[0][0];
        let name = names(runs.iter().flat_map(|run| run.iter().copied()));
        let place = page.place(first.fitting.path.branch, first.position());
        table.push([&name, label, colours, candela, range, behaviour, state, &place, why]);
    }
    table.write(page.out, "")?;
    page.more(LINES, groups.len(), "line")
}

fn view<'p>(page: &mut Page<'_, 'p>, eye: &Eye, sightings: &[Sighting<'p>]) -> io::Result<()> {
    // A PAPI is read unit by unit, so only a primitive's own points share a line.
    let key = |it: &&Sighting<'p>| (it.point.fitting.path.row, outcome(it), apart(page, it.point));
    let mut groups: Vec<_> = groups(sightings.iter(), key).into_values().collect();
    if groups.len() > page.limit(LINES) {
        let kind = |it: &&Sighting<'p>| (kind(it.point), outcome(it), apart(page, it.point));
        groups = self::groups(sightings.iter(), kind).into_values().collect();
    }
    let mut table =
        Table::new(["Points", "Reason", "Colour", ">Intensity", ">Lux", ">Distance", ""]);
    for group in groups.iter().take(page.limit(LINES)) {
        let span = |figure: fn(&Sighting<'p>) -> Option<f64>, show: fn(f64) -> String| {
            span(group.iter().filter_map(|it| figure(it)), show)
        };
        table.push([
            &names(group.iter().map(|it| it.point)),
            &group[0].reason.name(),
            &group[0].colour().map_or("", words::colour),
            &span(Sighting::intensity, |it| format!("{it:.2}")),
            &span(Sighting::lux, |it| format!("{it:.1e}")),
            &(span(Sighting::distance, |it| Significant(it).to_string())
                + group[0].distance().map_or("", |_| " m")),
            &words::evidence(group[0], eye),
        ]);
    }
    table.write(page.out, "")?;
    page.more(LINES, groups.len(), "line")
}

fn along<'p>(page: &mut Page<'_, 'p>, path: &[Eye], changes: &[Change<'p>]) -> io::Result<()> {
    let key = |it: &&Change<'p>| {
        let point = it.sighting.point;
        let kind = (kind(point), it.before.map(words::colour), outcome(&it.sighting));
        (it.step, it.event, kind, apart(page, point))
    };
    let groups = groups(changes.iter(), key);
    let (mut table, mut last) = (Table::new([">Step", "Eye", "Points", "Change", ""]), None);
    for group in groups.values().take(page.limit(LINES)) {
        let Change { step, event, sighting, before } = *group[0];
        let [before, now] = [before, sighting.colour()].map(|it| it.map_or("", words::colour));
        let change = match event {
            Event::Appears if step == 0 => format!("seen, {now}"),
            Event::Appears => format!("appears, {now}"),
            Event::ChangesColour => format!("{before} to {now}"),
            Event::Disappears => format!("disappears, {}", sighting.reason.name()),
        };
        let is_new = last.replace(step) != Some(step);
        let [number, eye] =
            if is_new { [step.to_string(), position(&path[step])] } else { Default::default() };
        let points = names(group.iter().map(|it| it.sighting.point));
        table.push([&number, &eye, &points, &change, &words::evidence(&sighting, &path[step])]);
    }
    table.write(page.out, "")?;
    page.more(LINES, groups.len(), "line")
}

/// In the order of their first members.
fn groups<T, K: Hash + Eq>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    items.for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

/// Whether each point has a line of its own.
fn is_apart(page: &Page<'_, '_>) -> bool {
    page.query.detail == Detail::All && page.query.filter.narrows_places()
        || page.query.filter.primitive.is_some()
}

fn apart(page: &Page<'_, '_>, point: LightPoint<'_>) -> Option<(usize, usize)> {
    is_apart(page).then(|| (point.fitting.path.row, point.index()))
}

/// What tells a PAPI from the edge lights beside it.
fn kind(point: LightPoint<'_>) -> impl Hash + Eq + use<> {
    let behaviours = point.fitting.properties.components().map(Object::class);
    (point.placed().classification(), behaviours.collect::<ClassSet>(), point.secondary().is_some())
}

fn outcome(sighting: &Sighting<'_>) -> impl Hash + Eq + use<> {
    let blocker = if let Reason::Hidden { by } = sighting.reason {
        Some(by.primitive().handle())
    } else {
        None
    };
    (sighting.reason.name(), sighting.colour().map(words::colour), blocker)
}

/// `papi in unit_1`, `edge[3]`, `edge (40)`, or `a, b and 12 more (310)`.
fn names<'p>(points: impl Iterator<Item = LightPoint<'p>>) -> String {
    let points: Vec<_> = points.collect();
    let runs: Vec<_> = points.chunk_by(|a, b| std::ptr::eq(a.fitting, b.fitting)).collect();
    let name = |run: &&[LightPoint<'_>]| {
        let within = run[0].via().last().map(|it| format!(" in {}", it.id())).unwrap_or_default();
        let is_one = points.len() == 1 && run[0].fitting.count > 1;
        let index = if is_one { format!("[{}]", run[0].index()) } else { String::new() };
        format!("{}{index}{within}", run[0].primitive().id())
    };
    let named = match runs.len() {
        ..=2 => runs.iter().map(name).collect::<Vec<_>>().join(", "),
        count => format!("{} and {} more", name(&runs[0]), Grouped(count - 1)),
    };
    if points.len() > runs.len() { format!("{named} ({})", Grouped(points.len())) } else { named }
}

/// `2 to 5`, or one figure if the least and the greatest read alike.
fn span(figures: impl Iterator<Item = f64>, show: fn(f64) -> String) -> String {
    let ends = figures.map(|it| [it; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    match ends.map(|ends| ends.map(show)) {
        Some([least, most]) if least != most => format!("{least} to {most}"),
        ends => ends.map(|[one, _]| one).unwrap_or_default(),
    }
}

/// As it was given, since a thousandth of a degree is a hundred metres.
fn position(eye: &Eye) -> String {
    let [x, y, z] = eye.position();
    if x.abs().max(y.abs()) <= 360.0 { format!("({x}, {y}, {z})") } else { triple([x, y, z]) }
}

fn conditions(eye: &Eye) -> String {
    let when = eye.when.map(|it| format!(", at {} s", Rounded(it)));
    let visibility = eye.visibility.map(|it| format!(", visibility {}", metres(it)));
    let threshold = eye.least_lux().map(|it| format!(", threshold {it:e} lux"));
    [when, visibility, threshold].into_iter().flatten().collect()
}
