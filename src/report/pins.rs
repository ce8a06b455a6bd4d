//! The repairs of a log as a config file.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::Report;
use crate::log::{Outcome, Record};
use crate::prose::printable;
use crate::rules::add_new;
use crate::settings::config::FORMAT_VERSION;

pub fn to_config(report: &Report, root: &Path) -> String {
    let mut pins: BTreeMap<_, (Vec<String>, &str)> = BTreeMap::new();
    for record in report.records(Outcome::Repaired) {
        let (subjects, reason) = pins.entry((pinned_path(record, root), &record.rule)).or_default();
        add_new(subjects, record.subjects.iter().cloned());
        *reason = &record.reason;
    }
    let mut text = format!("version = {FORMAT_VERSION}\n");
    for ((file, rule), (subjects, reason)) in pins {
        let [file, rule] = [file.display().to_string(), rule.clone()].map(toml::Value::from);
        let _ = write!(text, "\n# {}\n[[pin]]\nfile = {file}\nrule = {rule}\n", printable(reason));
        if !subjects.is_empty() {
            let _ = writeln!(text, "subjects = {}", toml::Value::from(subjects));
        }
    }
    text
}

/// Relative to `root`, or else to where the file's path parts from the build folder's, so that it names no machine.
fn pinned_path(record: &Record, root: &Path) -> PathBuf {
    let file = record.path(&record.file);
    let folders = [root].into_iter().chain(Path::new(&record.directory).ancestors());
    folders.filter_map(|folder| file.strip_prefix(folder).ok()).next().unwrap_or(&file).to_owned()
}
