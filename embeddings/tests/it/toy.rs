//! A real ONNX model that is small enough to write here: a table from words to topics.

use std::path::Path;

/// Words in one row mean the same. Every other word means nothing.
const TOPICS: [&[&str]; 3] = [&["kiln", "oven"], &["wheel", "turntable"], &["glaze", "coating"]];

/// The model's files, by their path in its folder.
pub(crate) fn files() -> [(&'static str, Vec<u8>); 2] {
    let mut vocab = serde_json::json!({"[UNK]": 0, "[CLS]": 1, "[SEP]": 2});
    let mut table = vec![[0.0_f32; 4], [0.0, 0.0, 0.0, 0.5], [0.0; 4]];
    for (topic, words) in TOPICS.iter().enumerate() {
        for word in *words {
            vocab[word] = table.len().into();
            table.push(std::array::from_fn(|at| f32::from(at == topic)));
        }
    }
    let tokenizer = serde_json::json!({
        "normalizer": {"type": "BertNormalizer"},
        "post_processor": {"cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"unk_token": "[UNK]", "vocab": vocab},
    });
    [("onnx/model.onnx", onnx(&table)), ("tokenizer.json", tokenizer.to_string().into())]
}

pub(crate) fn write(folder: &Path) {
    std::fs::create_dir_all(folder.join("onnx")).unwrap();
    files().iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
}

/// A graph of one `Gather`, as Protocol Buffers. The numbers are the fields of `onnx.proto`.
fn onnx(table: &[[f32; 4]]) -> Vec<u8> {
    let values = Vec::from_iter(table.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    let weights = [int(1, table.len()), int(1, 4), int(2, 1), field(8, "table"), field(9, values)];
    let gather = [field(1, "table"), field(1, "input_ids"), field(2, "states"), field(4, "Gather")];
    let graph = [
        field(1, gather.concat()),
        field(5, weights.concat()),
        field(11, field(1, "input_ids")),
        field(12, field(1, "states")),
    ];
    [int(1, 8), field(7, graph.concat()), field(8, int(2, 13))].concat()
}

fn int(number: usize, value: usize) -> Vec<u8> {
    [varint(number << 3), varint(value)].concat()
}

fn field(number: usize, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(number << 3 | 2)[..], &varint(bytes.as_ref().len()), bytes.as_ref()].concat()
}

fn varint(value: usize) -> Vec<u8> {
    match value >> 7 {
        0 => vec![value as u8],
        rest => [vec![value as u8 | 0x80], varint(rest)].concat(),
    }
}
