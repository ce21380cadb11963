//! Running the ONNX graph on one text.

use std::sync::{Arc, Mutex, PoisonError};

use rten::{ModelOptions, NodeId, RunOptions, ThreadPool, Value};

use super::usage::Pooling;

type Failure = Box<dyn std::error::Error>;

pub(super) struct Network {
    graph: rten::Model,
    output: NodeId,
    /// Pools of one thread that are free. Texts side by side scale better than threads within a text.
    pools: Mutex<Vec<Arc<ThreadPool>>>,
}

impl Network {
    /// Prepacking the weights slows loading, and speeds every run.
    pub(super) fn load(onnx: Vec<u8>, prepack: bool) -> Result<Self, Failure> {
        let graph = ModelOptions::with_all_ops().prepack_weights(prepack).load(onnx)?;
        let pooled = graph.find_node("sentence_embedding");
        let output = pooled.or(graph.output_ids().first().copied()).ok_or("it has no output")?;
        Ok(Self { graph, output, pools: Mutex::default() })
    }

    /// The unit vector of one text.
    ///
    /// Texts are not batched. A quantized model scales its activations over the whole batch, so a
    /// text's vector would depend on its neighbours.
    pub(super) fn run(&self, ids: &[i32], pooling: Pooling) -> Result<Vec<f32>, Failure> {
        let mut inputs = Vec::new();
        for &input in self.graph.input_ids() {
            let values = match self.graph.node_info(input).and_then(|info| info.name()) {
                Some("input_ids") => ids.to_vec(),
                Some("attention_mask") => vec![1; ids.len()],
                Some("token_type_ids") => vec![0; ids.len()],
                name => {
                    let name = name.unwrap_or_default();
                    return Err(format!("it is no sentence model: it wants `{name}`").into());
                }
            };
            inputs.push((input, Value::from_shape([1, ids.len()], values)?.into()));
        }
        let free = || self.pools.lock().unwrap_or_else(PoisonError::into_inner);
        let pool = free().pop().unwrap_or_else(|| Arc::new(ThreadPool::with_num_threads(1)));
        let options = RunOptions::default().with_thread_pool(Some(Arc::clone(&pool)));
        let outputs = self.graph.run_n(inputs, [self.output], Some(options));
        free().push(pool);

        let [output] = outputs?;
        let mut vector = match output.clone().into_shape_vec::<f32, 3>() {
            Ok(([_, _, width], tokens)) if (1..=tokens.len()).contains(&width) => {
                let (first, others) = tokens.split_at(width);
                others
                    .chunks(width)
                    .fold(first.to_vec(), |pooled, token| pooling.add(pooled, token))
            }
            _ => output.into_shape_vec::<f32, 2>()?.1,
        };
        let norm = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !norm.is_finite() || vector.is_empty() || vector.len() > usize::from(u16::MAX) {
            return Err("its output is not a sentence vector".into());
        }
        vector.iter_mut().for_each(|value| *value /= norm.max(f32::MIN_POSITIVE));
        Ok(vector)
    }
}
