use vault_qa::{Inquiry, JudgeError, Store, Verdict};

use crate::support::*;

fn project() -> Project {
    let note = |title: &str| format!("{PENDING}# {title}\n");
    Project::with(ASKED)
        .and("wiki/questions/a.md", note("Does the kiln | cool?"))
        .and("wiki/questions/b.md", note("Is the kiln broken?"))
        .and("wiki/questions/done.md", "---\nstatus: answered\n---\n")
        .and("wiki/questions/binary.md", [0; 9])
        .and("wiki/questions/_index.md", PENDING)
        .and("wiki/questions/z/d.MD", note("Who owns the kiln?"))
}

fn judge(inquiry: &Inquiry) -> Result<Verdict, JudgeError> {
    match inquiry.question().text() {
        "Is the kiln broken?" => Err("no model".into()),
        "Who owns the kiln?" => Ok(Verdict::stop("")),
        question => Ok(with_pitfall(question)),
    }
}

#[test]
fn a_batch_goes_in_path_order_and_past_a_failure() {
    let project = project().and(INDEX, "- [[kiln]]\n");
    let notes = project.notes();
    let pending = notes.pending().unwrap();
    assert!(
        pending.to_string().starts_with(
            "Found 4 pending questions:\n1. a.md — \"Does the kiln | cool?\"\n2. b.md"
        )
    );
    assert_eq!(pending.warnings()[0].path, "wiki/questions/binary.md");
    assert_eq!(
        notes.answer_all(&pending, &mut judge, TODAY).to_string(),
        "## Batch Complete

**Processed**: 3 questions
**Answered**: 2
**Needs deep session**: 1
**Writeback actions**: 2

| # | Question | Status | Sources |
|---|----------|--------|---------|
| 1 | Does the kiln \\| cool? | answered | 1 file |
| 2 | Cooling time | answered | 1 file |
| 3 | Who owns the kiln? | needs-deep-session | 1 file |

**Left as they were**: 1
- b.md: the judge failed: no model
"
    );
    assert_eq!(notes.pending().unwrap().questions[0].path(), "wiki/questions/b.md");
}

#[test]
fn a_plan_writes_nothing_and_is_what_the_batch_does() {
    let (planned, done) = (project(), project());
    let plan = planned.notes().plan_all(&planned.notes().pending().unwrap(), &mut judge, TODAY);
    assert_eq!(planned.all(), done.all());
    planned.files.apply(plan.changes()).unwrap();
    done.notes().answer_all(&done.notes().pending().unwrap(), &mut judge, TODAY);
    assert_eq!(planned.all(), done.all());
}

#[test]
fn with_none_pending_it_says_so() {
    let pending = Project::with("# Just a note").notes().pending().unwrap();
    assert_eq!(pending.to_string(), "No pending questions found\n");
}
