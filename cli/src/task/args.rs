use std::path::PathBuf;

use clap::{Args, Subcommand};
use task_context::{Choice, Edit, Phase, Severity, View};

#[derive(Args)]
pub(crate) struct TaskArgs {
    /// The open task to work on; any other is refused [default: $ORIENTEER_TASK, else the current one]
    #[arg(long, global = true, value_name = "KEY")]
    pub(super) task: Option<String>,
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show where work stands
    Show {
        /// current, tasks, steps, log, morning or open [default: current]
        view: Option<View>,
        /// Only the newest N notes or tasks; 0 means all
        #[arg(long, value_name = "N", default_value_t = 0)]
        limit: usize,
    },
    /// List the open tasks of every worktree
    List,
    /// Start a task, or bring back one that was set aside
    Start(Start),
    /// Make an open or set-aside task current; the one that was current stays open
    Switch {
        /// Its id
        key: String,
    },
    /// Make a step current; the one that was current is next in line
    Step {
        /// A new, pending or completed step
        name: String,
    },
    /// Say how far the current step is
    Progress {
        /// From 0 to 100
        #[arg(value_parser = percent)]
        percent: u8,
        /// What was reached
        milestone: Option<String>,
    },
    /// Set any field by hand
    Update(Update),
    /// Complete the current step, and go on to the next
    Next,
    /// Complete the task
    Done,
    /// Add a note to the log
    Note(Words),
    /// Add a blocker
    Block {
        #[command(flatten)]
        text: Words,
        /// high, medium or low
        #[arg(long, default_value_t)]
        severity: Severity,
        /// How to resolve it
        #[arg(long, value_name = "TEXT")]
        resolution: Option<String>,
    },
    /// Resolve a blocker
    Unblock {
        /// Its id, such as BLOCKER-001, or only its number
        id: String,
        /// How it was resolved
        #[arg(long, value_name = "TEXT")]
        resolution: Option<String>,
    },
    /// Change the phase, in .aid/state.json too
    Phase {
        /// 0 Discovery, 1 PRD, 2 Tech Spec, 3 Impl Plan, 4 Development or 5 QA
        #[arg(value_name = "N")]
        phase: Phase,
    },
    /// Start a session, and check that the context is still accurate
    Resume {
        /// The answer for a stale context: continue, completed or fresh
        #[arg(long)]
        choice: Option<Choice>,
    },
    /// End a session with a final save
    End,
    /// Give, list or process feedback, in $AID_HOME/feedback or ~/.aid/feedback
    Feedback(Feedback),
    /// Summarise where work stands, under a token cap
    Handoff {
        /// The cap
        #[arg(long, value_name = "N", default_value_t = 500)]
        tokens: usize,
    },
    /// Bring back tasks that were damaged or deleted, as by `git clean`
    Restore,
    /// Merge two contexts into OURS, as a git merge driver
    Merge {
        /// The common ancestor, git's %O
        base: PathBuf,
        /// Our version, which gets the result, git's %A
        ours: PathBuf,
        /// Their version, git's %B
        theirs: PathBuf,
    },
    /// List the step templates
    Templates,
    /// Print the JSON Schema of .aid/context.json
    Schema,
}

/// One text. It may begin with a hyphen, and needs quotes only if a later word does.
#[derive(Args)]
pub(crate) struct Words {
    /// The text, or - for standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[arg(hide = true)]
    more: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Start {
    /// Its id, such as SHOP-124
    pub(super) key: String,
    /// Its name
    pub(super) title: String,
    /// From 0 to 5 [default: that of .aid/state.json, else of the template]
    #[arg(long, value_name = "N")]
    pub(super) phase: Option<Phase>,
    /// Take its steps from a template; `task templates` lists them
    #[arg(long, value_name = "NAME")]
    pub(super) template: Option<String>,
    /// Add a step; may be repeated
    #[arg(long = "step", value_name = "NAME")]
    pub(super) steps: Vec<String>,
    /// What needs to be done
    #[arg(long, value_name = "TEXT")]
    pub(super) description: Option<String>,
    /// More about the phase
    #[arg(long, value_name = "TEXT")]
    pub(super) phase_note: Option<String>,
    /// Open it beside the current task, which stays current
    #[arg(long)]
    pub(super) parallel: bool,
    /// Set aside an unfinished task, and allow a key that is open in another worktree
    #[arg(long)]
    pub(super) force: bool,
}

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub(crate) struct Update {
    /// The task's key
    #[arg(long)]
    key: Option<String>,
    /// The task's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The task's description
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// The task's phase note
    #[arg(long, value_name = "TEXT")]
    phase_note: Option<String>,
    /// The current step's name
    #[arg(long, value_name = "NAME")]
    step_name: Option<String>,
    /// The current step's notes
    #[arg(long, value_name = "TEXT")]
    step_notes: Option<String>,
    /// All pending steps, in order
    #[arg(long, value_name = "NAME", num_args = 0..)]
    pending: Option<Vec<String>>,
    /// Steps to add after the pending ones
    #[arg(long, value_name = "NAME", num_args = 1..)]
    add_pending: Vec<String>,
    /// All completed steps, in order
    #[arg(long, value_name = "NAME", num_args = 0..)]
    completed: Option<Vec<String>>,
    /// The blocker that --severity and --resolution are for
    #[arg(long, value_name = "ID")]
    blocker: Option<String>,
    /// high, medium or low
    #[arg(long, requires = "blocker")]
    severity: Option<Severity>,
    /// How to resolve the blocker
    #[arg(long, value_name = "TEXT", requires = "blocker")]
    resolution: Option<String>,
}

#[derive(Args)]
pub(crate) struct Feedback {
    /// From 1 to 5, where 5 is best
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=5))]
    pub(super) rating: Option<u8>,
    /// What worked well
    #[arg(long, value_name = "TEXT", requires = "rating")]
    pub(super) worked_well: Option<String>,
    /// What could be better
    #[arg(long, value_name = "TEXT", requires = "rating")]
    pub(super) to_improve: Option<String>,
    /// Your role, such as developer
    #[arg(long, requires = "rating")]
    pub(super) role: Option<String>,
    /// From 0 to 5 [default: the project's]
    #[arg(long, value_name = "N", requires = "rating")]
    pub(super) phase: Option<Phase>,
    /// How long the work took
    #[arg(long, value_name = "N", requires = "rating")]
    pub(super) duration_minutes: Option<u32>,
    /// List the pending feedback
    #[arg(long, conflicts_with = "rating")]
    pub(super) list: bool,
    /// Move these entries to processed/, or all of them
    #[arg(long, value_name = "NAME", num_args = 0.., conflicts_with_all = ["rating", "list"])]
    pub(super) process: Option<Vec<String>>,
}

impl From<Words> for String {
    fn from(words: Words) -> Self {
        words.more.iter().fold(words.text, |text, word| text + " " + word)
    }
}

impl From<Update> for Edit {
    fn from(update: Update) -> Self {
        let mut edit = Self::default();
        Update {
            key: edit.key,
            title: edit.title,
            description: edit.description,
            phase_note: edit.phase_note,
            step_name: edit.step_name,
            step_notes: edit.step_notes,
            pending: edit.pending,
            add_pending: edit.add_pending,
            completed: edit.completed,
            blocker: edit.blocker,
            severity: edit.severity,
            resolution: edit.resolution,
        } = update;
        edit
    }
}

fn percent(text: &str) -> Result<u8, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|number| *number <= 100).ok_or("it must be a whole number from 0 to 100")
}
