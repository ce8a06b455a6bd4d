use super::changes::Change;
use crate::adapters::device_prop::{self, Field};
use crate::command::{Driver, Language};
use crate::diagnostics::Diagnostic;
use crate::rules::{Docs, Draft, Failure, Finding, Reach, Repair, Rule};

pub static RULE: Rule = Rule {
    id: "device-prop-fields",
    docs: Docs {
        summary: "`cudaDeviceProp` lost eight fields",
        symptom: "class \"cudaDeviceProp\" has no member \"clockRate\"",
        cause: "`clockRate`, `memoryClockRate`, `computeMode`, `deviceOverlap`, `kernelExecTimeoutEnabled`, \
            `maxTexture1DLinear`, `singleToDoublePrecisionPerfRatio` and `cooperativeMultiDeviceLaunch` were removed.",
        versions: "CUDA 13.",
        action: "Rewrites each read, between the preprocessor and the compiler, into a query of the device that has \
            the struct's `uuid`.",
        safety: "The value is the driver's, whoever filled the struct. Its layout and other types' fields are \
            unchanged. Writing such a field, taking its address or reading it in a kernel still fails. \
            [More](cuda13.md#cudadeviceprop).",
        upstream: "Call `cudaDeviceGetAttribute`.",
    },
    recognise,
    repair: Some(Repair::by_default(Reach::Source, apply)),
};

/// The function that the repair's header leaves undefined.
const READ_IN_A_KERNEL: &str = "cudashim_removed_cudaDeviceProp_field_read_in_device_code";

fn recognise(error: &Diagnostic, failure: &Failure) -> Option<Finding> {
    if error.message.contains(READ_IN_A_KERNEL) {
        let cause = "device code reads a field that CUDA 13.0 removed from cudaDeviceProp";
        return Some(Finding::new(cause, "get it with cudaDeviceGetAttribute on the host, and pass it to the kernel"));
    }
    let (change, field) = missing_field(error, failure)?;
    let is_read = failure.source_line(error).is_none_or(|line| device_prop::may_read(&line, field.name));
    Some(if is_read { explain(change, field).repairable_with([change.name]) } else { beyond_repair(change, field) })
}

pub fn missing_field(error: &Diagnostic, failure: &Failure) -> Option<(Change, &'static Field)> {
    let owner_first = [
        "class \"{}\" has no member \"{}\"",
        "{} has no member named '{}'",
        "{} has no non-static data member named '{}'",
    ];
    let name_first = ["no member named '{}' in {}", "'{}' is not a member of {}"];
    let [owner, name] =
        error.fits_any(&owner_first).or_else(|| error.fits_any(&name_first).map(|[name, owner]| [owner, name]))?;
    let field = Field::named(name)?;
    let is_toolkits = owner.split(['\'', ' ']).any(|word| word == "cudaDeviceProp");
    Some((Change::behind(&format!("cudaDeviceProp::{name}"), failure).filter(|_| is_toolkits)?, field))
}

fn explain(change: Change, field: &Field) -> Finding {
    let fix = format!("keep it in an int of your own, filled by {}", field.query);
    Finding { fix, ..change.finding() }.about(field.name)
}

pub fn beyond_repair(change: Change, field: &Field) -> Finding {
    explain(change, field)
        .fact("note", "cudashim supplies it only where host code, in C or C++11 and later, reads its value")
}

fn apply(draft: &mut Draft, subjects: &[String]) -> Option<String> {
    let changes = Change::among(subjects, &RULE, draft.toolchain())?;
    let fields: Vec<_> = changes.iter().filter_map(|change| change.name.rsplit("::").next()).collect();
    let host = draft.toolchain().host()?;
    let script = |words: &[&str]| {
        // nvcc judges its host compiler by the file's name.
        let name = host.path.file_name()?.to_str().filter(|_| words.len() > 2).unwrap_or("read-fields");
        Some(draft.unpack([(name, draft.adapter_script(words)?)])?.join(name))
    };
    let list = fields.join(",");
    if host.family == Driver::Gcc {
        let script = script(&[device_prop::AROUND_JOB, &list]).filter(|_| !draft.command.host().has("-wrapper"))?;
        // nvcc preprocesses CUDA files in a step of their own anyway.
        if draft.command.sources().iter().any(|source| source.language != Language::Cuda) {
            draft.command.append_host("-no-integrated-cpp");
        }
        draft.command.append_host("-wrapper");
        draft.command.append_host(script);
    } else if draft.command.is_nvcc() {
        let script = script(&[device_prop::AROUND_CLANG, &list, host.path.to_str()?])?;
        draft.command.remove("-ccbin");
        draft.command.append(["-ccbin".into(), script.into_os_string()]);
    } else {
        draft.command.through = Some(script(&[device_prop::AROUND_CLANG, &list])?);
    }
    draft.headers.add_folder(RULE.id);
    draft.command.append(["-include", device_prop::HEADER]);
    Some(format!("made {} a query of the device", fields.join(", ")))
}
