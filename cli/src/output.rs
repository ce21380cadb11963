//! Everything that reaches the user's terminal, and the questions asked there.
//!
//! A model often reads it, so all of it is [`shown`] but for what is asked for as it is written.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plaintext::{Changes, ReadOptions, Remedy, Warning, printable, show_strings, shown};
use serde::Serialize;

use crate::remedies::wording;

/// How a command that met no error ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    /// Nothing was found, or a check found problems.
    Negative,
}

impl Outcome {
    pub(crate) fn done_if(good: bool) -> Self {
        if good { Self::Done } else { Self::Negative }
    }
}

pub(crate) struct Output {
    json: bool,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a result: as one line of JSON with the warnings in it, or as text with them on stderr.
    pub(crate) fn show(
        &self,
        result: &(impl Serialize + Display),
        warnings: &[Warning],
    ) -> Result<()> {
        self.show_as(result, result, warnings)
    }

    /// [`show`](Self::show), for a result whose two forms are separate values.
    pub(crate) fn show_as(
        &self,
        object: &impl Serialize,
        text: impl Display,
        warnings: &[Warning],
    ) -> Result<()> {
        if self.json {
            return self.object(object, warnings);
        }
        self.warn(warnings);
        self.text(text)
    }

    /// [`show`](Self::show), for lines that the user has named. They are not redacted.
    pub(crate) fn show_as_written(
        &self,
        result: &(impl Serialize + Display),
        warnings: &[Warning],
    ) -> Result<()> {
        if self.json {
            return write_json(&with_warnings(result, warnings)?);
        }
        self.warn(warnings);
        self.verbatim(result)
    }

    /// Ends a result's text with what to do next.
    pub(crate) fn advise(&self, remedy: Option<Remedy>) -> Result<()> {
        remedy.filter(|_| !self.json).map_or(Ok(()), |remedy| self.text(remedy.worded(wording)))
    }

    /// Names the files that were written below `root`, or says `otherwise`.
    pub(crate) fn written(
        &self,
        root: &Path,
        changes: &Changes,
        otherwise: &str,
    ) -> Result<Outcome> {
        let paths: Vec<_> = changes.paths().collect();
        let text: String =
            paths.iter().map(|path| format!("Wrote {}\n", place(root, path))).collect();
        let text = if paths.is_empty() { otherwise } else { &text };
        self.show_as(&serde_json::json!({ "written": paths }), text, &[])?;
        Ok(Outcome::Done)
    }

    /// Prints one line of JSON. `object` must not have a `warnings` key of its own.
    pub(crate) fn object(&self, object: &impl Serialize, warnings: &[Warning]) -> Result<()> {
        // By way of text, since `to_value` would widen the `f32` 0.77 to 0.7699999809265137.
        let mut value: serde_json::Value = serde_json::from_str(&with_warnings(object, warnings)?)?;
        show_strings(&mut value);
        write_json(&value.to_string())
    }

    /// Prints text, with a final line break.
    pub(crate) fn text(&self, text: impl Display) -> Result<()> {
        self.verbatim(shown(&text.to_string()))
    }

    /// Prints a script, JSON or a file's own lines. Only terminal escapes are replaced.
    pub(crate) fn verbatim(&self, text: impl Display) -> Result<()> {
        let mut text = text.to_string();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        write(&printable(&text))
    }

    /// Prints warnings on stderr, the first few only: one habit of a vault can cause hundreds.
    pub(crate) fn warn(&self, warnings: &[Warning]) {
        const SHOWN: usize = 20;
        let style = AnsiColor::Yellow.on_default().bold();
        let warnings = worded(warnings);
        warnings.iter().take(SHOWN).for_each(|warning| notice(style, "warning", warning));
        if warnings.len() > SHOWN {
            notice(
                style,
                "warning",
                format_args!("and {} more; --json lists them all", warnings.len() - SHOWN),
            );
        }
    }

    /// Whether a person is there to answer a question.
    pub(crate) fn is_interactive(&self) -> bool {
        !self.json && io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// The person's trimmed reply, or `None` when there is no terminal or input has ended.
    pub(crate) fn ask(&self, question: impl Display) -> Result<Option<String>> {
        if !self.is_interactive() {
            return Ok(None);
        }
        write(&format!("{} ", shown(&question.to_string())))?;
        Ok(io::stdin().lines().next().transpose()?.map(|reply| reply.trim().to_owned()))
    }

    /// `options` with a progress bar on stderr, if that is a terminal.
    pub(crate) fn with_progress(&self, options: ReadOptions, label: &'static str) -> ReadOptions {
        if !io::stderr().is_terminal() {
            return options;
        }
        let bar = OnceLock::new();
        options.progress(move |progress| {
            let bar = bar.get_or_init(|| {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar());
                ProgressBar::no_length()
                    .with_style(style)
                    .with_message(label)
                    .with_finish(ProgressFinish::AndClear)
            });
            if bar.is_finished() {
                bar.reset();
            }
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            if progress.done == progress.total {
                bar.finish_and_clear();
            }
            ControlFlow::Continue(())
        })
    }
}

/// The file `path` of `root`, from the current folder. One outside that is given in full, so that it
/// surprises nobody.
pub(crate) fn place(root: &Path, path: &str) -> String {
    let (here, full) =
        (std::env::current_dir().and_then(|here| here.canonicalize()), root.join(path));
    here.ok().and_then(|here| full.strip_prefix(here).ok()).unwrap_or(&full).display().to_string()
}

/// Each warning once, with its remedy as a command.
fn worded(warnings: &[Warning]) -> Vec<Warning> {
    let mut seen = HashSet::new();
    warnings.iter().filter(|it| seen.insert(*it)).map(|it| it.clone().worded(wording)).collect()
}

fn with_warnings(object: &impl Serialize, warnings: &[Warning]) -> Result<String> {
    #[derive(Serialize)]
    struct WithWarnings<T> {
        #[serde(flatten)]
        object: T,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        warnings: Vec<Warning>,
    }
    Ok(serde_json::to_string(&WithWarnings { object, warnings: worded(warnings) })?)
}

/// JSON escapes only the C0 controls, and a terminal obeys the others too.
fn write_json(line: &str) -> Result<()> {
    let mut escaped = String::with_capacity(line.len() + 1);
    let mut kept = 0;
    for (at, control) in line.match_indices(char::is_control) {
        escaped.push_str(&line[kept..at]);
        escaped.extend(control.chars().map(|c| format!("\\u{:04x}", u32::from(c))));
        kept = at + control.len();
    }
    escaped.extend([&line[kept..], "\n"]);
    write(&escaped)
}

pub(crate) fn error(error: &dyn Display) {
    notice(AnsiColor::Red.on_default().bold(), "error", format_args!("{error:#}"));
}

/// Tells of progress where no bar is shown.
#[cfg(feature = "embeddings")]
pub(crate) fn note(message: &dyn Display) {
    notice(Style::new().bold(), "note", message);
}

fn notice(style: Style, label: &str, message: impl Display) {
    // With stderr gone there is nobody left to tell.
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", shown(&message.to_string()));
}

/// A reader that has seen enough is no error, and does not stop the writes that a command still owes.
fn write(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
