use crate::sandbox::Sandbox;

#[test]
fn completions_name_the_commands() {
    assert!(Sandbox::empty().run(&["completions", "bash"]).ok().contains("completions"));
}
