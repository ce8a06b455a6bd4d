use std::io::BufReader;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::command::Command;
use crate::rules::{self, Failure};
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Options {
    /// The log; stdin if left out
    log: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let path = options.log.unwrap_or_else(|| "/dev/stdin".into());
    let log = std::fs::File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let (diagnostics, settings) = (crate::diagnostics::parse(BufReader::new(log)), Settings::load()?);
    let command = Command::unknown();
    let failure = Failure {
        command: &command,
        diagnostics: &diagnostics,
        settings: &settings,
        is_live: false,
        logged_cuda: None,
    };
    for verdict in rules::examine(&failure, &settings, |_, _| true) {
        println!("cudashim: {}", verdict.finding.hint(verdict.rule.id(), None));
    }
    Ok(ExitCode::SUCCESS)
}
