use std::ffi::OsString;
use std::path::Path;

use super::{Docs, Draft, Failure, Finding, Reach, Repair, Rule};
use crate::diagnostics::Diagnostic;
use crate::toolchain::{IncludeFolder, Toolchain, Toolkit};

pub static RULE: Rule = Rule {
    id: "toolkit-warnings",
    docs: Docs {
        summary: "`-Werror` makes a warning in one of the toolkit's headers fatal",
        symptom: "cuda_fp4.hpp: error: unused parameter 'fp4_interpretation' [-Werror=unused-parameter]",
        cause: "The toolkit's folder is given with `-I`, so its headers get the project's warnings.",
        versions: "Any; `cuda_fp4.hpp` from CUDA 12.8.",
        action: "Reads the toolkit's include folders as system folders.",
        safety: "The same headers are read, and warnings in the project's own files stay errors.",
        upstream: "Give the toolkit with `-isystem`, as CMake's `CUDA::` targets do.",
    },
    recognise,
    repair: Some(Repair::by_default(Reach::Source, apply)),
};

fn recognise(error: &Diagnostic, failure: &Failure) -> Option<Finding> {
    let warning = error.promoted_warning()?;
    let file = Path::new(error.file());
    let is_toolkits = match failure.toolchain() {
        Some(toolchain) => toolkit_folders(toolchain).iter().any(|folder| holds(&folder.path, file)),
        None => {
            file.file_name()?.to_str()?.starts_with("cu")
                && error.file().to_lowercase().contains("cuda")
                && error.file().contains("/include/")
        }
    };
    let cause = format!("-Werror makes the warning {warning} fatal in the toolkit's own {}", error.file());
    is_toolkits
        .then(|| Finding::new(cause, "give the toolkit's include folder with -isystem in place of -I").repairable())
}

fn holds(folder: &Path, file: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| file.canonicalize().is_ok_and(|file| file.starts_with(folder)))
}

/// Those that are not system folders yet: a toolkit's include folder, or the `cccl` inside it.
fn toolkit_folders(toolchain: Toolchain) -> Vec<IncludeFolder> {
    let is_toolkits = |path: &Path| {
        Toolkit::of_include(path).is_some() || path.ends_with("cccl") && Toolkit::of_include(&path.join("..")).is_some()
    };
    toolchain.named_folders().into_iter().filter(|folder| !folder.is_system && is_toolkits(&folder.path)).collect()
}

fn apply(draft: &mut Draft, _: &[String]) -> Option<String> {
    let folders = toolkit_folders(draft.toolchain());
    let first = folders.first()?.path.display().to_string();
    // A system folder is searched after every -I, so a later -I could start to hide the toolkit's headers.
    let others = draft.toolchain().named_folders().into_iter().skip_while(|folder| *folder != folders[0]);
    let mut later = others.filter(|folder| !folder.is_system && !folders.contains(folder));
    if later.any(|later| folders.iter().any(|folder| shares_a_header(&later.path, &folder.path))) {
        return None;
    }
    draft.command.prepend(folders.into_iter().flat_map(|folder| [OsString::from("-isystem"), folder.path.into()]));
    Some(format!("read {first} as system headers"))
}

fn shares_a_header(later: &Path, toolkit: &Path) -> bool {
    let is_also_later = |entry: &walkdir::DirEntry| {
        entry.path().strip_prefix(toolkit).is_ok_and(|name| entry.depth() == 0 || later.join(name).exists())
    };
    walkdir::WalkDir::new(toolkit).into_iter().filter_entry(is_also_later).flatten().any(|entry| entry.path().is_file())
}
