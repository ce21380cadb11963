//! Task updates and handoffs in memory, after a short and a long history.

use criterion::{Criterion, Throughput, criterion_main};
use orienteer_benches::task::{CYCLE, add_a_cycle, project};
use task_context::{Options, Tracker};

fn task() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for notes in [100, 100_000] {
        let files = project(notes).expect("the project is generated");
        let context = files.get(".aid/context.json").expect("it has a context");
        let tracker = Tracker::new(files.clone(), &Options::new());
        let mut group = criterion.benchmark_group(format!("task/{notes} notes"));
        group.bench_function("handoff", |bencher| {
            bencher
                .iter(|| tracker.read().map(|now| now.handoff(500, jiff::Timestamp::UNIX_EPOCH)));
        });
        group.throughput(Throughput::Elements(CYCLE as u64)).bench_function("updates", |bencher| {
            bencher.iter(|| {
                files.insert(".aid/context.json", &context);
                add_a_cycle(&tracker, notes);
            });
        });
    }
}

criterion_main!(task);
