use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use task_context::{Choice, Context, Event, Phase};

use crate::merge::merge_into;
use crate::schema;
use crate::support::*;

/// Foreign members, which must each stay as they are and in this order.
const FOREIGN: [&str; 4] = [
    r#""zeta": 1.50"#,
    r#""x_list": [1e3, -0.0, {"b": 1, "a": 2}]"#,
    r#""x_note": 123456789012345678901234567890"#,
    r#""alpha": "\u00e9""#,
];

fn foreign_project() -> Project {
    let [first, second, third, fourth] = FOREIGN;
    Project::with(format!(
        r#"{{{first}, "progress": {{{second}}}, "session_notes": [{{{third}, "note": "old"}}], {fourth}}}"#
    ))
}

fn any_event() -> impl Strategy<Value = Event> {
    let name = || "[a-e]";
    let names = || prop::option::of(prop::collection::vec(name(), 0..4));
    prop_oneof![
        "K-[12]".prop_map(|key| Event::StartTask(task(&key).force())),
        name().prop_map(Event::StartStep),
        Just(Event::CompleteStep),
        (0..110u8).prop_map(progress),
        (0..6u8).prop_map(|number| Event::ChangePhase(Phase::try_from(number).unwrap())),
        "[ a\"\\\\\n窯🏺]{0,6}".prop_map(Event::Note),
        "[x-z]{4}".prop_map(|text| block(&text)),
        "[1-4]".prop_map(|id| unblock(&id)),
        (names(), names(), prop::option::of(name())).prop_map(|fields| {
            edit(|edit| (edit.pending, edit.completed, edit.step_name) = fields)
        }),
        prop::sample::select(vec![
            Event::StartSession,
            Event::EndSession,
            Event::CompleteTask,
            Event::Choose(Choice::Continue),
            Event::Choose(Choice::Fresh),
        ]),
    ]
}

fn events(most: usize) -> impl Strategy<Value = Vec<Event>> {
    prop::collection::vec(any_event(), 0..most)
}

/// A copy of `base` after those of `events` that make sense.
fn after(base: &Project, events: &[Event], hours: i64) -> Project {
    let project = base.copy();
    events.iter().for_each(|event| _ = project.tracker.record(event, hour(hours)));
    project
}

fn assert_sound(project: &Project) {
    let snapshot = project.tracker.read().unwrap();
    let (context, text) = (snapshot.context(), project.text(CONTEXT));
    // A step in two places, or an id used twice, would be a warning.
    assert_eq!(snapshot.warnings(), []);
    assert!(context.current_task.is_some() || steps(context) == "||");
    assert!(schema::is_valid(&project.json()), "{text}");
    assert_eq!(&Context::from_json(&context.to_json()).unwrap(), context);
    assert!(FOREIGN.map(|member| text.find(member).unwrap()).is_sorted(), "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_events_keep_the_invariants(events in events(30)) {
        let project = foreign_project();
        let (mut pure, mut given) = (project.context(), BTreeSet::new());
        for event in events {
            let before = project.all();
            match project.tracker.record(&event, hour(0)) {
                Ok(update) => {
                    pure = pure.apply(&event, hour(0)).unwrap();
                    if let Event::AddBlocker(_) = event {
                        prop_assert!(given.insert(update.blocker.unwrap().id));
                    }
                }
                Err(_) => prop_assert_eq!(project.all(), before),
            }
            prop_assert_eq!(&project.context(), &pure);
            assert_sound(&project);
        }
    }

    #[test]
    fn a_merge_loses_nothing(shared in events(8), ours in events(10), theirs in events(10)) {
        let base = after(&after(&foreign_project(), &[start("K-1")], 0), &shared, 0);
        let sides = [after(&base, &ours, 1), after(&base, &theirs, 2)];
        let merged = sides[0].copy();
        let remarks = merge_into(&base, &merged, &sides[1]);
        assert_sound(&merged);

        let (old, new) = (base.context(), merged.context());
        let added = |side: &Project| side.log().len() - base.log().len();
        prop_assert_eq!(added(&merged), added(&sides[0]) + added(&sides[1]) + remarks.len());
        for side in sides.map(|side| side.context()) {
            for blocker in side.blockers.iter().filter(|blocker| !old.blockers.contains(blocker)) {
                prop_assert!(new.blockers.iter().any(|kept| kept.description == blocker.description));
            }
            let set_aside = remarks.iter().any(|remark| remark.starts_with("Set aside"));
            for step in steps(&side).matches(['d', 'e']).filter(|step| !steps(&old).contains(step)) {
                prop_assert!(steps(&new).contains(step) || set_aside);
            }
        }
    }
}
