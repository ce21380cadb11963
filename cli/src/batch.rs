//! The input of `--batch`.

use std::path::Path;

use anyhow::Result;
use plaintext::{Limits, Text, Warning, json};

use crate::output::Output;
use crate::project;

/// The text of each line. A bad one is empty and has a warning, so that input and output stay in step.
pub(crate) fn texts(
    file: &Path,
    is_json: bool,
    out: &Output,
) -> Result<Vec<(String, Option<Warning>)>> {
    let mut warnings = Vec::new();
    let input = project::read_input(file, &mut warnings)?;
    out.warn(&warnings);
    let read = |(written, line): (&str, usize)| {
        let text = match is_json && !written.trim().is_empty() {
            true => text_of(written).map_err(|cause| ("bad-ticket", cause.to_owned())),
            false => Ok(written.to_owned()),
        };
        let fits = |text: String| match Limits::default().check_query(&text) {
            Ok(()) => Ok(text),
            Err(error) => Err(("too-large", error.to_string())),
        };
        match text.and_then(fits) {
            Ok(text) => (text, None),
            Err((code, cause)) => {
                (String::new(), Some(Warning::skip(code, input.path(), cause).at_line(line)))
            }
        }
    };
    Ok(input.as_str().lines().zip(1..).map(read).collect())
}

fn text_of(line: &str) -> Result<String, &'static str> {
    let file = Text::decode("", line.as_bytes().to_vec(), &mut Vec::new()).ok();
    let value = file
        .and_then(|file| json::parse(&file, &Limits::default()).ok())
        .ok_or("it is not JSON")?;
    Ok(value["text"].as_str().ok_or("it has no `text`")?.to_owned())
}
