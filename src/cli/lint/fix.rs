//! `sedris lint --fix`.

use std::path::{Path, PathBuf};

use crate::cli::{Outcome, convert, output, progress};
use crate::lint::{self, Options};
use crate::report::Report;
use crate::report::losses::LossReport;
use crate::wording::Count;
use crate::{Format, SaveOptions};

#[derive(clap::Args)]
#[command(next_help_heading = "Repair")]
pub(super) struct FixFlags {
    /// Write a copy with the faults repaired that have one right repair, and lint that
    #[arg(long, value_name = "OUT")]
    fix: Option<PathBuf>,
    /// Replace OUT if it exists
    #[arg(long, requires = "fix")]
    force: bool,
}

impl FixFlags {
    /// Writes the repaired copy if one is asked for, and returns the paths to lint.
    pub fn apply(
        self,
        paths: Vec<PathBuf>,
        options: impl Fn(&Path) -> Outcome<Options>,
    ) -> Outcome<Vec<PathBuf>> {
        let Some(out) = self.fix else { return Ok(paths) };
        let [path] = &paths[..] else {
            return Err("--fix repairs one transmittal at a time".into());
        };
        let saving = SaveOptions::default().replace(self.force).keep_text(true);
        if Format::of(&out).is_some_and(Format::is_foreign) {
            let out = out.display();
            return Err(format!(
                "{out}: that format loses content; name a .stf, .drm or .json file"
            )
            .into());
        }
        saving.check(&out)?;
        progress::phase("reading", path);
        let mut document = crate::open(path)?;
        output::missing_meshes(&document);
        progress::phase("repairing", path);
        let repairs = lint::fix(&mut document, &options(path)?)?;
        progress::phase("checking", path);
        let conversion = saving.prepare(document, &out)?;
        convert::tell_obstacles(path, &conversion)?;
        progress::phase("writing", &out);
        conversion.save()?;

        let losses = LossReport::new([path, &out], true, conversion.losses(), false);
        output::aside(|out| losses.write_text(out));
        output::some(path, &repairs, output::note);
        output::note(format!("wrote {} with {}", out.display(), Count(repairs.len(), "repair")));
        Ok(vec![out])
    }
}
