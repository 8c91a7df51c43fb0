//! `sedris lint --fix`.

use std::path::{Path, PathBuf};

use crate::SaveOptions;
use crate::cli::{Outcome, convert, output, progress};
use crate::lint::{self, Options};
use crate::wording::Count;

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
        let saving = SaveOptions::default().replace(self.force);
        if saving.check(&out)?.is_foreign() {
            let out = out.display();
            return Err(format!(
                "{out}: that format loses content; name a .stf, .drm or .json file"
            )
            .into());
        }
        progress::phase("reading", path);
        let mut document = crate::open(path)?;
        progress::phase("repairing", path);
        let repairs = lint::fix(&mut document, &options(path)?)?;
        progress::phase("checking", path);
        let conversion = saving.prepare(document, &out)?;
        convert::tell_obstacles(path, &conversion)?;
        progress::phase("writing", &out);
        conversion.save()?;

        output::some(path, &repairs, output::note);
        output::note(format!("wrote {} with {}", out.display(), Count(repairs.len(), "repair")));
        Ok(vec![out])
    }
}
