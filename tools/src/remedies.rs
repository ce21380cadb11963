//! The engines' remedies as calls that a model can make.

use plaintext::Remedy;
use task_context::remedy as task;
use vault_qa::remedy as vault;

/// The words for a remedy that a tool can carry out. It is the default of
/// [`Toolbox::wording`](super::Toolbox::wording).
pub fn wording(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        vault::ANSWER_PENDING => "call ask_vault with `note`, then write_answer",

        task::START => "start one with update_task, action start",
        task::START_STEP => "start one with update_task, action step",
        task::FINISH_OR_FORCE => {
            "complete it with action done, open the new task beside it with `parallel: true`, or set it aside with `force: true`"
        }
        task::NAME_TASK => "name the task to work on in `task`",
        task::FORCE_START => "work on it there, or use action start with `force: true`",
        task::GIVE_FEEDBACK => "update_task with action feedback",
        task::SHOW_CURRENT => "read_task has them, with enough `tokens`",
        task::SHOW_LOG => "read_task with view log has them, with enough `tokens`",
        task::SHOW_TASKS | task::SHOW_STEPS | task::SHOW_MORNING | task::SHOW_OPEN => {
            "raise `tokens`"
        }
        task::SWITCH => "update_task with action switch brings a task back",
        task::RESUME => "call update_task with action resume",
        task::SET_PHASE => "set the phase with update_task, action phase",
        task::UNBLOCK => "update_task with action unblock resolves the first",
        _ => return None,
    })
}
