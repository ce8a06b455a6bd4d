//! Where stderr is JSON or SARIF, our lines go inside it as notes.

use std::io::Read;

use serde_json::{Value, json};

use crate::command::Command;
use crate::process::Output;

const LARGEST_DOCUMENT: u64 = 2 << 20;

pub fn is_on_stderr(command: &Command) -> bool {
    let host = command.host();
    let is_format =
        matches!(host.text("-fdiagnostics-format"), Some("json" | "json-stderr" | "sarif" | "sarif-stderr"));
    is_format
        || host
            .text("-fdiagnostics-set-output")
            .is_some_and(|output| output.starts_with("sarif") && output.contains("/dev/stderr"))
}

/// Leaves the output as it is if it holds no document that we can add to.
#[cold]
pub fn add_notes(output: &mut Output, lines: &[String]) {
    let mut text = Vec::new();
    let is_whole = output
        .stderr()
        .take(LARGEST_DOCUMENT)
        .read_to_end(&mut text)
        .is_ok_and(|size| (size as u64) < LARGEST_DOCUMENT);
    if is_whole
        && !output.is_released()
        && let Some(text) = with_notes(&text, lines)
    {
        output.replace_stderr(&text);
    }
}

fn with_notes(text: &[u8], lines: &[String]) -> Option<Vec<u8>> {
    let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1));
    let start = starts.into_iter().find(|&at| matches!(text.get(at), Some(b'[' | b'{')))?;
    let mut documents = serde_json::Deserializer::from_slice(&text[start..]).into_iter::<Value>();
    let mut document = documents.next()?.ok()?;
    let messages = lines.iter().map(|line| format!("cudashim: {line}"));
    match &mut document {
        Value::Array(list) => {
            list.extend(messages.map(|text| json!({"kind": "note", "message": text, "locations": [], "children": []})))
        }
        sarif => {
            let results = sarif.pointer_mut("/runs/0/results")?.as_array_mut()?;
            results
                .extend(messages.map(|text| json!({"ruleId": "cudashim", "level": "note", "message": {"text": text}})));
        }
    }
    Some([&text[..start], &serde_json::to_vec(&document).ok()?, &text[start + documents.byte_offset()..]].concat())
}
