//! `orienteer vault answer` and `orienteer vault init`.

use std::path::PathBuf;

use anyhow::Result;
use jiff::civil::Date;
use plaintext::Changes;
use serde::Serialize;
use serde_json::json;
use vault_qa::{Error, Judge, QuestionNotes, Vault};

use super::{Retrieval, chat};
use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A note in wiki/questions/
    #[arg(required_unless_present = "pending", conflicts_with = "pending")]
    file: Option<PathBuf>,
    /// Answer every note that has `status: pending`
    #[arg(long)]
    pending: bool,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    retrieval: Retrieval,
    #[command(flatten)]
    chat: chat::Endpoint,
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    // Loaded first, a batch cannot take what it wrote back for one question as a source for the next.
    let options = args.retrieval.options(project)?.preload(args.pending);
    let vault = Vault::load(project.disk.clone(), &options)?;
    let notes = QuestionNotes::new(&vault, project.disk.clone());
    let run = Run { vault, notes, today: project::now()?.date(), dry_run: args.dry_run, out };
    let judge = &mut *args.chat.judge()?;
    match &args.file {
        Some(file) => run.one(&project.relative(file)?, judge),
        None => run.all(judge),
    }
}

pub(super) fn init(project: &Project, out: &Output) -> Result<Outcome> {
    out.show(&vault_qa::Init::run(&project.disk, project::now()?.date())?, &[])?;
    Ok(Outcome::Done)
}

struct Run<'a> {
    vault: Vault,
    notes: QuestionNotes,
    today: Date,
    dry_run: bool,
    out: &'a Output,
}

impl Run<'_> {
    fn one(&self, file: &str, judge: &mut dyn Judge) -> Result<Outcome> {
        let note = self.notes.read(file)?;
        match note.require_pending() {
            Err(done @ Error::NotPending { .. }) => {
                let object = json!({"path": note.path(), "status": note.status(), "written": []});
                return self.out.show_as(&object, done, &[]).map(|()| Outcome::Done);
            }
            pending => pending?,
        }
        let answer = self.vault.ask_with(note.question(), judge)?;
        let (report, text);
        if self.dry_run {
            report = self.notes.plan(&note, &answer, self.today)?;
            text = format!("{report}\n{}\n", answer.text);
        } else {
            report = self.notes.write(&note, &answer, self.today)?;
            text = report.to_string();
        }
        self.show(&report, text, report.changes(), report.warnings())?;
        Ok(Outcome::Done)
    }

    fn all(&self, judge: &mut dyn Judge) -> Result<Outcome> {
        let pending = self.notes.pending()?;
        let is_idle = pending.questions.is_empty();
        if !is_idle && !self.out.is_json() {
            self.out.text(format_args!("{pending}Processing in order.\n\n"))?;
        }
        let batch = if self.dry_run {
            self.notes.plan_all(&pending, judge, self.today)
        } else {
            self.notes.answer_all(&pending, judge, self.today)
        };
        let text = if is_idle { pending.to_string() } else { batch.to_string() };
        self.show(&batch, text, batch.changes(), batch.warnings())?;
        Ok(Outcome::done_if(!is_idle && batch.failed.is_empty()))
    }

    fn show(
        &self,
        report: &impl Serialize,
        mut text: String,
        changes: &Changes,
        warnings: &[plaintext::Warning],
    ) -> Result<()> {
        let mut paths: Vec<_> = changes.paths().collect();
        paths.sort_unstable();
        paths.dedup();
        if self.dry_run && !paths.is_empty() {
            text += &format!("\nDry run: would write {}", plaintext::one_line(&paths.join(", ")));
        }
        let mut object = json!(report);
        object[if self.dry_run { "would_write" } else { "written" }] = paths.into();
        self.out.show_as(&object, text, &super::joined(&self.vault, warnings))
    }
}
