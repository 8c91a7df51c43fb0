//! The baseline of one run: read, or written.

use std::path::{Path, PathBuf};

use crate::cli::Outcome;
use crate::lint::{Acceptance, Baseline, Findings, Options};

#[derive(clap::Args)]
#[command(next_help_heading = "Baseline")]
pub(super) struct BaselineFlags {
    /// Leave out the findings that this baseline accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Accept all present findings but damage, and save them as a baseline
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
}

pub(super) enum BaselineUse {
    Read(Baseline),
    Write(Baseline),
}

impl BaselineFlags {
    pub fn open<'p>(self, files: impl Iterator<Item = &'p Path>) -> Outcome<Option<BaselineUse>> {
        Ok(match (self.baseline, self.write_baseline) {
            (Some(path), _) => Some(BaselineUse::Read(Baseline::open(path, files)?)),
            (_, Some(path)) => Some(BaselineUse::Write(Baseline::create(path, files)?)),
            (None, None) => None,
        })
    }
}

impl BaselineUse {
    pub fn apply(
        &mut self,
        file: &Path,
        options: &Options,
        found: &mut Findings<'_>,
    ) -> Acceptance {
        match self {
            Self::Read(baseline) => baseline.accept(file, options, found),
            Self::Write(baseline) => baseline.record(file, found),
        }
    }

    pub fn finish(self) -> Outcome<()> {
        match self {
            Self::Read(_) => Ok(()),
            Self::Write(baseline) => Ok(baseline.save()?),
        }
    }
}
