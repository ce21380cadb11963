//! The libraries' remedies as commands and flags.

use knowledge_index::remedy as notes;
use ownership_router::remedy as repos;
use plaintext::Remedy;
use task_context::remedy as task;
use vault_qa::remedy as vault;

pub(crate) fn wording(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        notes::NAME_FOLDER => "create it, or name a folder with --folder",
        notes::BUILD_INDEX => "Run `orienteer notes index` to build it.",
        notes::REBUILD_INDEX => "run `orienteer notes index`",
        notes::UPDATE_INDEX => "Run `orienteer notes index` to rebuild it.",
        notes::INDEX_NEW_FILES => {
            "Run `orienteer notes index` to rebuild if you've recently added files."
        }
        notes::GRANT_FOLDER => "name its folder with --allow-root to load it",
        notes::RENAME_INDEX => "give the index another name, as with --index-file tag-index.md",

        repos::FIRST_SCAN => "Run `orienteer repos scan` first.",
        repos::SCAN => "run `orienteer repos scan`",
        repos::EDIT_AND_SCAN => "edit the context file, then run `orienteer repos scan`",
        repos::LEARN => "run `orienteer repos learn` to build it again",
        repos::MAP_LABELS => "map a label to a repo with --label LABEL=REPO",
        repos::NAME_COLUMNS => "name them with --text-column and --owner-column",
        repos::SEE_GRAPH => "`orienteer repos graph` shows what is registered",

        vault::INIT => "run `orienteer vault init`",
        vault::NAME_FOLDER => "name another folder, or run `orienteer vault init`",
        vault::ANSWER_PENDING => "run `orienteer vault answer --pending`",

        task::START => "start one with `orienteer task start KEY TITLE`",
        task::START_STEP => "start one with `orienteer task step NAME`",
        task::FINISH_OR_FORCE => {
            "complete it with `orienteer task done`, open the new task beside it with --parallel, or set it aside with --force"
        }
        task::NAME_TASK => "name the task to work on with --task KEY",
        task::FORCE_START => {
            "work on it there, or start it here too with `orienteer task start KEY TITLE --force`"
        }
        task::GIVE_FEEDBACK => "`orienteer task feedback`",
        task::SHOW_CURRENT => "orienteer task show",
        task::SHOW_TASKS => "orienteer task show tasks",
        task::SHOW_STEPS => "orienteer task show steps",
        task::SHOW_LOG => "orienteer task show log",
        task::SHOW_MORNING => "orienteer task show morning",
        task::SHOW_OPEN => "orienteer task list",
        task::LIST_FEEDBACK => "see `orienteer task feedback --list`",
        task::RESTORE => "run `orienteer task restore`",
        task::SWITCH => "`orienteer task switch KEY` brings a task back",
        task::RESUME => "run `orienteer task resume`",
        task::UPDATE => "any update rewrites it, such as `orienteer task end`",
        task::SET_PHASE => "set the phase with `orienteer task phase N`",
        task::UNBLOCK => "`orienteer task unblock ID` resolves the first",

        #[cfg(feature = "embeddings")]
        embeddings::remedy::FETCH_MODEL => "run `orienteer model fetch`, or pass --no-model",
        #[cfg(feature = "embeddings")]
        embeddings::remedy::EMBED_PAGES => "run `orienteer cache build`",
        _ => return None,
    })
}

/// The message of `error`, ending in the remedy of the library error behind it.
pub(crate) fn explain(error: &anyhow::Error) -> String {
    let remedy = None
        .or_else(|| error.downcast_ref().and_then(orienteer::tools::Error::remedy))
        .or_else(|| error.downcast_ref().and_then(knowledge_index::Error::remedy))
        .or_else(|| error.downcast_ref().and_then(ownership_router::Error::remedy))
        .or_else(|| error.downcast_ref().and_then(vault_qa::Error::remedy))
        .or_else(|| error.downcast_ref().and_then(task_context::Error::remedy));
    Remedy::explain(format_args!("{error:#}"), remedy, wording)
}
