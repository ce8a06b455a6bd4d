//! The two ways to give a name back: a section of a wrapper header, or a macro.

use super::changes::{Change, names};
use crate::rules::{Draft, Rule};

/// Headers that reach `cuda_runtime_api.h` or `cuda.h` as a sibling, and so past its wrapper.
#[rustfmt::skip]
const RUNTIME_BACK_DOORS: &[&str] = &[
    "channel_descriptor.h", "cublasLt.h", "cublasXt.h", "cublas_api.h", "cublas_v2.h", "cuda_bf16.h",
    "cuda_egl_interop.h", "cuda_fp16.h", "cuda_fp4.h", "cuda_fp6.h", "cuda_fp8.h", "cuda_gl_interop.h",
    "cuda_vdpau_interop.h", "cusolverDn.h", "cusolverMg.h", "vector_functions.h",
];
const DRIVER_BACK_DOORS: &[&str] = &["cudaEGL.h", "cudaEGLTypedefs.h"];

/// Adds the rule's headers with the sections for its subjects turned on, and gives their names.
pub fn by_header(draft: &mut Draft, rule: &Rule, subjects: &[String]) -> Option<String> {
    let changes = Change::among(subjects, rule, draft.toolchain())?;
    draft.headers.add_folder(rule.id);
    draft.command.prepend(changes.iter().map(|change| format!("-DCUDASHIM_RESTORE_{}", change.name)));
    if changes.iter().any(|change| change.header.starts_with("cuda_runtime")) {
        close(draft, RUNTIME_BACK_DOORS, "cuda_runtime_api.h", "__CUDA_RUNTIME_API_H__");
    }
    if changes.iter().any(|change| change.header == "cuda.h") {
        close(draft, DRIVER_BACK_DOORS, "cuda.h", "__cuda_cuda_h__");
    }
    Some(names(&changes))
}

fn close(draft: &mut Draft, doors: &[&str], header: &str, guard: &str) {
    let folders = draft.toolchain().search_path();
    for door in doors.iter().filter(|door| folders.iter().any(|folder| folder.path.join(door).is_file())) {
        draft.headers.wrap(door, "", &format!("#ifdef {guard}\n#include <{header}>\n#endif"));
    }
}

pub fn by_macro(draft: &mut Draft, changes: &[Change]) -> String {
    draft.command.prepend(changes.iter().map(|change| format!("-D{}={}", change.name, change.detail)));
    let renames: Vec<_> = changes.iter().map(|change| format!("{} as {}", change.name, change.detail)).collect();
    format!("read {}", renames.join(", "))
}

/// Adds the rule's stand-in for each missing header among its subjects.
pub fn missing_headers(draft: &mut Draft, rule: &Rule, subjects: &[String]) -> Option<String> {
    let mut changes = Change::among(subjects, rule, draft.toolchain())?;
    changes.retain(|change| draft.toolchain().find_header(change.name).is_none());
    for change in &changes {
        draft.headers.add_from(rule.id, change.name)?;
    }
    (!changes.is_empty()).then(|| names(&changes))
}
